// The prelude sends the allocations of watched code here.
#include "emulator/watch/heap.hpp"

#include <fmt/format.h>

#include <atomic>
#include <cstdlib>
#include <new>

#include "emulator/runtime/ranges.hpp"
#include "emulator/watch/messages.hpp"

namespace hip_emulator {
namespace {

/// False until the first block, so that a process with no watched code pays nothing for `delete`.
std::atomic<bool> heap_in_use = false;

void* remember(void* memory, std::size_t bytes, const void* caller) {
  if (actor != Actor::nobody && memory != nullptr) {
    heap_in_use = true;
    the<Heap>().add({address_of(memory), bytes, actor == Actor::kernel, address_of(caller)});
  }
  return memory;
}

void forget(const void* memory) {
  if (heap_in_use) {
    the<Heap>().remove(address_of(memory));
  }
}

/// Returns false, after a report, if `memory` is HIP's.
bool may_release(const char* call, const void* memory) {
  if (actor == Actor::nobody) {
    return true;
  }
  const ActingAs unseen(Actor::nobody);
  const Region* const region = the<AddressMap>().find(address_of(memory));
  if (region != nullptr && region->origin == Origin::allocated) {
    complain({.kind = Kind::wrong_memory_space,
              .where = here(),
              .message = fmt::format("{} is given {}", call, region_name(*region)),
              .notes = origin_notes(*region),
              .advice = "Memory from hipMalloc or hipMallocManaged goes back through hipFree, and "
                        "memory from hipHostMalloc through hipHostFree."});
    return false;
  }
  if (const auto block = the<Heap>().find(address_of(memory))) {
    if (const auto collision = the<Messages>().find(block->start, block->bytes, true)) {
      report_collision({Party::Role::host, call, true, diagnostics::capture_stack()}, *collision, 0,
                       /*frees=*/true);
      return false;  // MPI goes on using it.
    }
  }
  return true;
}

}  // namespace

void Heap::add(const HeapBlock& block) {
  const std::lock_guard lock(mutex_);
  // A library may have freed blocks here unseen.
  for (auto next = blocks_.lower_bound(block.start);
       next != blocks_.end() && next->first < block.start + block.bytes;) {
    next = blocks_.erase(next);
  }
  blocks_[block.start] = block;
}

void Heap::remove(Address start) {
  const std::lock_guard lock(mutex_);
  if (const auto found = blocks_.find(start); found != blocks_.end()) {
    blocks_.erase(found);
  }
}

std::optional<HeapBlock> Heap::find(Address address) const {
  const std::lock_guard lock(mutex_);
  const auto next = blocks_.upper_bound(address);
  if (next == blocks_.begin()) {
    return std::nullopt;
  }
  const HeapBlock& block = std::prev(next)->second;
  return address - block.start < block.bytes ? std::optional(block) : std::nullopt;
}

bool check_heap_range(std::string_view call, bool writes, Address start, std::size_t bytes) {
  const std::optional<HeapBlock> block = the<Heap>().find(start);
  if (!block || bytes <= block->start + block->bytes - start) {
    return true;
  }
  const Region region{.start = block->start,
                      .bytes = block->bytes,
                      .name = "a host buffer",
                      .made_at = {block->made_at}};
  return check_range(call, writes, region, start, bytes);
}

}  // namespace hip_emulator

using namespace hip_emulator;

// These replace the standard library's in the whole process. Code that is not watched may delete a
// block, and its size must not be held against the next one at that address.
void* operator new(std::size_t bytes) {
  void* const memory = std::malloc(bytes == 0 ? 1 : bytes);
  return memory != nullptr ? memory : throw std::bad_alloc();
}

void operator delete(void* memory) noexcept {
  forget(memory);
  std::free(memory);
}

void operator delete(void* memory, std::size_t) noexcept {
  operator delete(memory);
}

extern "C" {

void* stencil_malloc(std::size_t bytes) {
  return remember(std::malloc(bytes), bytes, __builtin_return_address(0));
}

void* stencil_calloc(std::size_t count, std::size_t each) {
  return remember(std::calloc(count, each), count * each, __builtin_return_address(0));
}

void* stencil_realloc(void* memory, std::size_t bytes) {
  if (!may_release("realloc", memory)) {
    return nullptr;
  }
  forget(memory);
  return remember(std::realloc(memory, bytes), bytes, __builtin_return_address(0));
}

void stencil_free(void* memory) {
  if (may_release("free", memory)) {
    forget(memory);
    std::free(memory);
  }
}

void* stencil_new(std::size_t bytes) {
  return remember(operator new(bytes), bytes, __builtin_return_address(0));
}

void stencil_delete(void* memory) {
  if (may_release("delete", memory)) {
    operator delete(memory);
  }
}

}  // extern "C"

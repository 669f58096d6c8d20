#include "emulator/runtime/allocator.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

#include "emulator/inspect.hpp"
#include "emulator/runtime/program.hpp"

namespace hip_emulator {
namespace {

constexpr std::size_t mebibyte = 1 << 20;
constexpr std::size_t watched_capacity = 1024 * mebibyte;
constexpr std::size_t quarantine_length = 1024;

/// NaN as a float or a double, and -1 as an integer.
constexpr int poison = 0xff;

/// A margin is only address space until something strays into it. A watched one holds an index
/// that is several times too large.
std::size_t margin_for(std::size_t bytes) {
  return watching ? 8 * (bytes / mebibyte + 2) * mebibyte : mebibyte;
}

void* mapping_start(const Region& region) {
  return reinterpret_cast<void*>(region.start - region.margin);
}

std::size_t mapping_bytes(const Region& region) {
  return region.bytes + 2 * region.margin;
}

void unmap(const Region& region) {
  munmap(mapping_start(region), mapping_bytes(region));
  the<AddressMap>().remove(region);
}

}  // namespace

std::size_t Allocator::capacity() {
  static const std::size_t machine = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
  return program.memory_mb ? *program.memory_mb * mebibyte : watching ? watched_capacity : machine;
}

Region* Allocator::allocate(std::size_t bytes, Space space, const Call& call) {
  if (bytes > available()) {
    return nullptr;
  }
  Region region{.bytes = bytes, .margin = margin_for(bytes), .space = space, .made_at = call.stack};
  void* const mapping = mmap(nullptr, mapping_bytes(region), PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (mapping == MAP_FAILED) {
    return nullptr;
  }
  region.start = address_of(mapping) + region.margin;
  if (watching && space != Space::managed) {
    std::memset(reinterpret_cast<void*>(region.start), poison, bytes);
  }
  if (watching && space == Space::device) {
    region.shadow.reset(bytes, {});
  }
  used_ += bytes;
  return &the<AddressMap>().add(std::move(region));
}

void Allocator::release(Region& region, const Call& call) {
  used_ -= region.bytes;
  if (!watching) {
    unmap(region);
    return;
  }
  region.freed = true;
  region.freed_at = call.stack;
  region.shadow = {};
  madvise(mapping_start(region), mapping_bytes(region), MADV_DONTNEED);
  quarantine_.push_back(&region);
  if (quarantine_.size() > quarantine_length) {
    unmap(*quarantine_.front());
    quarantine_.pop_front();
  }
}

std::vector<Region*> Allocator::live() {
  std::vector<Region*> regions;
  for (auto& [key, region] : the<AddressMap>().all()) {
    if (region.origin == Origin::allocated && !region.freed) {
      regions.push_back(&region);
    }
  }
  return regions;
}

std::size_t live_allocations() {
  return Allocator::live().size();
}

}  // namespace hip_emulator

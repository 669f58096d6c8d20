/// @file
/// The blocks that watched code got from `malloc` and `new`, on the host or in a kernel.
#pragma once

#include <mutex>
#include <optional>
#include <string_view>

#include "emulator/runtime/regions.hpp"

namespace hip_emulator {

/// Memory that watched code got from malloc or new.
struct HeapBlock {
  Address start = 0;
  std::size_t bytes = 0;
  bool on_device = false;  ///< A kernel allocated it, so kernels may use it.
  Address made_at = 0;     ///< Where the allocation returned to.
};

/// Any thread may free a block, so this class has a lock.
class Heap {
 public:
  void add(const HeapBlock& block);
  void remove(Address start);

  /// Returns the block that holds `address`.
  std::optional<HeapBlock> find(Address address) const;

 private:
  mutable std::recursive_mutex mutex_;  ///< Recursive, since freeing a node calls remove().
  std::map<Address, HeapBlock> blocks_;
};

/// Reports a copy or a message that starts in a block and runs past its end, and returns false.
bool check_heap_range(std::string_view call, bool writes, Address start, std::size_t bytes);

}  // namespace hip_emulator

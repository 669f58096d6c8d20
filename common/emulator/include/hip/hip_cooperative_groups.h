/// @file
/// Cooperative groups: the grid, a block, and tiles of a warp.
#pragma once

#include <hip/hip_runtime.h>

namespace cooperative_groups {

/// The threads of a block, or of one tile of consecutive threads.
class thread_group {
 public:
  using SourceLine = hip_emulator::SourceLine;

  /// A `tile_size` of 0 stands for the whole block.
  explicit thread_group(unsigned tile_size) : tile_size_(tile_size) {}

  unsigned size() const { return tile_size_ != 0 ? tile_size_ : block_threads(); }
  unsigned num_threads() const { return size(); }
  unsigned thread_rank() const { return rank_in_block() % size(); }

  void sync(SourceLine where = {}) const {
    if (tile_size_ == 0) {
      __syncthreads(where);
    } else {
      __syncwarp(lanes(), where);
    }
  }

 protected:
  static unsigned block_threads() { return blockDim.x * blockDim.y * blockDim.z; }
  static unsigned rank_in_block() {
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  }
  unsigned first_lane() const { return rank_in_block() % warpSize - thread_rank(); }
  hip_emulator::Lanes lanes() const { return ~0ULL >> (64 - tile_size_) << first_lane(); }

 private:
  unsigned tile_size_;
};

class thread_block : public thread_group {
 public:
  thread_block() : thread_group(0) {}
  static dim3 group_index() { return blockIdx; }
  static dim3 thread_index() { return threadIdx; }
  static dim3 group_dim() { return blockDim; }
  static dim3 dim_threads() { return blockDim; }
};

/// All threads of a launch. The emulator has room for one block at a time, so only a grid of one
/// block can wait for itself.
class grid_group {
 public:
  using Count = unsigned long long;

  static bool is_valid() { return num_blocks() == 1; }
  static Count num_blocks() { return Count{gridDim.x} * gridDim.y * gridDim.z; }
  static Count block_rank() {
    return (Count{blockIdx.z} * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  }
  static Count size() { return num_blocks() * thread_block().size(); }
  static Count num_threads() { return size(); }
  static Count thread_rank() {
    return block_rank() * thread_block().size() + thread_block().thread_rank();
  }
  static dim3 block_index() { return blockIdx; }
  static dim3 dim_blocks() { return gridDim; }
  static dim3 group_dim() { return gridDim; }

  static void sync(hip_emulator::SourceLine where = {}) {
    hip_emulator::require_one_block();
    __syncthreads(where);
  }
};

template <unsigned Size, class Parent = void>
class thread_block_tile : public thread_group {
 public:
  thread_block_tile() : thread_group(Size) {}

  unsigned meta_group_rank() const { return rank_in_block() / Size; }
  unsigned meta_group_size() const { return (block_threads() + Size - 1) / Size; }

  template <class T>
  auto shfl(T value, int lane, SourceLine where = {}) const {
    return __shfl_sync(lanes(), value, lane, Size, where);
  }
  template <class T>
  auto shfl_up(T value, unsigned distance, SourceLine where = {}) const {
    return __shfl_up_sync(lanes(), value, distance, Size, where);
  }
  template <class T>
  auto shfl_down(T value, unsigned distance, SourceLine where = {}) const {
    return __shfl_down_sync(lanes(), value, distance, Size, where);
  }
  template <class T>
  auto shfl_xor(T value, unsigned mask, SourceLine where = {}) const {
    return __shfl_xor_sync(lanes(), value, mask, Size, where);
  }
  unsigned long long ballot(int vote, SourceLine where = {}) const {
    return __ballot_sync(lanes(), vote, where) >> first_lane();
  }
  int any(int vote, SourceLine where = {}) const { return __any_sync(lanes(), vote, where); }
  int all(int vote, SourceLine where = {}) const { return __all_sync(lanes(), vote, where); }
};

inline thread_block this_thread_block() {
  return {};
}

inline grid_group this_grid() {
  return {};
}

inline thread_group tiled_partition(const thread_group&, unsigned size) {
  assert(size > 0 && warpSize % size == 0 && "a tile's size must divide the warp size");
  return thread_group(size);
}

template <unsigned Size>
thread_block_tile<Size> tiled_partition(const thread_group& parent) {
  tiled_partition(parent, Size);
  return {};
}

template <class Group>
void sync(const Group& group, hip_emulator::SourceLine where = {}) {
  group.sync(where);
}

// The operations of reduce(). `less` gives the smaller of two values, and `greater` the larger.
#define STENCIL_OPERATION(name, result)               \
  template <class T>                                  \
  struct name {                                       \
    T operator()(T a, T b) const { return (result); } \
  };
STENCIL_OPERATION(plus, a + b)
STENCIL_OPERATION(less, b < a ? b : a)
STENCIL_OPERATION(greater, b > a ? b : a)
STENCIL_OPERATION(bit_and, (a & b))
STENCIL_OPERATION(bit_or, a | b)
STENCIL_OPERATION(bit_xor, a ^ b)
#undef STENCIL_OPERATION

/// Combines the values of a tile, and gives the result to each of its threads.
template <unsigned Size, class Parent, class T, class Operation>
T reduce(const thread_block_tile<Size, Parent>& tile, T value, Operation combine,
         hip_emulator::SourceLine where = {}) {
  for (unsigned distance = Size / 2; distance > 0; distance /= 2) {
    value = combine(value, tile.shfl_xor(value, distance, where));
  }
  return value;
}

}  // namespace cooperative_groups

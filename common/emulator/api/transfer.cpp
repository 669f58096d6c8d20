#include "emulator/api/transfer.hpp"

#include <fmt/format.h>

#include <cstring>

#include "emulator/runtime/timeline.hpp"
#include "emulator/watch/heap.hpp"
#include "emulator/watch/transfers.hpp"

namespace hip_emulator {
namespace {

constexpr std::uint64_t picoseconds_per_byte = 100;

bool is_in(const Region* region, Space space) {
  return region != nullptr && region->space == space;
}

bool is_on_device(const Region* region) {
  return is_in(region, Space::device) || is_in(region, Space::managed);
}

/// Checks one side of a transfer. `on_device` is where the call says that it lies, if it says so.
hipError_t check_side(const Call& call, const Rows& rows, const Region* region, bool writes,
                      std::optional<bool> on_device) {
  if (rows.start == 0) {
    return fail(hipErrorInvalidValue);
  }
  if (rows.count() > 1 && rows.pitch < rows.extent.width) {
    return fail(hipErrorInvalidPitchValue);
  }
  // Pinned and managed memory can stand on either side.
  if (on_device && (*on_device ? region == nullptr : is_in(region, Space::device))) {
    return fail(
        hipErrorInvalidValue,
        {.kind = Kind::wrong_memory_space,
         .message = fmt::format("{} expects its {} in {} memory, but it lies in {} memory",
                                call.name, writes ? "destination" : "source",
                                *on_device ? "device" : "host", *on_device ? "host" : "device"),
         .advice = "The destination comes first, then the source, and the direction of a "
                   "copy has to match them. Device memory comes from hipMalloc."});
  }
  const bool fits = region != nullptr
                        ? check_range(call.name, writes, *region, rows.start, rows.reach())
                        : check_heap_range(call.name, writes, rows.start, rows.reach());
  return fits ? hipSuccess : fail(hipErrorInvalidValue);
}

/// Queues the transfer's step and keeps it in the recording.
void enqueue(Stream& stream, const Call& call, Operation::Kind kind, std::size_t bytes) {
  the<Timeline>().enqueue(stream, call, bytes * picoseconds_per_byte);
  the<History>().keep({.id = stream.tail.step,
                       .kind = kind,
                       .name = call.name,
                       .issued_at = call.stack,
                       .bytes = bytes,
                       .stream = stream.handle});
}

Operation::Kind copy_kind(const Region* target, const Region* source) {
  if (is_on_device(target) == is_on_device(source)) {
    return Operation::Kind::device_copy;
  }
  return is_on_device(target) ? Operation::Kind::upload : Operation::Kind::download;
}

void warn_of_pageable_copy(const Call& call) {
  warn({.kind = Kind::pageable_copy,
        .where = diagnostics::locate(call.stack),
        .message = fmt::format("{} uses pageable host memory, so the host waits for it", call.name),
        .advice = "A copy runs beside other work only if its host side is pinned. Allocate that "
                  "with hipHostMalloc."});
}

}  // namespace

hipError_t copy(const Call& call, const Rows& to, const Rows& from, hipMemcpyKind kind,
                Issue issue) {
  Stream* const stream = the<Timeline>().find(issue.stream);
  if (stream == nullptr || kind > hipMemcpyDefault) {
    return fail(stream == nullptr ? hipErrorInvalidHandle : hipErrorInvalidMemcpyDirection);
  }
  if (to.bytes() == 0) {
    return hipSuccess;
  }
  Region* const target = the<AddressMap>().find(to.start);
  Region* const source = the<AddressMap>().find(from.start);
  const auto says = [&](hipMemcpyKind one_way) {
    return kind == hipMemcpyDefault
               ? std::nullopt
               : std::optional(kind == one_way || kind == hipMemcpyDeviceToDevice);
  };
  if (check_side(call, to, target, true, says(hipMemcpyHostToDevice)) != hipSuccess ||
      check_side(call, from, source, false, says(hipMemcpyDeviceToHost)) != hipSuccess) {
    return hipPeekAtLastError();
  }

  enqueue(*stream, call, copy_kind(target, source), to.bytes());
  const bool pageable = target == nullptr || source == nullptr;
  const bool staged = issue.blocking && source == nullptr && is_in(target, Space::device);
  if (watching) {
    watch_transfer(call, *stream, {to, target}, Side{from, source}, staged);
  }
  for (std::size_t n = 0; n < to.count(); ++n) {
    std::memmove(reinterpret_cast<void*>(to.row(n)), reinterpret_cast<const void*>(from.row(n)),
                 to.extent.width);
  }

  // Even hipMemcpy returns early from a copy within the device.
  const bool within_device = is_in(target, Space::device) && is_in(source, Space::device);
  if (issue.blocking ? !within_device : kind == hipMemcpyHostToHost) {
    the<Timeline>().wait_for(&stream->tail, call);
  } else if (pageable) {
    warn_of_pageable_copy(call);
    the<Timeline>().wait_for(&stream->tail, call, Reason::pageable_copy);
  }
  if (staged) {
    stream->tail.clock.set(Timeline::staged_lane, stream->tail.step);
  }
  return hipSuccess;
}

hipError_t fill(const Call& call, const Rows& to, std::span<const std::byte> pattern, Issue issue) {
  Stream* const stream = the<Timeline>().find(issue.stream);
  if (stream == nullptr || to.bytes() == 0) {
    return stream == nullptr ? fail(hipErrorInvalidHandle) : hipSuccess;
  }
  Region* const target = the<AddressMap>().find(to.start);
  if (const hipError_t error = check_side(call, to, target, true, true); error != hipSuccess) {
    return error;
  }

  enqueue(*stream, call, Operation::Kind::memset, to.bytes());
  if (watching) {
    watch_transfer(call, *stream, {to, target}, std::nullopt, false);
  }
  for (std::size_t n = 0; n < to.count(); ++n) {
    // Doubling what is filled so far takes few calls for a pattern of any length.
    auto* const row = reinterpret_cast<std::byte*>(to.row(n));
    std::memcpy(row, pattern.data(), pattern.size());
    for (std::size_t done = pattern.size(); done < to.extent.width; done *= 2) {
      std::memcpy(row + done, row, std::min(done, to.extent.width - done));
    }
  }

  // hipMemset waits only for memory that the host can see.
  if (issue.blocking && !is_in(target, Space::device)) {
    the<Timeline>().wait_for(&stream->tail, call);
  }
  return hipSuccess;
}

}  // namespace hip_emulator

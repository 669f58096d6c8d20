// On a GPU back end nothing watches the program's loads and stores. What is left to see is two
// messages that overlap, and a send buffer that has changed by the time its request completes.
#include <sys/uio.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <map>
#include <string>
#include <vector>

#include "emulator/diagnostics/diagnostics.hpp"
#include "emulator/mpi_hooks.hpp"

namespace hip_emulator {
namespace {

namespace diagnostics = stencil::diagnostics;
using diagnostics::locate;

/// The buffer of a send or a receive that is under way.
struct Message {
  std::string call;
  MessageAccess access = MessageAccess::send;
  std::vector<Extent> extents;  ///< In the order of their addresses.
  diagnostics::CallStack started_at{};
  std::size_t checksum = 0;
};

std::map<std::uint64_t, Message> messages;
std::uint64_t last_message = 0;

std::uintptr_t address_of(const Extent& extent) {
  return reinterpret_cast<std::uintptr_t>(extent.start);
}

/// The kernel does the reading, so device memory yields zeros and not a crash.
std::size_t checksum_of(const std::vector<Extent>& extents) {
  std::size_t checksum = 0;
  for (std::size_t first = 0; first < extents.size(); first += IOV_MAX) {
    std::vector<iovec> parts;
    std::string copy;
    for (std::size_t i = first; i < std::min<std::size_t>(first + IOV_MAX, extents.size()); ++i) {
      parts.push_back({const_cast<void*>(extents[i].start), extents[i].bytes});
      copy.resize(copy.size() + extents[i].bytes);
    }
    const iovec whole{copy.data(), copy.size()};
    process_vm_readv(getpid(), &whole, 1, parts.data(), parts.size(), 0);
    checksum = 31 * checksum + std::hash<std::string>{}(copy);
  }
  return checksum;
}

bool overlap(const std::vector<Extent>& first, const std::vector<Extent>& second) {
  for (auto a = first.begin(), b = second.begin(); a != first.end() && b != second.end();) {
    if (address_of(*a) + a->bytes <= address_of(*b)) {
      ++a;
    } else if (address_of(*b) + b->bytes <= address_of(*a)) {
      ++b;
    } else {
      return true;
    }
  }
  return false;
}

void report_overlaps(const Message& message) {
  for (const auto& [id, earlier] : messages) {
    const bool both_send =
        message.access == MessageAccess::send && earlier.access == MessageAccess::send;
    if (!both_send && overlap(message.extents, earlier.extents)) {
      diagnostics::report(
          {.kind = diagnostics::Kind::mpi_buffer_in_use,
           .where = locate(message.started_at),
           .message = message.call + " uses memory that an unfinished " + earlier.call + " holds",
           .notes = {{locate(earlier.started_at), "that message starts here"}},
           .advice = "A receive needs its buffer to itself until its request completes. Give each "
                     "message its own buffer, or wait for the first before starting the second."});
    }
  }
}

}  // namespace

std::uint64_t begin_message(const char* call, MessageAccess access,
                            std::span<const Extent> extents) {
  Message message{call, access, {extents.begin(), extents.end()}, diagnostics::capture_stack()};
  std::ranges::sort(message.extents, {}, address_of);
  report_overlaps(message);
  if (access == MessageAccess::send) {
    message.checksum = checksum_of(message.extents);
  }
  messages.emplace(++last_message, std::move(message));
  return last_message;
}

void end_message(std::uint64_t message) {
  const Message ended = std::move(messages.extract(message).mapped());
  if (ended.access == MessageAccess::send && checksum_of(ended.extents) != ended.checksum) {
    diagnostics::report(
        {.kind = diagnostics::Kind::mpi_buffer_in_use,
         .where = locate(ended.started_at),
         .message = "the buffer of this " + ended.call + " changes before the send completes",
         .advice =
             "MPI may read a send buffer at any time until the wait for it returns. Give each "
             "message its own buffer, and let a copy into it finish before sending."});
  }
}

/// Only the emulator judges overlap, so there is nobody to tell.
void record_mpi_wait(const char*) {}

}  // namespace hip_emulator

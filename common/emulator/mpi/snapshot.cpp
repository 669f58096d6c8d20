#include "emulator/mpi/snapshot.hpp"

#include <mpi.h>

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace stencil::mpi_watch {
namespace {

using diagnostics::Note;

bool is_collective(const Envelope& envelope) {
  return envelope.members > 0;
}

bool accepts(const Envelope& receive, const Envelope& send) {
  return receive.kind == Kind::receive && send.kind == Kind::send &&
         receive.communicator == send.communicator && receive.destination == send.destination &&
         (receive.source == send.source || receive.source == MPI_ANY_SOURCE) &&
         (receive.tag == send.tag || receive.tag == MPI_ANY_TAG);
}

bool meets(const Envelope& a, const Envelope& b) {
  return is_collective(a) && a.communicator == b.communicator && a.sequence == b.sequence;
}

bool can_finish(const Envelope& one, const std::vector<Envelope>& all) {
  if (!is_collective(one)) {
    return std::ranges::any_of(all, [&](const Envelope& other) { return accepts(one, other); });
  }
  return one.members == std::ranges::count_if(all, [&](const Envelope& other) {
           return meets(one, other) && one.signature == other.signature;
         });
}

bool collectives_differ(const std::vector<Envelope>& all) {
  return std::ranges::any_of(all, [&](const Envelope& one) {
    return std::ranges::any_of(all, [&](const Envelope& other) {
      return meets(one, other) && one.signature != other.signature;
    });
  });
}

const char* advice_for(Kind awaited, const std::vector<Envelope>& pending) {
  if (awaited == Kind::receive) {
    return "No rank sends what this receive asks for. Check that both sides agree on peer, tag and "
           "communicator, and that the sender gets to its send without first waiting for this "
           "rank.";
  }
  if (awaited == Kind::send) {
    return "A send may wait until its receive is posted. MPI buffers small messages, which hides "
           "that until they grow. Post the receive first with MPI_Irecv, or use MPI_Sendrecv, and "
           "check that both sides agree on peer and tag.";
  }
  if (collectives_differ(pending)) {
    return "The ranks disagree about this collective. All ranks of a communicator must make the "
           "same collective calls in the same order, with the same root, operation and size.";
  }
  return "Every rank of the communicator must make this call. Look for a condition, a return or a "
         "loop count that differs between the ranks.";
}

bool has_line(const Note& note) {
  return !note.where.file.empty();
}

diagnostics::Diagnostic describe(std::span<const Snapshot> ranks,
                                 const std::vector<Envelope>& pending) {
  const Snapshot& blamed = *std::ranges::min_element(ranks, {}, [](const Snapshot& rank) {
    return std::pair(!has_line(rank.notes.front()), rank.awaited);
  });
  const Note& headline = blamed.notes.front();
  const bool polling = std::ranges::any_of(ranks, &Snapshot::polling);
  diagnostics::Diagnostic deadlock{
      .severity = polling ? diagnostics::Severity::warning : diagnostics::Severity::error,
      .kind = diagnostics::Kind::mpi_deadlock,
      .where = headline.where,
      .message = headline.message + (polling ? ", and no rank can go on unless one stops polling"
                                             : ", and no rank can go on"),
      .advice = advice_for(blamed.awaited, pending)};
  for (const Snapshot& rank : ranks) {
    for (const Note& note : rank.notes) {
      // A rank with no line waits in a checker, which means nothing to the learner.
      if (&note != &headline && (has_line(note) || !has_line(headline))) {
        deadlock.notes.push_back(note);
      }
    }
  }
  return deadlock;
}

template <typename Plain>
void write_bytes(std::ostream& out, const Plain& value) {
  out.write(reinterpret_cast<const char*>(&value), sizeof value);
}

template <typename Plain>
Plain read_bytes(std::istream& in) {
  Plain value{};
  in.read(reinterpret_cast<char*>(&value), sizeof value);
  return value;
}

}  // namespace

std::string serialize(const Snapshot& snapshot) {
  std::ostringstream out;
  write_bytes(out, snapshot.balance);
  write_bytes(out, snapshot.polling);
  write_bytes(out, snapshot.awaited);
  write_bytes(out, snapshot.pending.size());
  for (const Envelope& envelope : snapshot.pending) {
    write_bytes(out, envelope);
  }
  for (const Note& note : snapshot.notes) {
    out << std::quoted(note.where.file) << note.where.line << std::quoted(note.message);
  }
  return out.str();
}

Snapshot deserialize(const std::string& text) {
  std::istringstream in(text);
  Snapshot snapshot{read_bytes<std::uint64_t>(in), read_bytes<bool>(in), read_bytes<Kind>(in)};
  snapshot.pending.resize(read_bytes<std::size_t>(in));
  std::ranges::generate(snapshot.pending, [&] { return read_bytes<Envelope>(in); });
  Note note;
  while (in >> std::quoted(note.where.file) >> note.where.line >> std::quoted(note.message)) {
    snapshot.notes.push_back(note);
  }
  return snapshot;
}

std::optional<diagnostics::Diagnostic> find_deadlock(std::span<const Snapshot> ranks) {
  std::uint64_t balance = 0;
  std::vector<Envelope> pending;
  for (const Snapshot& rank : ranks) {
    if (rank.notes.empty()) {
      return std::nullopt;  // It has not been heard from.
    }
    balance += rank.balance;
    pending.insert(pending.end(), rank.pending.begin(), rank.pending.end());
  }
  if (balance != 0 ||
      std::ranges::any_of(pending, [&](const Envelope& one) { return can_finish(one, pending); })) {
    return std::nullopt;
  }
  return describe(ranks, pending);
}

}  // namespace stencil::mpi_watch

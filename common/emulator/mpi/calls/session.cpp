// The start and the end of MPI, and its errors.
#include <mpi.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "emulator/mpi/collective.hpp"
#include "emulator/mpi/detector.hpp"
#include "emulator/mpi/ledger.hpp"
#include "emulator/mpi/watch.hpp"

using namespace stencil::mpi_watch;
namespace diagnostics = stencil::diagnostics;

namespace {

const char* advice_for(int error) {
  int error_class = MPI_ERR_UNKNOWN;
  PMPI_Error_class(error, &error_class);
  switch (error_class) {
    case MPI_ERR_TRUNCATE:
      return "The message is longer than the receive has room for. Counts are in items of the "
             "datatype, not in bytes. If the count is right, crossed tags or peers may have "
             "brought the wrong message.";
    case MPI_ERR_RANK:
    case MPI_ERR_ROOT:
      return "Ranks run from 0 to the size of the communicator less one. Where there is no "
             "neighbour, pass MPI_PROC_NULL.";
    case MPI_ERR_TAG:
      return "A tag must not be negative, and MPI_ANY_TAG is for receives only.";
    case MPI_ERR_COUNT:
      return "A count must not be negative. Check the sizes that it is made from.";
    case MPI_ERR_TYPE:
      return "A derived datatype needs MPI_Type_commit before its first use, and must not have "
             "been freed.";
    case MPI_ERR_COMM:
      return "The communicator is null or has been freed. A rank that a split or a grid leaves out "
             "gets MPI_COMM_NULL.";
    default:
      return "Compare the arguments of this call with its manual page.";
  }
}

void on_error(MPI_Comm*, int* error, ...) {
  std::array<char, MPI_MAX_ERROR_STRING> text{};
  int length = 0;
  PMPI_Error_string(*error, text.data(), &length);
  const diagnostics::Location here = diagnostics::locate(diagnostics::capture_stack());
  diagnostics::Diagnostic fault{
      .kind = diagnostics::Kind::mpi_error,
      .where = here,
      .message = "an MPI call fails on world rank " + std::to_string(world_rank()),
      .advice = advice_for(*error)};
  if (const Request* request = ledger().current()) {
    fault.where = diagnostics::locate(request->made_at);
    fault.message = describe(*request) + " fails on " + rank_name(*request);
    if (!here.file.empty() && (here.line != fault.where.line || here.file != fault.where.file)) {
      fault.notes.push_back({here, "the error comes to light here"});
    }
  }
  fault.message.append(": ").append(text.data());
  diagnostics::report_fatal(fault);
}

/// New communicators inherit the handler.
int report_errors_of(MPI_Comm comm) {
  MPI_Errhandler handler = MPI_ERRHANDLER_NULL;
  PMPI_Comm_create_errhandler(on_error, &handler);
  const int result = PMPI_Comm_set_errhandler(comm, handler);
  PMPI_Errhandler_free(&handler);
  return result;
}

void start_watching() {
  report_errors_of(MPI_COMM_WORLD);
  report_errors_of(MPI_COMM_SELF);
  detector().start();
  std::uint64_t origin = 0;
  for (MPI_Comm first : {MPI_COMM_WORLD, MPI_COMM_SELF, detector().own_world()}) {
    identify(first, ++origin);
  }
}

}  // namespace

int MPI_Init_thread(int* argc, char*** argv, int required, int* provided) {
  setenv("OMPI_MCA_mpi_yield_when_idle", "1", /*overwrite=*/0);
  // The layer has no locks, and a rank only counts as waiting if no other thread can send for it.
  const int most = MPI_THREAD_SERIALIZED;
  const int result = PMPI_Init_thread(argc, argv, std::min(required, most), provided);
  if (result == MPI_SUCCESS) {
    *provided = std::min(*provided, most);
    start_watching();
  }
  return result;
}

int MPI_Init(int* argc, char*** argv) {
  int provided = 0;
  return MPI_Init_thread(argc, argv, MPI_THREAD_SINGLE, &provided);
}

int MPI_Finalize() {
  if (detector().own_world() != MPI_COMM_NULL) {
    report_open_requests();
    Request last = enter(__func__, communicator(detector().own_world()), {});
    last.envelope.kind = Kind::finalize;
    pass_gate(std::move(last));
    detector().stop();
  }
  return PMPI_Finalize();
}

/// The code under test may choose to handle errors itself. A checker cannot choose that for it: a
/// result that the learner does not look at would be lost.
int MPI_Comm_set_errhandler(MPI_Comm comm, MPI_Errhandler handler) {
  if (handler == MPI_ERRORS_ARE_FATAL ||
      diagnostics::locate(diagnostics::capture_stack()).file.empty()) {
    return report_errors_of(comm);
  }
  return PMPI_Comm_set_errhandler(comm, handler);
}

int MPI_Abort(MPI_Comm comm, int code) {
  const diagnostics::Location where = diagnostics::locate(diagnostics::capture_stack());
  if (where.file.empty()) {
    return PMPI_Abort(comm, code);  // Not the code under test, so its status must get through.
  }
  diagnostics::report_fatal(
      {.kind = diagnostics::Kind::crash,
       .where = where,
       .message = "the program called MPI_Abort with code " + std::to_string(code),
       .advice = "This ends every rank. The program's output may say why."});
}

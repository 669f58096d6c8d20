/// @file
/// The command that shows a stored trace.
#include "trace/trace.hpp"

#include "lab/commands/commands.hpp"
#include "support/console.hpp"
#include "support/files.hpp"

namespace stencil::lab {

Exit show_trace(const TraceOptions& options) {
  const std::string json = read_file(options.file);
  try {
    say(printable(trace::to_text(trace::from_json(json), options.rank, options.iteration)));
  } catch (const std::runtime_error& error) {
    throw Error(Exit::usage, printable(options.file + ": " + error.what()));
  }
  return Exit::passed;
}

}  // namespace stencil::lab

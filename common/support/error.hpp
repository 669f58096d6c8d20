/// @file
/// The exit codes of `lab`, and the errors that end a command with one.
#pragma once

#include <stdexcept>
#include <string>

namespace stencil {

/// The exit status of `lab`.
enum class Exit {
  passed = 0,
  wrong = 1,        ///< The code under test is at fault.
  usage = 2,        ///< The command line is at fault.
  environment = 3,  ///< The machine or the installation is at fault.
};

/// Ends a command. The message names the cause and, where there is one, the fix.
class Error : public std::runtime_error {
 public:
  Error(Exit exit, const std::string& message) : std::runtime_error(message), exit_(exit) {}

  Exit exit() const { return exit_; }

 private:
  Exit exit_;
};

}  // namespace stencil

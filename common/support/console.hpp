/// @file
/// What `lab` prints.
#pragma once

#include <string>
#include <string_view>

namespace stencil {

/// A look of text on a terminal, with its ANSI code.
enum class Colour { bold = 1, faint = 2, red = 31, green = 32, yellow = 33, cyan = 36 };

/// Colours `text` if standard output is a terminal and NO_COLOR is not set.
std::string paint(Colour colour, std::string_view text);

/// Prints `text` as one or more lines on standard output, at once.
void say(std::string_view text);

/// Prints "lab: `text`" on standard error.
void warn(std::string_view text);

/// Replaces control characters, with which foreign text could upset a terminal.
std::string printable(std::string_view text);

/// Returns the first `most` lines of `text`, each cut to a sane length, and says if there are more.
std::string excerpt(std::string_view text, std::size_t most);

/// Returns the value of an environment variable, empty if it is not set.
std::string setting(const char* name);

}  // namespace stencil

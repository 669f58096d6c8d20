/// @file
/// Where the wrong cells of a failed comparison lie, in text and as a picture.
#pragma once

#include <string>
#include <vector>

#include "lab/judging/result.hpp"

namespace stencil::lab {

/// Draws the planes across z and y that hold the most wrong cells. Returns nothing if `map`, that
/// of a verdict, is empty or shows no more than the verdict's message says.
std::string map_as_text(const std::string& map);

/// Draws the wrong cells of the first failure that has any, and returns a line for the user.
std::string plot_wrong_cells(const std::vector<LessonResult>& results, const std::string& picture);

}  // namespace stencil::lab

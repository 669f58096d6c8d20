/// @file
/// MPI_CHECK, which stops at a failed MPI call and names its file and line.
#pragma once

#include <mpi.h>

#include <array>
#include <cstdio>
#include <stdexcept>
#include <string>

namespace stencil {

/// What MPI_CHECK calls.
inline void check_mpi(int status, const char* call, const char* file, int line) {
  if (status != MPI_SUCCESS) {
    std::array<char, MPI_MAX_ERROR_STRING> reason{};
    int length = 0;
    MPI_Error_string(status, reason.data(), &length);
    // Joining std::strings would double the time to compile a short exercise.
    char message[MPI_MAX_ERROR_STRING + 2048];
    std::snprintf(message, sizeof message, "%.1200s:%d: %.800s failed: %s", file, line, call,
                  reason.data());
    throw std::runtime_error(message);
  }
}

}  // namespace stencil

/// Makes an MPI call, and throws a std::runtime_error unless it succeeds.
#define MPI_CHECK(call) ::stencil::check_mpi((call), #call, __FILE__, __LINE__)

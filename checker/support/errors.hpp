#pragma once
#include <stdexcept>

namespace memlings {

/// A wrong call, or an input that cannot be read. Exit status 2. The message names the cause and what to do.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The tool's own limit or fault, never the student's. Exit status 3.
struct ToolError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace memlings

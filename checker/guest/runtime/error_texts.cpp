#include "guest/protocol/error_texts.hpp"

#include "guest/runtime/link.hpp"

namespace {

/// The device learns that the program has looked at a failure.
memlings::ErrorText look_up(int status) {
  if (status != cudaSuccess) memlings::runtime::call("memlingsErrorLookedUp", {});
  return memlings::error_text(status);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): CUDA's names.
extern "C" const char* cudaGetErrorName(int status) {
  return look_up(status).name;
}

extern "C" const char* cudaGetErrorString(int status) {
  return look_up(status).text;
}
// NOLINTEND(readability-identifier-naming)

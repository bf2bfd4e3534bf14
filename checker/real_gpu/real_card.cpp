#include "real_gpu/real_card.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include "support/errors.hpp"

namespace memlings {
namespace {

constexpr int oldest_compute_capability = 75;

// The driver's own codes.
constexpr int stub_library = 34, no_device = 100;

[[noreturn]] void no_card(std::string_view cause) {
  throw ToolError(fmt::format("there is no NVIDIA card to use: {}", cause));
}

std::string version_text(int version) {
  return fmt::format("{}.{}", version / 1000, version % 1000 / 10);
}

/// Calls a function of the library; all return 0 for success. The checker is not linked with it, since most lack it.
template <typename... Arguments>
int call(void* library, const char* name, Arguments... arguments) {
  void* const function = ::dlsym(library, name);
  return function == nullptr ? -1 : reinterpret_cast<int (*)(Arguments...)>(function)(arguments...);
}

void require(void* libcuda, int status) {
  if (status == 0) return;
  if (status == no_device) no_card("NVIDIA's driver is installed, but finds none");
  if (status == stub_library) no_card("the libcuda.so.1 that was found is the toolkit's stub, not a driver");
  const char* text = nullptr;
  call(libcuda, "cuGetErrorString", status, &text);
  throw ToolError(fmt::format("NVIDIA's driver cannot use the card: {} (error {}); see what `nvidia-smi` says",
                              text != nullptr ? text : "it gives no reason", status));
}

std::string describe_driver(int cuda_version) {
  char release[80] = {};
  if (void* const management = ::dlopen("libnvidia-ml.so.1", RTLD_NOW)) {
    if (call(management, "nvmlInit_v2") == 0) {
      call(management, "nvmlSystemGetDriverVersion", +release, unsigned{sizeof release});
      call(management, "nvmlShutdown");
    }
  }
  return release[0] == 0 ? "for CUDA " + version_text(cuda_version)
                         : fmt::format("{} (CUDA {})", +release, version_text(cuda_version));
}

std::uint64_t free_bytes_of(void* libcuda, int device) {
  void* context = nullptr;
  std::size_t free_bytes = 0;
  std::size_t total_bytes = 0;
  require(libcuda, call(libcuda, "cuDevicePrimaryCtxRetain", &context, device));
  require(libcuda, call(libcuda, "cuCtxSetCurrent", context));
  require(libcuda, call(libcuda, "cuMemGetInfo_v2", &free_bytes, &total_bytes));
  call(libcuda, "cuDevicePrimaryCtxRelease_v2", device);
  return free_bytes;
}

}  // namespace

RealCard find_card() {
  void* const libcuda = ::dlopen("libcuda.so.1", RTLD_NOW);
  if (libcuda == nullptr) no_card("NVIDIA's driver (libcuda.so.1) is not installed");
  int version = 0;
  require(libcuda, call(libcuda, "cuDriverGetVersion", &version));
  // Machine code from any toolkit runs under every driver of the same major version.
  if (version / 1000 < CUDART_VERSION / 1000) {
    throw ToolError(
        fmt::format("NVIDIA's driver is older than the toolkit: it supports CUDA {}, and nvcc is CUDA {}; update the "
                    "driver, or build memlings with an older toolkit",
                    version_text(version), version_text(CUDART_VERSION)));
  }
  require(libcuda, call(libcuda, "cuInit", 0U));
  int count = 0;
  require(libcuda, call(libcuda, "cuDeviceGetCount", &count));
  if (count == 0) require(libcuda, no_device);

  int device = 0;
  int major = 0;
  int minor = 0;
  char name[256] = {};
  require(libcuda, call(libcuda, "cuDeviceGet", &device, 0));
  require(libcuda, call(libcuda, "cuDeviceGetName", +name, int{sizeof name - 1}, device));
  require(libcuda, call(libcuda, "cuDeviceGetAttribute", &major, int{cudaDevAttrComputeCapabilityMajor}, device));
  require(libcuda, call(libcuda, "cuDeviceGetAttribute", &minor, int{cudaDevAttrComputeCapabilityMinor}, device));
  if (10 * major + minor < oldest_compute_capability) {
    throw ToolError(fmt::format("the {} is too old: its compute capability is {}.{}, and memlings builds for 7.5 on",
                                +name, major, minor));
  }
  return {name, 10 * major + minor, describe_driver(version), version_text(CUDART_VERSION),
          free_bytes_of(libcuda, device)};
}

}  // namespace memlings

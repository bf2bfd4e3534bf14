#include "judge/program_units.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

bool has_extension(const fs::path& file, std::initializer_list<std::string_view> extensions) {
  return std::find(extensions.begin(), extensions.end(), file.extension().string()) != extensions.end();
}

}  // namespace

std::vector<Unit> units_of(const Toolchain& toolchain, const RunRequest& request) {
  const CompileOptions options{.role = Role::program,
                               .include_dirs = request.include_dirs,
                               .defines = request.defines,
                               .device_debug = request.device_debug,
                               .per_thread_default_stream = request.per_thread_default_stream,
                               .fused_multiply_add = request.fused_multiply_add,
                               .fast_math = request.fast_math};
  std::vector<Unit> units;
  for (const fs::path& file : request.files) {
    Snapshot sources = take_snapshot(file, std::nullopt, toolchain.header_search(request.include_dirs));
    const auto is_same_file = [&](const Unit& earlier) {
      return equivalent(fs::path(earlier.sources[0].spelling), file);
    };
    if (has_extension(file, {".h", ".hpp", ".cuh"}) || std::any_of(units.begin(), units.end(), is_same_file)) continue;
    if (!has_extension(file, {".cu", ".CU", ".cpp", ".cc", ".cxx", ".c"})) {
      throw UsageError(fmt::format("cannot compile {}: its name must end in .cu, .cpp or .c", file.string()));
    }
    units.push_back({std::move(sources), options});
  }
  if (units.empty()) throw UsageError("there is nothing to run: name a file that ends in .cu, .cpp or .c");
  return units;
}

}  // namespace memlings

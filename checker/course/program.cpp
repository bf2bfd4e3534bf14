#include "course/program.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <set>

#include "course/lesson_material.hpp"

namespace memlings {
namespace {

bool fits_any(const std::string& name, const std::vector<std::string>& patterns) {
  return std::ranges::any_of(patterns, [&](const std::string& pattern) { return fits_pattern(name, pattern); });
}

}  // namespace

bool Program::compiles(const std::string& name) const {
  return is_source_file(name) && fits_any(name, sources);
}

bool Program::takes(const std::string& name) const {
  return is_inner_name(name) && is_code_file(name) && fits_any(name, submit);
}

bool has_wildcard(const std::string& pattern) {
  return pattern.find_first_of("*?[") != std::string::npos;
}

bool fits_pattern(const std::string& name, const std::string& pattern) {
  return ::fnmatch(pattern.c_str(), name.c_str(), FNM_PATHNAME | FNM_PERIOD | FNM_NOESCAPE) == 0;
}

bool is_source_file(const std::filesystem::path& name) {
  static const std::set<std::string> endings{".c", ".cc", ".cpp", ".cu", ".cxx"};
  return endings.contains(name.extension().string());
}

bool is_code_file(const std::filesystem::path& name) {
  return is_source_file(name) || is_header(name);
}

bool is_inner_name(const std::string& name) {
  const std::filesystem::path path = name;
  return path.is_relative() && path.has_filename() && path.lexically_normal().string() == name &&
         *path.begin() != ".." && name != ".";
}

bool add_flag(ProgramFlags& flags, const std::string& flag) {
  const std::string value = flag.size() > 2 ? flag.substr(2) : "";
  const std::string plain = flag.starts_with("--") ? flag.substr(1) : flag;
  if (flag.starts_with("-D") && !value.empty()) {
    flags.defines.push_back(value);
  } else if (flag.starts_with("-I") && !value.empty() &&
             is_inner_name((std::filesystem::path(value) / "x").lexically_normal())) {
    flags.include_dirs.push_back(value);
  } else if (plain == "-use_fast_math") {
    flags.fast_math = true;
  } else if (plain == "-fmad=false") {
    flags.fused_multiply_add = false;
  } else if (plain == "-default-stream=per-thread") {
    flags.per_thread_default_stream = true;
  } else {
    return false;
  }
  return true;
}

}  // namespace memlings

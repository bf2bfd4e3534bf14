#pragma once
#include <string_view>

#include "sim/ptx/code.hpp"

namespace memlings::ptx {

/// A function that the driver supplies: `printf`, `assert`, `malloc` and `free`.
struct Builtin {
  std::string_view name;
  std::size_t argument_words;
  std::size_t result_words;
  Handler run;
};

const Builtin* find_builtin(std::string_view name);

}  // namespace memlings::ptx

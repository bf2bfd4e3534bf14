#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace memlings {

/// What a Makefile or a `CMakeLists.txt` seems to say. It is never run, so conditions and functions count for nothing.
struct MakefileWords {
  std::vector<std::string> flags;        ///< Those that `add_flag` takes.
  std::vector<std::string> other_flags;  ///< The compilers' other ones.
  std::vector<std::string> stems;        ///< Of the sources and objects that it names.
};

MakefileWords read_makefile_words(std::string_view text);

}  // namespace memlings

#pragma once
#include <set>

#include "compile/object.hpp"
#include "course/exercise.hpp"

namespace memlings {

/// A source file, and how to compile it.
struct Unit {
  Snapshot sources;
  CompileOptions options;
};

/// All that is compiled for one answer, or for the reference. An ordinary exercise has one unit.
struct AnswerSources {
  std::string file;  ///< As findings spell the main one.
  std::vector<Unit> units;
};

/// `place` is where the answer lies, and `text` stands in for what is there. Of an answer that `is_submitted` nothing
/// else is read, and its other files are spelled by their names alone.
AnswerSources sources_of(const Toolchain& toolchain, const Exercise& exercise, const std::filesystem::path& place,
                         const std::optional<std::string>& text, bool is_submitted);

/// The files that the author of a submitted answer has: their own, and a program's given code.
std::set<std::string> files_known_to_author(const Exercise& exercise, const std::filesystem::path& place,
                                            const std::optional<std::string>& text);

/// Each of its files as `decode_source` gives it. A lone one is called `lone_name` in an error.
std::string decoded_answer(const std::string& answer, const std::string& lone_name);

std::string sources_key(const Toolchain& toolchain, const AnswerSources& sources);

}  // namespace memlings

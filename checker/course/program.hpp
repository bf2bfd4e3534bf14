/// @file
/// An exercise that is a whole program: a folder, with no driver. `docs/programs.md` describes the fields.
#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace memlings {

/// What the files that a program writes hold.
enum class OutputType { text, bytes, ints, floats, doubles };

/// One run of the program. Names of files are relative to the folder in which it runs.
struct ProgramCase {
  std::string name;
  std::vector<std::string> arguments;
  std::string input_text;
  std::filesystem::path input_file;                   ///< If set, it is the standard input.
  std::map<std::string, std::filesystem::path> data;  ///< What that folder starts with, and where each lies.
  std::vector<std::string> outputs;
  /// What outputs must hold, in place of the reference's. The standard output has the empty name.
  std::map<std::string, std::filesystem::path> expected;
  std::vector<std::string> ignored;  ///< A line that holds one of these is not compared.
  std::optional<double> tolerance;
  OutputType output_type = OutputType::text;
  int exit_status = 0;
  bool is_hidden = false;
};

/// Those of nvcc's flags that change what a program does.
struct ProgramFlags {
  std::vector<std::string> defines;
  std::vector<std::string> include_dirs;
  bool fast_math = false;
  bool fused_multiply_add = true;
  bool per_thread_default_stream = false;
};

/// Names of files are relative to `folder`. In `sources` and `submit`, a `*` stands for any part of a file's name.
struct Program {
  std::filesystem::path folder;  ///< In the course.
  std::string main_file;         ///< The one of the student's that stands for all, as in a list of exercises.
  std::vector<std::string> sources;
  std::vector<std::string> submit;
  ProgramFlags flags;
  std::vector<std::string> given;     ///< The instructor's files.
  std::vector<std::string> withheld;  ///< Others in the folder, of a kind that may hold an answer.
  ProgramCase defaults;               ///< For the keys that a case leaves out.
  std::vector<ProgramCase> cases;     ///< The public ones; see `program_cases`.

  bool compiles(const std::string& name) const;
  /// Whether the file of this name comes from the student.
  bool takes(const std::string& name) const;
};

bool has_wildcard(const std::string& pattern);
bool fits_pattern(const std::string& name, const std::string& pattern);

/// Whether a compiler can be given a file of this name.
bool is_source_file(const std::filesystem::path& name);
/// A source or a header.
bool is_code_file(const std::filesystem::path& name);
/// Whether a name stays inside its folder, and is spelled in the shortest way.
bool is_inner_name(const std::string& name);

/// False for a flag that `ProgramFlags` has no place for.
bool add_flag(ProgramFlags& flags, const std::string& flag);

}  // namespace memlings

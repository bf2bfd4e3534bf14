// Which file of which whole program a submitted file is.
#pragma once
#include "classroom/intake/submission.hpp"

namespace memlings::classroom {

/// Whether a file's name is `wanted`, but for case and what a browser, a platform or Notepad adds. Gives its copy's
/// number, or 0 for the first.
std::optional<int> copy_number_of(const SubmittedFile& file, const std::string& wanted);

/// As `match_exercise` takes it: "kernels" for `src/Kernels.cu`.
std::string stem_of_answer(const Exercise& exercise);

/// Whether a file of this name, which may have a platform's in front, may be part of an answer.
bool may_be_part(const std::string& name, const Syllabus& syllabus);

/// The program that the nearest of the student's folders around `file` is named after, or null.
const Exercise* program_around(const SubmittedFile& file, const Syllabus& syllabus);

/// A file that has the name of one of a program's.
struct ProgramFile {
  const Exercise* exercise = nullptr;
  std::string name;
  int copy_number = 0;
};

/// One for each assigned program that `file` may belong to.
std::vector<ProgramFile> as_program_files(const SubmittedFile& file, const Syllabus& syllabus);

}  // namespace memlings::classroom

#pragma once
#include "classroom/intake/submission.hpp"

namespace memlings::classroom {

/// All the files of one answer.
struct AnswerParts {
  FileTexts texts;
  std::vector<const SubmittedFile*> chosen;  ///< Besides the first.
  /// Each of these yields to the second of its pair, and has another text.
  std::vector<std::pair<const SubmittedFile*, const SubmittedFile*>> passed_over;
  std::string problem;  ///< If set, a file that it needs is no text, or there are too many.
};

/// Finds among `files` what goes with `first`, which is the exercise's file called `name`: a program's other files,
/// and the student's own headers.
AnswerParts gather_parts(const Exercise& exercise, const std::string& name, const SubmittedFile& first,
                         const std::vector<const SubmittedFile*>& files, const Syllabus& syllabus);

}  // namespace memlings::classroom

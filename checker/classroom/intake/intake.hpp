#pragma once
#include <atomic>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "classroom/assignment.hpp"
#include "classroom/intake/file_names.hpp"
#include "classroom/results/results_folder.hpp"

namespace memlings::classroom {

/// What became of one file of the download.
struct FileNote {
  enum class Outcome {
    graded,
    passed_over,  ///< Another file was chosen for its exercise.
    unmatched,    ///< It may be meant as an answer, but fits no exercise or no student.
    refused,      ///< It could not be read.
    ignored,      ///< Plainly no answer.
  };

  std::string file;
  Outcome outcome = Outcome::ignored;
  std::string reason;
  std::string contents;  ///< Changes when the file does, as far as that is known; see `FoundEntry`.

  bool deserves_a_look() const { return outcome != Outcome::graded && outcome != Outcome::ignored; }
};

std::string name_of(FileNote::Outcome outcome);

/// The file chosen for an exercise.
struct HandedIn {
  std::string file;
  std::string answer;  ///< From `ResultsFolder::keep_answer`; empty if there is a `problem`.
  std::string problem;
  bool is_untouched = false;  ///< The skeleton, but for spacing.
  bool is_unread = false;     ///< `file` may be or hold the answer, and a person has to look.
};

struct Student {
  std::string label;  ///< Unique in the class, and the same in each download.
  std::string name;
  std::string id;                           ///< The platform's; see `Sender`.
  std::string folder;                       ///< Unique, and safe as a file name.
  std::string lateness;                     ///< Empty if nothing shows that the work was late.
  std::map<std::string, HandedIn> answers;  ///< By exercise.
  std::vector<FileNote> files;
};

struct Intake {
  Layout layout = Layout::folders;
  std::vector<Student> students;  ///< By label.
  std::vector<FileNote> strays;   ///< Nobody's.
};

struct IntakeRequest {
  std::filesystem::path download;
  std::optional<Layout> layout;
  std::filesystem::path home;  ///< Of the course, whose own files come back in each clone of it.
  const std::atomic<bool>* cancelled = nullptr;
};

/// Finds the students and their answers, which it keeps in `results`. Throws `UsageError` if there are none.
Intake take_in(const IntakeRequest& request, const Course& course, const Assignment& assignment,
               const ResultsFolder& results);

/// Gives each of `students` a `folder` for their label.
void name_folders(std::vector<Student>& students);

/// A fingerprint that two sources share if only their spacing differs.
std::string likeness_of(std::string_view source);

}  // namespace memlings::classroom

#include "classroom/exports/feedback_zip.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/text_forms.hpp"

namespace memlings::classroom {
namespace {

/// Both platforms split a name at `_`, and look for numbers among the parts.
std::string one_word(const std::string& name) {
  std::string word = joined(split(plain_file_name(name), '_'), "");
  return word.empty() || is_digits(word) ? "student" : word;
}

/// Canvas takes the first two numbers for the ids of the user and of one of their files. It shows the comment's file
/// under that file's name, so the feedback on a zip has to be a zip, and otherwise is plain text.
ZipEntry canvas_file(const GradedClass& graded, const StudentGrade& grade) {
  const Student& student = *grade.student;
  const auto& [file_id, file_name] = student.upload;
  const std::string stem = fmt::format("{}_{}_{}_feedback", one_word(student.name), student.id, file_id);
  if (!lower_case(file_name).ends_with(".zip")) return {stem + ".txt", feedback_text(graded, grade)};
  return {stem + ".zip", zip_bytes({{"feedback.html", feedback_page(graded, grade, Reader::student)}})};
}

std::vector<ZipEntry> canvas_files(const GradedClass& graded) {
  std::set<const Student*> uploaded;
  if (graded.upload) {
    for (const Upload::Recipient& recipient : graded.upload->recipients) uploaded.insert(recipient.grade->student);
  }
  std::vector<ZipEntry> files;
  // Canvas may show a comment to the whole group, so it has no member's own override.
  for (const std::vector<StudentGrade>* grades : {&graded.grades.students, &graded.grades.groups}) {
    for (const StudentGrade& grade : *grades) {
      const bool is_final =
          grade.total && !grade.has_unread_work && (!graded.upload || uploaded.contains(grade.student));
      if (is_final && grade.member == nullptr && grade.student->upload.first != 0) {
        files.push_back(canvas_file(graded, grade));
      }
    }
  }
  return files;
}

}  // namespace

std::vector<ZipEntry> feedback_files(const GradedClass& graded) {
  if (!graded.upload || graded.upload->platform != Layout::moodle) {
    return graded.intake.layout == Layout::canvas ? canvas_files(graded) : std::vector<ZipEntry>();
  }
  std::vector<ZipEntry> files;
  for (const auto& [grade, id] : graded.upload->recipients) {
    if (id.empty()) continue;
    // A feedback file of the same name would be replaced, so the name is none that a person would choose.
    files.push_back({fmt::format("{}_{}_assignsubmission_file_memlings-feedback.html", one_word(grade->label()), id),
                     feedback_page(graded, *grade, Reader::student)});
  }
  return files;
}

}  // namespace memlings::classroom

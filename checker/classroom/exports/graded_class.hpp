// The files that an instructor gets. docs/instructors.md describes each.
#pragma once
#include "classroom/exports/gradebook.hpp"
#include "classroom/results/written_files.hpp"

namespace memlings::classroom {

/// All that is known once a class is graded.
struct GradedClass {
  const Grading& grading;
  const Intake& intake;
  const CheckPlan& plan;
  const ClassGrades& grades;
  WrittenFiles& files;
  std::optional<Upload> upload;
  std::size_t feedback_count = 0;  ///< Of the files in `feedback.zip`, once that is written.

  /// Nothing if the student has no answer that was checked.
  std::optional<Verdict> verdict_on(const Student& student, const std::string& exercise) const;
  /// Everyone who has a page: students, members, and groups with a label of their own.
  std::map<std::string, const StudentGrade*> grades_by_label() const;
};

/// Only an instructor sees hidden cases.
enum class Reader { student, instructor };

/// The folders with a file for each student or exercise.
const std::vector<std::string>& result_folders();
/// Relative to the results folder.
std::string page_name(const StudentGrade& grade, Reader reader);
/// A score's explanation, where there is room for one line.
std::string on_one_line(const std::string& explanation);

std::string grades_csv(const GradedClass& graded);
std::string intake_csv(const GradedClass& graded);
std::string results_json(const GradedClass& graded);
std::string junit_xml(const GradedClass& graded);
std::string class_page(const GradedClass& graded);
/// It quotes no file but the student's own, and names no other student.
std::string feedback_page(const GradedClass& graded, const StudentGrade& grade, Reader reader);
/// The student's page as plain text.
std::string feedback_text(const GradedClass& graded, const StudentGrade& grade);
/// Its start: the total, and each part's points with their reasons.
std::vector<std::string> feedback_lines(const StudentGrade& grade, const Assignment& assignment);

/// Writes them all, with the sources, and removes what an earlier run made for students who are gone.
void write_results(GradedClass& graded);

}  // namespace memlings::classroom

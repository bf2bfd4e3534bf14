#include "classroom/intake/submission.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "classroom/text_forms.hpp"
#include "compile/source_text.hpp"
#include "course/suggestion.hpp"

namespace memlings::classroom {
namespace {

using Outcome = FileNote::Outcome;

/// Why one candidate beats another, the weightiest first. `Candidate::merits` has a number for each.
constexpr std::array preferences{"belongs to a later attempt",  "could be read",
                                 "differs from the skeleton",   "was uploaded later",
                                 "is named like the exercise",  "has the higher copy number",
                                 "lies in the lesson's folder", "was changed later"};

struct Candidate {
  const SubmittedFile* file;
  std::array<std::int64_t, preferences.size()> merits;
};

bool lies_in(const SubmittedFile& file, const std::string& folder) {
  const std::vector<std::string>& path = file.entry.path;
  return std::find(path.begin() + static_cast<std::ptrdiff_t>(file.own_depth), path.end(), folder) != path.end();
}

/// A link that stands for a whole submission hides as much as an archive that cannot be read.
bool is_unread(const SubmittedFile& file) {
  const bool is_whole_submission = file.entry.path.size() == file.own_depth && !is_cuda_file(file.own_name);
  return file.entry.may_hide_answer || (file.entry.kind == FoundEntry::Kind::refused && is_whole_submission);
}

Candidate candidate_of(const SubmittedFile& file, const NameMatch& match, const Syllabus& syllabus) {
  const std::int64_t attempt = std::strtoll(squeezed(file.sender.handed_in).c_str(), nullptr, 10);
  // What was not read may be the real answer: it beats a skeleton, and yields to any other answer of its attempt.
  if (is_unread(file)) return {&file, {attempt, 1, 1, -1}};
  const auto merit = [](bool holds) { return std::int64_t{holds ? 1 : 0}; };
  const std::string& lesson = syllabus.assigned.at(match.exercise)->lesson;
  return {&file,
          {attempt, merit(!file.answer.empty()), merit(file.likeness != syllabus.skeletons.at(match.exercise)),
           static_cast<std::int64_t>(file.sender.upload), merit(match.is_plain), match.copy_number,
           merit(lies_in(file, lesson)), file.entry.modified}};
}

FileNote note_on_loser(const Candidate& loser, const Candidate& winner) {
  const std::string path = joined(loser.file->entry.path, "/");
  const std::string winners_path = joined(winner.file->entry.path, "/");
  if (is_unread(*winner.file)) return {path, Outcome::passed_over, winners_path + " was refused, and may replace it"};
  if (loser.file->answer == winner.file->answer)
    return {path, Outcome::passed_over, "it is the same as " + winners_path};
  const auto decisive = static_cast<std::size_t>(
      std::mismatch(loser.merits.begin(), loser.merits.end(), winner.merits.begin()).first - loser.merits.begin());
  return {path, Outcome::passed_over,
          fmt::format("{} was graded, as it {}", winners_path,
                      decisive < preferences.size() ? preferences.at(decisive) : "comes first")};
}

void choose(Student& student, const std::string& exercise, const std::vector<Candidate>& candidates,
            const Syllabus& syllabus) {
  const Candidate* winner = candidates.data();
  for (const Candidate& candidate : candidates) {
    if (candidate.merits > winner->merits) winner = &candidate;
  }
  const SubmittedFile& file = *winner->file;
  const std::string path = joined(file.entry.path, "/");
  student.answers[exercise] = {path, file.answer, file.entry.problem, file.likeness == syllabus.skeletons.at(exercise),
                               is_unread(file)};
  if (!file.answer.empty()) student.files.push_back({path, Outcome::graded, "as " + exercise});
  for (const Candidate& candidate : candidates) {
    if (&candidate == winner || candidate.file->answer.empty()) continue;
    student.files.push_back(note_on_loser(candidate, *winner));
    if (candidate.file->answer != file.answer) student.files.back().contents = candidate.file->answer;
  }
  if (file.sender.is_late) student.lateness = "marked late by Canvas";
}

}  // namespace

Syllabus::Syllabus(const Course& course, const Assignment& assignment) {
  for (const Exercise* exercise : course.exercises()) course_exercises.push_back(exercise->name);
  for (const Exercise& exercise : assignment.exercises) {
    assigned[exercise.name] = &exercise;
    skeletons[exercise.name] = likeness_of(decode_source(original_skeleton(exercise), exercise.name));
  }
}

void sort_submission(Student& student, const std::vector<SubmittedFile>& files, const Syllabus& syllabus) {
  std::map<std::string, std::vector<Candidate>> candidates;
  const bool is_a_clone = std::any_of(files.begin(), files.end(), [](auto& file) { return lies_in(file, "lessons"); });
  for (const SubmittedFile& file : files) {
    const bool has_contents = !file.answer.empty() || file.entry.kind == FoundEntry::Kind::refused;
    const auto match = has_contents ? match_exercise(file.own_name, syllabus.course_exercises) : std::nullopt;
    const bool is_assigned = match && syllabus.assigned.contains(match->exercise);
    if (is_assigned && is_a_clone && lies_in(file, "solutions") &&
        lies_in(file, syllabus.assigned.at(match->exercise)->lesson)) {
      student.files.push_back({joined(file.entry.path, "/"), Outcome::ignored, "it is the course's own solution"});
      continue;
    }
    if (is_assigned) {
      candidates[match->exercise].push_back(candidate_of(file, *match, syllabus));
    } else if (is_unread(file) && !is_cuda_file(file.own_name)) {
      for (const auto& [name, exercise] : syllabus.assigned) {
        candidates[name].push_back(candidate_of(file, {name}, syllabus));
      }
    }
    const std::optional<FileNote> note =
        file.answer.empty() || !is_assigned ? note_on_leftover(file, syllabus) : std::nullopt;
    if (note) student.files.emplace_back(*note).contents = file.entry.contents;
  }
  for (const auto& [exercise, rivals] : candidates) choose(student, exercise, rivals, syllabus);
}

std::optional<FileNote> note_on_leftover(const SubmittedFile& file, const Syllabus& syllabus) {
  const std::string path = joined(file.entry.path, "/");
  if (file.entry.kind == FoundEntry::Kind::folder) return std::nullopt;
  if (file.entry.kind == FoundEntry::Kind::clutter) return FileNote{path, Outcome::ignored, file.entry.problem};
  if (file.entry.kind == FoundEntry::Kind::refused) return FileNote{path, Outcome::refused, file.entry.problem};
  const std::string stem = file.own_name.substr(0, file.own_name.find('.'));
  const bool is_cuda = is_cuda_file(file.own_name);
  const auto match = match_exercise(is_cuda ? file.own_name : stem + ".cu", syllabus.course_exercises);
  const bool is_assigned = match && syllabus.assigned.contains(match->exercise);
  if (!is_cuda) {
    const bool is_plainly_other = !is_assigned || file.own_name.ends_with(".svg") || file.own_name.ends_with(".o");
    return FileNote{path, is_plainly_other ? Outcome::ignored : Outcome::unmatched, "it is not a .cu file"};
  }
  if (is_assigned) return FileNote{path, Outcome::unmatched, "nothing shows whose it is"};
  if (match) return FileNote{path, Outcome::ignored, fmt::format("`{}` is not in this assignment", match->exercise)};
  return FileNote{path, Outcome::unmatched,
                  "it is named after no exercise of this assignment" + did_you_mean(stem, syllabus.course_exercises)};
}

}  // namespace memlings::classroom

#include "classroom/intake/attempts.hpp"

#include <fmt/core.h>

#include <set>

#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

Student attempt_until(const std::string& time, Student student, const std::vector<SubmittedFile>& files,
                      const Syllabus& syllabus) {
  std::vector<SubmittedFile> so_far;
  std::vector<FileNote> later;
  for (const SubmittedFile& file : files) {
    if (file.sender.handed_in <= time) {
      so_far.push_back(file);
    } else if (!file.answer.empty() || file.entry.may_hide_answer) {
      later.push_back({joined(file.entry.path, "/"), FileNote::Outcome::passed_over,
                       fmt::format("the earlier attempt of {} counts", time)});
    }
  }
  sort_submission(student, so_far, syllabus);
  student.files.insert(student.files.end(), later.begin(), later.end());
  student.handed_in = time;
  return student;
}

}  // namespace

void sort_attempts(Student& student, const std::vector<SubmittedFile>& files, const Syllabus& syllabus) {
  std::set<std::string> times;
  std::set<std::string> unread_times;
  for (const SubmittedFile& file : files) {
    times.insert(file.sender.handed_in);
    unread_times.insert(file.sender.unread_time);
    student.upload = std::max(student.upload, std::pair(file.sender.upload, file.sender.file));
  }
  if (unread_times.size() > 1) {
    throw UsageError(
        fmt::format("{} has several attempts, and the time `{}` cannot be read; set your account to English, or to "
                    "dates such as 2026-03-01, and download again",
                    student.label, *unread_times.rbegin()));
  }
  if (times.size() == 1) {
    student.handed_in = *times.begin();
    return sort_submission(student, files, syllabus);
  }
  std::vector<Student> attempts;
  for (const std::string& time : times) {
    Student attempt = attempt_until(time, student, files, syllabus);
    if (!attempts.empty() && (attempts.back().answers.empty() || have_same_answers(attempts.back(), attempt))) {
      if (!attempts.back().answers.empty()) attempt.handed_in = attempts.back().handed_in;
      attempts.pop_back();
    }
    attempts.push_back(std::move(attempt));
  }
  student = std::move(attempts.back());
  attempts.pop_back();
  student.earlier_attempts = std::move(attempts);
}

}  // namespace memlings::classroom

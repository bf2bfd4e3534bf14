#include "classroom/scoring/kept_answer.hpp"

#include "course/tasks.hpp"
#include "judge/answer_sources.hpp"
#include "support/record.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

// No file of an answer has an absolute name.
constexpr char task_entry[] = "/task";
constexpr char doubt_entry[] = "/doubt";

}  // namespace

std::string kept_answer(const Exercise& exercise, FileTexts files, const std::optional<OwnTask>& own) {
  if (own && own->doubt.empty()) files[task_entry] = to_record(own->task);
  if (own && !own->doubt.empty()) files[doubt_entry] = own->doubt;
  return answer_of(exercise, files);
}

std::string kept_skeleton(const Exercise& exercise) {
  return decoded_answer(original_skeleton(exercise), exercise.name);
}

Verdict check_kept_answer(const Installation& installation, const Exercise& exercise, const std::string& answer,
                          CheckRequest request) {
  const FileTexts entries = unpacked(answer, answer_name(exercise));
  if (entries.contains(doubt_entry)) return {.reason = entries.at(doubt_entry)};
  Task task;
  if (entries.contains(task_entry) && !from_record(entries.at(task_entry), task)) {
    return {.reason = "the record of its task is damaged"};
  }
  request.file = answer_name(exercise);
  request.text = answer;
  return check_exercise(installation, with_task(exercise, task), request);
}

QuoteLine quote_from_answer(const std::string& answer, const std::string& lone_name) {
  return [files = unpacked(answer, lone_name)](const SourceLine& where) -> std::optional<std::string> {
    const auto file = files.find(where.file);
    if (file == files.end()) return std::nullopt;
    const std::vector<std::string_view> lines = lines_of(file->second);
    if (where.line < 1 || static_cast<std::size_t>(where.line) > lines.size()) return std::nullopt;
    return std::string(lines[static_cast<std::size_t>(where.line) - 1]);
  };
}

}  // namespace memlings::classroom

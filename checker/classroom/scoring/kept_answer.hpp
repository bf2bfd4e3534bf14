/// @file
/// The text that a results folder keeps of an answer: its files, and the student's own task if there is one. So two
/// answers with one text have one verdict.
#pragma once
#include <optional>

#include "classroom/tasks/own_tasks.hpp"
#include "course/answer_files.hpp"
#include "judge/judge.hpp"
#include "output/terminal/verdict_text.hpp"

namespace memlings::classroom {

std::string kept_answer(const Exercise& exercise, FileTexts files, const std::optional<OwnTask>& own);

/// The skeleton as it is written, decoded. It fails as each student's own does.
std::string kept_skeleton(const Exercise& exercise);

/// `request` needs no file and no text.
Verdict check_kept_answer(const Installation& installation, const Exercise& exercise, const std::string& answer,
                          CheckRequest request);

/// A lone file is called `lone_name`.
QuoteLine quote_from_answer(const std::string& answer, const std::string& lone_name);

}  // namespace memlings::classroom

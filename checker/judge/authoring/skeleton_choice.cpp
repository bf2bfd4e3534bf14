#include "judge/authoring/skeleton_choice.hpp"

#include <fmt/core.h>

#include "course/skeletons.hpp"
#include "judge/authoring/expected_verdicts.hpp"
#include "judge/judge.hpp"
#include "judge/parallel.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

enum class Outcome { kept_copy, present_file, refused, no_verdict };

struct Choice {
  Outcome outcome = Outcome::kept_copy;
  std::string remark;  ///< The cause of a refusal, or else a warning.
};

/// Git and editors change line ends unasked.
bool is_same_text(const std::string& one, const std::string& other) {
  const auto plain = [](const std::string&, const std::string& text) {
    std::string lines;
    for (const std::string_view line : lines_of(without_byte_order_mark(text))) lines.append(line).append("\n");
    return lines;
  };
  return with_each_file(one, plain) == with_each_file(other, plain);
}

class Chooser {
 public:
  Chooser(const Installation& installation, const Exercise& exercise, const SkeletonUse& use)
      : installation_(installation),
        exercise_(exercise),
        use_(use),
        kept_(original_skeleton(exercise)),
        present_(read_work(exercise, exercise.course_file).value_or(kept_)),
        file_(exercise.course_file.string()) {}

  Choice choose() const { return is_same_text(present_, kept_) ? for_one_version() : for_two_versions(); }

 private:
  Verdict check(const std::string& text) const {
    Exercise judged = exercise_;
    if (!use_.with_hidden_cases) judged.hidden_cases.clear();
    try {
      // Spelled as `check` spells it, which may have put the verdict in the cache.
      return check_exercise(
          installation_, judged,
          {.file = std::filesystem::proximate(file_), .supervision = {.cancelled = use_.cancelled}, .text = text});
    } catch (const UsageError& error) {
      if (use_.is_strict) throw;
      return {.reason = error.what()};
    }
  }

  Choice for_one_version() const {
    const bool is_the_solution = is_same_text(kept_, read_work(exercise_, exercise_.solution).value_or(""));
    if (!use_.is_strict && !exercise_.is_added && !is_the_solution && !is_attempt(exercise_, present_)) return {};
    const Verdict verdict = check(kept_);
    if (verdict.status == Status::no_verdict) return without_verdict(verdict);
    if (verdict.status != Status::passed) return {};
    return {Outcome::refused, fmt::format("{} {}, so it is no skeleton; put the mistake into it", file_, passes())};
  }

  Choice for_two_versions() const {
    const Verdict kept = check(kept_);
    const bool is_kept_unfit = kept.status == Status::passed || kept.status == Status::compile_error || is_draft(kept);
    // Whoever hands out a `--course` folder is its author. Other commands may be a student's, who works in it.
    const bool is_authors =
        is_proved(exercise_, present_) || (exercise_.is_added && (use_.is_strict || !is_attempt(exercise_, present_)));
    if (use_.is_strict || is_authors || is_kept_unfit) {
      const Verdict present = check(present_);
      if (present.status == Status::failed && (is_authors || is_kept_unfit)) return {Outcome::present_file};
      if (kept.status == Status::passed && present.status != Status::no_verdict) {
        return {Outcome::refused, fmt::format("{} {}, and its kept copy {}, so neither is a skeleton; put one into it",
                                              file_, fault_of(present), passes())};
      }
      if (present.status == Status::no_verdict && (use_.is_strict || kept.status == Status::passed)) {
        return {Outcome::no_verdict, without_verdict(present).remark};
      }
      if (use_.is_strict && !is_solved_in_place(present, kept)) return refusal_of_edit(present);
    }
    if (kept.status == Status::no_verdict) return without_verdict(kept);
    if (!use_.is_strict && !exercise_.is_added) return {};
    return {Outcome::kept_copy, fmt::format("{} is edited, so the skeleton is taken as it was before; if the edit is "
                                            "the new skeleton, run `memlings selfcheck {}`",
                                            file_, exercise_.name)};
  }

  /// Whether the kept copy fails otherwise than `variants.toml` says of the skeleton, as an almost working draft does.
  bool is_draft(const Verdict& kept) const {
    std::string expected;
    try {
      expected = load_expectations(exercise_).skeleton;
    } catch (const UsageError&) {
      return false;  // Students have no such file.
    }
    if (kept.status != Status::failed || expected.empty() || meets_expectation(kept, expected)) return false;
    return exercise_.is_added || meets_expectation(check(present_), expected);
  }

  /// Whether the file is an answer to a shipped exercise, and the kept copy is the only skeleton that it had.
  bool is_solved_in_place(const Verdict& present, const Verdict& kept) const {
    if (exercise_.is_added || present.status != Status::passed || kept.status == Status::compile_error) return false;
    const std::optional<std::string> committed = committed_version(exercise_);
    return !committed || is_same_text(*committed, kept_) || check(*committed).status == Status::passed;
  }

  Choice refusal_of_edit(const Verdict& present) const {
    if (present.status == Status::failed) {
      return {
          Outcome::refused,
          fmt::format("{0} is edited and still fails. If that is the new skeleton, run `memlings selfcheck {1}`; if "
                      "it is an attempt, run `memlings reset {1}`",
                      file_, exercise_.name)};
    }
    return {Outcome::refused,
            fmt::format("{} {}, and its kept copy may be out of date. Put the skeleton into it; `memlings reset {}` "
                        "brings back that copy",
                        file_, fault_of(present), exercise_.name)};
  }

  Choice without_verdict(const Verdict& verdict) const {
    return {use_.is_strict ? Outcome::no_verdict : Outcome::kept_copy,
            fmt::format("nothing shows that the skeleton of {} fails: {}", exercise_.name, verdict.reason)};
  }

  std::string passes() const {
    const bool leaves_cases_out = !use_.with_hidden_cases && !exercise_.hidden_cases.empty();
    return leaves_cases_out ? "passes all the cases that students get" : "passes its check";
  }

  std::string fault_of(const Verdict& verdict) const {
    return verdict.status == Status::passed ? passes() : "does not compile";
  }

  const Installation& installation_;
  const Exercise& exercise_;
  const SkeletonUse& use_;
  std::string kept_;
  std::string present_;
  std::string file_;
};

std::string remarks_of(const std::vector<Choice>& choices, Outcome outcome) {
  std::vector<std::string> remarks;
  for (const Choice& choice : choices) {
    if (choice.outcome == outcome) remarks.push_back(choice.remark);
  }
  return joined(remarks, "\n");
}

}  // namespace

void settle_skeletons(const Installation& installation, std::vector<Exercise>& exercises, const SkeletonUse& use) {
  std::vector<Choice> choices(exercises.size());
  for_each_index(exercises.size(), use.jobs.value_or(core_count()), [&](std::size_t index) {
    choices[index] = Chooser(installation, exercises[index], use).choose();
    if (use.cancelled != nullptr && *use.cancelled) throw ToolError("stopped; nothing was written");
  });
  if (const std::string causes = remarks_of(choices, Outcome::refused); !causes.empty()) throw UsageError(causes);
  if (const std::string causes = remarks_of(choices, Outcome::no_verdict); !causes.empty()) throw ToolError(causes);
  for (std::size_t index = 0; index < exercises.size(); ++index) {
    if (choices[index].outcome == Outcome::present_file) take_file_as_skeleton(exercises[index]);
    if (!choices[index].remark.empty()) use.on_warning(choices[index].remark);
  }
}

}  // namespace memlings

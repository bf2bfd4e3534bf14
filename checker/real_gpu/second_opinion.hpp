/// @file
/// What a real card says of code that the simulator has judged. Nothing goes to the card that did not end there.
#pragma once
#include "judge/judge.hpp"
#include "real_gpu/real_card.hpp"

namespace memlings {

struct CardUse {
  const Installation& installation;
  const RealCard& card;
  bool allows_managed_memory = true;
  const std::atomic<bool>* cancelled = nullptr;
};

struct Opinion {
  std::string absent_because;  ///< If set, the card has no opinion.
  bool was_sent = false;
  std::vector<std::string> lines;
  std::vector<Finding> wrong_results;  ///< And crashes.
  std::vector<Finding> sanitizer_findings;
  std::vector<std::string> sanitizer_tools;  ///< Those that did their work.
  bool has_right_results = false;            ///< For a program: it exited with status 0.
  std::optional<Timing> answer_time;
  std::optional<Timing> reference_time;
  std::optional<std::string> standard_output;
};

Opinion opinion_on_answer(const CardUse& use, const Exercise& exercise, const CheckRequest& request,
                          const Verdict& simulated);
Opinion opinion_on_program(const CardUse& use, const RunRequest& request, const Verdict& simulated);

/// Adds the card's findings and a section that says whether it agrees. The card can fail code, but never pass it.
void add_opinion(Verdict& verdict, const RealCard& card, const Opinion& opinion);

}  // namespace memlings

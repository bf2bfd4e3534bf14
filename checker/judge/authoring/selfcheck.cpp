#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "compile/source_text.hpp"
#include "judge/authoring/expected_verdicts.hpp"
#include "judge/authoring/mutants.hpp"
#include "judge/judge.hpp"
#include "judge/parallel.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

/// A claim and the check that proves it. One that needs no check has its `proof` complete, and no `expect`.
struct Claim {
  const Exercise* exercise = nullptr;
  Proof proof;
  std::string expect;
  CheckRequest check;
  int mutated_line = 0;
  std::string why_harmless;  ///< Of a mutant that is listed as harmless.
};

Claim standard_claim(const Exercise& exercise, const Expectations& expectations) {
  const std::vector<std::string> lacking = shortfalls(exercise, expectations);
  return {&exercise,
          {.exercise = exercise.name, .title = "standard", .holds = lacking.empty(), .message = joined(lacking, "; ")}};
}

Claim claim_about(const Exercise& exercise, std::uint64_t seed, Proof::Kind kind, const std::string& title,
                  const std::string& expect) {
  return {&exercise,
          {.exercise = exercise.name, .kind = kind, .title = title, .seed = seed},
          expect,
          {.file = exercise.solution, .seed = seed}};
}

void add_claims(const Exercise& exercise, const Expectations& expectations, std::uint64_t seed,
                std::vector<Claim>& claims) {
  if (!expectations.skeleton.empty()) {
    CheckRequest& check =
        claims.emplace_back(claim_about(exercise, seed, Proof::Kind::skeleton, "skeleton", expectations.skeleton))
            .check;
    check.file = exercise.file;
    check.text = original_skeleton(exercise);
  }
  const std::string solution = read_source(exercise.solution);
  for (const Variant& variant : expectations.variants) {
    Claim& claim = claims.emplace_back(claim_about(exercise, seed, Proof::Kind::variant, variant.name, variant.expect));
    try {
      claim.check.text = variant_text(solution, variant);
    } catch (const UsageError& mistake) {
      claim.proof.message = mistake.what();
      claim.expect.clear();
    }
  }
}

void add_mutants(const Exercise& exercise, const Expectations& expectations, std::uint64_t seed,
                 std::vector<Claim>& claims) {
  std::vector<HarmlessChange> unused = expectations.harmless;
  for (Mutant& mutant : mutants_of(read_source(exercise.solution))) {
    Claim& claim = claims.emplace_back(claim_about(exercise, seed, Proof::Kind::mutant, mutant.change, expect_pass));
    claim.check.text = std::move(mutant.text);
    claim.mutated_line = mutant.line;
    const auto is_this = [&](const HarmlessChange& it) { return it.change == mutant.change; };
    if (const auto listed = std::find_if(unused.begin(), unused.end(), is_this); listed != unused.end()) {
      claim.why_harmless = listed->why;
    }
    std::erase_if(unused, is_this);
  }
  for (const HarmlessChange& stale : unused) {
    if (stale.is_for_whole_lesson) continue;
    Claim& claim = claims.emplace_back(claim_about(exercise, seed, Proof::Kind::stale_entry, stale.change, ""));
    claim.proof.message = fmt::format("{}:{} lists it as harmless, but no such change is made", stale.declared_at.file,
                                      stale.declared_at.line);
  }
}

std::vector<Claim> claims_of(const SelfcheckRequest& request) {
  std::vector<Claim> claims;
  for (const Exercise& exercise : request.exercises) {
    const Expectations expectations = load_expectations(exercise);
    if (!request.tries_mutants) claims.push_back(standard_claim(exercise, expectations));
    for (const std::uint64_t seed : request.seeds) {
      claims.emplace_back(claim_about(exercise, seed, Proof::Kind::solution, "solution", expect_pass));
      (request.tries_mutants ? add_mutants : add_claims)(exercise, expectations, seed, claims);
    }
  }
  return claims;
}

/// Solutions go first and seeds go one after another, so that no job waits for what another is building.
std::vector<Claim*> in_working_order(std::vector<Claim>& claims) {
  std::vector<Claim*> order;
  order.reserve(claims.size());
  for (Claim& claim : claims) order.push_back(&claim);
  std::stable_sort(order.begin(), order.end(), [](const Claim* a, const Claim* b) {
    return std::pair(a->proof.seed, a->proof.kind != Proof::Kind::solution) <
           std::pair(b->proof.seed, b->proof.kind != Proof::Kind::solution);
  });
  return order;
}

void judge_mutant(Claim& claim) {
  Proof& proof = claim.proof;
  const Status status = proof.verdict.status;
  const bool is_listed = !claim.why_harmless.empty();
  proof.holds = status == Status::passed ? is_listed : status != Status::no_verdict;
  proof.message = fmt::format("line {}: {}", claim.mutated_line,
                              status != Status::passed ? "it gets " + outcome_text(proof.verdict)
                              : is_listed              ? "it passes, and is harmless: " + claim.why_harmless
                                                       : "it still passes");
}

void prove(const Installation& installation, Claim& claim) {
  if (claim.expect.empty()) return;
  Proof& proof = claim.proof;
  proof.verdict = check_exercise(installation, *claim.exercise, claim.check);
  if (proof.kind == Proof::Kind::mutant) return judge_mutant(claim);
  proof.holds = meets_expectation(proof.verdict, claim.expect);
  proof.message = fmt::format("expected {}, and got {}", claim.expect == expect_pass ? "a pass" : claim.expect,
                              outcome_text(proof.verdict));
}

}  // namespace

std::vector<Proof> selfcheck(const Installation& installation, const SelfcheckRequest& request) {
  std::vector<Claim> claims = claims_of(request);
  const std::vector<Claim*> order = in_working_order(claims);
  const auto is_cancelled = [&] { return request.cancelled != nullptr && *request.cancelled; };
  std::mutex reporting;
  std::size_t done = 0;
  for_each_index(order.size(), request.jobs, [&](std::size_t index) {
    Claim& claim = *order[index];
    claim.check.supervision.cancelled = request.cancelled;
    if (!is_cancelled()) prove(installation, claim);
    if (is_cancelled()) {
      claim.proof.holds = false;
      claim.proof.message = "not tried, as the selfcheck was stopped";
      return;
    }
    const std::lock_guard lock(reporting);
    if (request.on_proof) request.on_proof(claim.proof, ++done, order.size());
  });
  std::vector<Proof> proofs;
  proofs.reserve(claims.size());
  for (Claim& claim : claims) proofs.push_back(std::move(claim.proof));
  return proofs;
}

}  // namespace memlings

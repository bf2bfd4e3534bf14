#include "guest/protocol/error_texts.hpp"
#include "sim/rules/rule.hpp"

namespace memlings {
namespace {

/// Reports a call that the runtime refuses for a reason that no other rule covers.
class InvalidArgument final : public Rule {
 public:
  using Rule::Rule;

  void on_bad_argument(const BadArgument& bad) override {
    const bool is_refused = bad.status != cudaSuccess;
    const std::string outcome =
        is_refused ? fmt::format("fails with `{}`", error_text(bad.status).name) : "has an undefined result";
    log.add({.rule = "invalid-argument",
             .severity = is_refused ? Severity::error : Severity::warning,
             .place = bad.call.place,
             .message = fmt::format("{} {}: {}", call_text(bad.call), outcome, bad.problem),
             .help = bad.help});
  }
};

}  // namespace

std::unique_ptr<Rule> make_invalid_argument(const Context& context, FindingLog& log) {
  return std::make_unique<InvalidArgument>(context, log);
}

}  // namespace memlings

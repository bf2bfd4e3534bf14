// Meson writes `EACH_RULE` from its list of the rules.
#include "sim/rules/each_rule.hpp"
#include "sim/rules/rule.hpp"

namespace memlings {

#define DECLARE(name) RuleMaker make_##name;
EACH_RULE(DECLARE)

std::vector<std::unique_ptr<Rule>> make_rules(const Context& context, FindingLog& log) {
  std::vector<std::unique_ptr<Rule>> rules;
#define MAKE(name) rules.push_back(make_##name(context, log));
  EACH_RULE(MAKE)
  return rules;
}

}  // namespace memlings

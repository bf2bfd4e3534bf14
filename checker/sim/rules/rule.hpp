#pragma once
#include <memory>

#include "sim/device/context.hpp"
#include "sim/rules/exemptions.hpp"
#include "sim/rules/finding_log.hpp"
#include "sim/rules/phrases.hpp"

namespace memlings {

/// Watches the device's events and reports one kind of mistake. It changes nothing and prints nothing.
class Rule : public Observer {
 public:
  Rule(const Context& watched, FindingLog& findings) : context(watched), log(findings) {}

 protected:
  const Context& context;
  FindingLog& log;
};

using RuleMaker = std::unique_ptr<Rule>(const Context&, FindingLog&);

/// One of each rule.
std::vector<std::unique_ptr<Rule>> make_rules(const Context& context, FindingLog& log);

}  // namespace memlings

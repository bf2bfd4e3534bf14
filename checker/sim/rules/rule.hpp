#pragma once
#include <memory>

#include "sim/device/card.hpp"
#include "sim/rules/finding_log.hpp"
#include "sim/rules/phrases.hpp"

namespace memlings {

/// Watches the device's events and reports one kind of mistake. It changes nothing and prints nothing.
class Rule : public Observer {
 public:
  Rule(const Card& watched, FindingLog& findings) : card(watched), log(findings) {}

 protected:
  const Card& card;
  FindingLog& log;
};

using RuleMaker = std::unique_ptr<Rule>(const Card&, FindingLog&);

/// One of each rule.
std::vector<std::unique_ptr<Rule>> make_rules(const Card& card, FindingLog& log);

}  // namespace memlings

#pragma once
#include <map>
#include <string>
#include <vector>

#include "sim/device/operation.hpp"

namespace memlings {

/// Works out from finished operations how long the card was busy, and with how much at once.
class BusyTimes {
 public:
  void add(const Operation& operation);
  std::map<std::string, double> measures() const;

 private:
  struct Change {
    double time = 0;
    int step = 0;  ///< +1 where an operation starts, -1 where it ends.
    bool is_kernel = false;
    bool crosses_the_bus = false;
  };

  std::vector<Change> changes_;
};

}  // namespace memlings

#pragma once
#include <mutex>

#include "classroom/exports/graded_class.hpp"
#include "cli/console.hpp"
#include "support/stopwatch.hpp"

namespace memlings::classroom {

/// A bar with the time left; without a terminal, a line now and then. Any thread may use it.
class GradingProgress {
 public:
  void start(std::size_t total);
  void show(std::size_t done);
  void tell(const std::string& news);
  void finish() { status_.clear(); }

 private:
  std::mutex mutex_;
  StatusLine status_;
  Stopwatch stopwatch_;
  std::size_t total_ = 0;
  double last_line_seconds_ = 0;
};

void write_summary(Page& page, const GradedClass& graded);

}  // namespace memlings::classroom

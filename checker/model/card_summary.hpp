#pragma once
#include <optional>
#include <string>
#include <vector>

namespace memlings {

/// Seconds: a median, and the quartiles around it.
struct Timing {
  double median = 0;
  double low = 0;
  double high = 0;
};

/// A real card's second opinion, as programs read it.
struct CardSummary {
  enum class Status { passed, failed, no_verdict, skipped };

  std::string card;
  std::string driver_version;
  Status status = Status::skipped;
  std::string reason;          ///< Why the card has no opinion.
  std::optional<bool> agrees;  ///< With the simulator.
  std::vector<std::string> sanitizer_tools;
  std::optional<std::string> standard_output;
  std::optional<Timing> answer_time;
  std::optional<Timing> reference_time;
};

}  // namespace memlings

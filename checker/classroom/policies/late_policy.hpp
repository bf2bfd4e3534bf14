#pragma once
#include <filesystem>
#include <optional>
#include <string>

#include "classroom/policies/clock_time.hpp"
#include "course/toml_table.hpp"

namespace memlings::classroom {

/// Which of several attempts counts.
enum class AttemptChoice { last, last_on_time, best };

/// An assignment's `[late]` table. `docs/policies.md` describes it.
struct LatePolicy {
  double percent_a_day = 0;  ///< Of the points earned.
  double points_a_day = 0;
  std::optional<std::int64_t> most_days;  ///< Later work earns nothing.
  std::int64_t grace_seconds = 0;
  AttemptChoice attempt = AttemptChoice::last;
  std::filesystem::path times;  ///< A sheet, or empty.
  std::filesystem::path extensions;
  DateOrder date_order = DateOrder::unknown;
  std::optional<std::int64_t> utc_offset_seconds;  ///< Of the platform's clock, if `due` gives it.

  bool has_penalty() const { return percent_a_day > 0 || points_a_day > 0 || most_days.has_value(); }
  /// Each day begun since `due` counts, once the grace period is over.
  std::int64_t days_late(const std::string& due, const std::string& handed_in) const;
  /// What so many days cost of the `earned` points.
  double penalty(std::int64_t days, double earned) const;
  /// "2 days late, at 10% a day".
  std::string penalty_reason(std::int64_t days) const;
};

/// `folder` holds the assignment file.
LatePolicy read_late_policy(const TomlTable& table, const std::filesystem::path& folder);

}  // namespace memlings::classroom

#include "classroom/policies/late_policy.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/suggestion.hpp"
#include "support/text.hpp"
#include "support/wording.hpp"

namespace memlings::classroom {
namespace {

/// The place of the key's value in `choices`, which follow the order of `Choice`.
template <typename Choice>
Choice chosen(const TomlTable& table, const char* key, const std::vector<std::string>& choices, Choice fallback) {
  if (!table.has(key)) return fallback;
  const std::string typed = folded_name(trimmed(table.text(key)));
  for (std::size_t index = 0; index < choices.size(); ++index) {
    if (folded_name(choices[index]) == typed) return static_cast<Choice>(index);
  }
  table.refuse(key, fmt::format("`{}` must be one of \"{}\"", key, joined(choices, "\", \"")));
}

/// So many minutes or days are as good as endless, and their seconds still fit a number.
std::optional<std::int64_t> span_in(const TomlTable& table, const char* key) {
  const std::optional<std::uint64_t> count = table.whole_number(key);
  if (!count) return std::nullopt;
  return static_cast<std::int64_t>(std::min<std::uint64_t>(*count, INT32_MAX));
}

}  // namespace

std::int64_t LatePolicy::days_late(const std::string& due, const std::string& handed_in) const {
  const std::int64_t seconds = seconds_between(due, handed_in);
  return seconds <= grace_seconds ? 0 : (seconds + seconds_a_day - 1) / seconds_a_day;
}

double LatePolicy::penalty(std::int64_t days, double earned) const {
  if (most_days && days > *most_days) return earned;
  return std::min(earned, static_cast<double>(days) * (points_a_day + earned * percent_a_day / 100));
}

std::string LatePolicy::penalty_reason(std::int64_t days) const {
  const std::string late = counted(static_cast<std::uint64_t>(days), "day") + " late";
  if (most_days && days > *most_days) {
    return fmt::format("{}, and work earns nothing after {}", late,
                       *most_days == 0 ? "the due time" : counted(static_cast<std::uint64_t>(*most_days), "day"));
  }
  return points_a_day > 0 ? fmt::format("{}, at {:g} point{} a day", late, points_a_day, points_a_day == 1 ? "" : "s")
                          : fmt::format("{}, at {:g}% a day", late, percent_a_day);
}

LatePolicy read_late_policy(const TomlTable& table, const std::filesystem::path& folder) {
  table.allow_only(
      {"percent_a_day", "points_a_day", "most_days", "grace_minutes", "attempt", "times", "extensions", "date_order"});
  const auto sheet = [&](const char* key) { return table.has(key) ? folder / table.text(key) : ""; };
  LatePolicy policy{
      .percent_a_day = table.number("percent_a_day").value_or(0),
      .points_a_day = table.number("points_a_day").value_or(0),
      .most_days = span_in(table, "most_days"),
      .grace_seconds = span_in(table, "grace_minutes").value_or(0) * 60,
      .times = sheet("times"),
      .extensions = sheet("extensions"),
      .date_order = chosen(table, "date_order", {"unknown", "day-first", "month-first"}, DateOrder::unknown)};
  if (policy.percent_a_day > 100) table.refuse("percent_a_day", "`percent_a_day` must be from 0 to 100");
  if (policy.percent_a_day > 0 && policy.points_a_day > 0) {
    table.refuse("points_a_day", "give `percent_a_day` or `points_a_day`, not both");
  }
  // Under a penalty, the last attempt could cost a student what an earlier one had earned.
  policy.attempt = chosen(table, "attempt", {"last", "last-on-time", "best"},
                          policy.has_penalty() ? AttemptChoice::best : AttemptChoice::last);
  return policy;
}

}  // namespace memlings::classroom

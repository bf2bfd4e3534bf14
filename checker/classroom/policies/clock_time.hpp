// Times as the platform's clock shows them: "2026-03-01 23:59:59". Such texts sort as the times do, and a day ends at
// the same hour before and after a change to summer time.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace memlings::classroom {

constexpr std::int64_t seconds_a_day = std::int64_t{24} * 60 * 60;

/// Of a date such as 3/1/2026.
enum class DateOrder { unknown, day_first, month_first };

/// A deadline lasts to the end of its minute, and work counts as handed in at the start of its own.
enum class Moment { deadline, hand_in };

struct TypedTime {
  std::string time;  ///< A date alone stands for its last second.
  bool has_time_of_day = false;
  std::optional<std::int64_t> utc_offset_seconds;
};

/// Takes ISO 8601, English names of months, and what spreadsheets make of those. Nothing for any other text, and for a
/// date that depends on an `order` that is unknown.
std::optional<TypedTime> parse_time(std::string_view typed, Moment moment, DateOrder order = DateOrder::unknown);

std::int64_t seconds_between(const std::string& earlier, const std::string& later);
std::string later_by(const std::string& time, std::int64_t seconds);

}  // namespace memlings::classroom

#include "classroom/policies/clock_time.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <ctime>
#include <vector>

#include "support/text.hpp"

namespace memlings::classroom {
namespace {

using TimeForms = std::vector<const char*>;

constexpr int first_year = 1900;  // Of `std::tm`.

std::string clock_text(const std::tm& time) {
  return fmt::format("{}-{:02}-{:02} {:02}:{:02}:{:02}", time.tm_year + first_year, time.tm_mon + 1, time.tm_mday,
                     time.tm_hour, time.tm_min, time.tm_sec);
}

std::time_t clock_seconds(const std::string& text) {
  std::tm time{};
  ::strptime(text.c_str(), "%Y-%m-%d %H:%M:%S", &time);
  return ::timegm(&time);
}

/// `strptime` takes "26" for a year of four digits, and February 30 for a date.
bool is_real_date(std::tm time) {
  const int day = time.tm_mday;
  return time.tm_year >= 1970 - first_year && ::timegm(&time) != -1 && time.tm_mday == day;
}

/// Moves `text` past the first of `forms` that fits.
bool take_form(const char*& text, const TimeForms& forms, std::tm& time) {
  for (const char* form : forms) {
    std::tm trial = time;
    const char* const rest = ::strptime(text, form, &trial);
    if (rest == nullptr || !is_real_date(trial)) continue;
    time = trial;
    text = rest;
    return true;
  }
  return false;
}

std::optional<TypedTime> parse_in_order(const std::string& typed, Moment moment, bool is_day_first) {
  TimeForms dates{"%Y-%m-%d", "%Y/%m/%d",    "%d.%m.%Y",    "%d.%m.%y", "%b %d %Y",
                  "%d %b %Y", "%a %b %d %Y", "%a %d %b %Y", "%d-%b-%Y", "%d-%b-%y"};
  const TimeForms ordered =
      is_day_first ? TimeForms{"%d/%m/%Y", "%d/%m/%y", "%d-%m-%Y"} : TimeForms{"%m/%d/%Y", "%m/%d/%y", "%m-%d-%Y"};
  dates.insert(dates.end(), ordered.begin(), ordered.end());
  std::tm time{.tm_sec = 59, .tm_min = 59, .tm_hour = 23};
  const char* rest = typed.c_str();
  if (!take_form(rest, dates, time)) return std::nullopt;
  if (*rest == '\0') return TypedTime{clock_text(time)};

  if (!take_form(rest, {"T", " at ", "%n"}, time)) return std::nullopt;
  time.tm_sec = moment == Moment::deadline ? 59 : 0;
  if (!take_form(rest, {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M"}, time)) return std::nullopt;
  if (*rest == '.') rest += 1 + std::strspn(rest + 1, "0123456789");
  TypedTime parsed{clock_text(time), true};
  if (take_form(rest, {" %z", " UTC", " GMT"}, time)) parsed.utc_offset_seconds = time.tm_gmtoff;
  return *rest == '\0' ? std::optional(parsed) : std::nullopt;
}

}  // namespace

std::optional<TypedTime> parse_time(std::string_view typed, Moment moment, DateOrder order) {
  std::string text(trimmed(typed));
  std::replace(text.begin(), text.end(), ',', ' ');
  constexpr std::string_view narrow_space = "\u202F";  // Browsers and spreadsheets put it before "PM".
  if (const std::size_t at = text.find(narrow_space); at != not_found) text.replace(at, narrow_space.size(), " ");
  if (order != DateOrder::unknown) return parse_in_order(text, moment, order == DateOrder::day_first);
  const std::optional<TypedTime> day_first = parse_in_order(text, moment, true);
  const std::optional<TypedTime> month_first = parse_in_order(text, moment, false);
  if (day_first && month_first && day_first->time != month_first->time) return std::nullopt;
  return day_first ? day_first : month_first;
}

std::int64_t seconds_between(const std::string& earlier, const std::string& later) {
  return clock_seconds(later) - clock_seconds(earlier);
}

std::string later_by(const std::string& time, std::int64_t seconds) {
  const std::time_t moved = clock_seconds(time) + seconds;
  std::tm fields{};
  ::gmtime_r(&moved, &fields);
  return clock_text(fields);
}

}  // namespace memlings::classroom

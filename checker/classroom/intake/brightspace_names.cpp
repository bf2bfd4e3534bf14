#include "classroom/intake/brightspace_names.hpp"

#include <algorithm>

#include "classroom/intake/walk.hpp"
#include "classroom/policies/clock_time.hpp"
#include "classroom/text_forms.hpp"

namespace memlings::classroom {
namespace {

constexpr std::string_view field_separator = " - ";

std::vector<std::string> name_fields(const std::string& name) {
  std::vector<std::string> fields;
  for (std::size_t start = 0; start <= name.size();) {
    const std::size_t end = std::min(name.find(field_separator, start), name.size());
    fields.push_back(name.substr(start, end - start));
    start = end + field_separator.size();
  }
  return fields;
}

/// In any language it has a year, and more digits.
bool looks_like_time(const std::string& field) {
  constexpr std::ptrdiff_t least_digits = 8;
  return contains(field, "20") && contains(field, " ") && std::ranges::count_if(field, [](char byte) {
                                                            return is_digits({&byte, 1});
                                                          }) >= least_digits;
}

/// A file's name cannot hold the colon, so 9:05 has become 905 or 9_05.
std::optional<TypedTime> time_without_colon(std::string field) {
  const std::size_t last_digit = field.find_last_of("0123456789");
  if (field[last_digit - 2] == '_') field[last_digit - 2] = ':';
  if (field[last_digit - 2] != ':') field.insert(last_digit - 1, ":");
  return parse_time(field, Moment::hand_in);
}

}  // namespace

std::optional<Sender> brightspace_sender(const std::string& top_name) {
  const std::vector<std::string> fields = name_fields(top_name);
  const std::vector<std::string> ids = split(fields.front(), '-');
  if (fields.size() < 3 || ids.size() != 2 || !std::ranges::all_of(ids, is_digits)) return std::nullopt;
  const auto time = std::find_if(fields.begin() + 2, fields.end(), looks_like_time);
  if (time == fields.end() || !looks_like_time(without_archive_ending(*time))) return std::nullopt;
  const std::optional<TypedTime> parsed = time_without_colon(without_archive_ending(*time));
  return Sender{.name = joined({fields.begin() + 1, time}, field_separator),
                .id = ids.front(),
                .file = joined({time + 1, fields.end()}, field_separator),
                .handed_in = parsed ? parsed->time : "",
                .unread_time = parsed ? "" : *time};
}

}  // namespace memlings::classroom

#include "output/json/json_value.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstdlib>

namespace memlings {

std::string compact_json(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string json_document(const Json& value) {
  return value.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json json_number(double number) {
  const double shortened = std::strtod(fmt::format("{:.12g}", number).c_str(), nullptr);
  const bool is_whole = shortened == std::trunc(shortened) && std::abs(shortened) < 1e12;
  return is_whole ? Json(static_cast<std::int64_t>(shortened)) : Json(shortened);
}

Json object_with_room(std::size_t member_count) {
  Json object = Json::object();
  object.get_ref<Json::object_t&>().reserve(member_count);
  return object;
}

}  // namespace memlings

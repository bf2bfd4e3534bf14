/// @file
/// Joins JSON values as text: the JSON library is slow to compile, and a recording is too large for its trees.
#pragma once
#include <fmt/format.h>

#include <string>
#include <type_traits>

#include "model/source_map.hpp"
#include "output/json/json.hpp"

namespace memlings {

/// A value that is JSON already.
struct RawJson {
  std::string text;
};

template <typename Value>
std::string json_of(const Value& value) {
  if constexpr (std::is_same_v<Value, RawJson>) {
    return value.text;
  } else if constexpr (requires { value.has_value(); }) {
    return value ? json_of(*value) : "null";
  } else if constexpr (std::is_same_v<Value, Place>) {
    return std::to_string(static_cast<std::uint32_t>(value));
  } else if constexpr (std::is_floating_point_v<Value>) {
    return fmt::format("{:.12g}", value);
  } else if constexpr (std::is_same_v<Value, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_integral_v<Value>) {
    return std::to_string(value);
  } else {
    return json_string(std::string(value));
  }
}

class JsonList {
 public:
  template <typename Value>
  JsonList& add(const Value& value) {
    text_.append(text_.empty() ? "" : ",").append(json_of(value));
    return *this;
  }
  RawJson done() const { return {'[' + text_ + ']'}; }

 private:
  std::string text_;
};

class JsonObject {
 public:
  /// `key` needs no escaping.
  template <typename Value>
  JsonObject& add(std::string_view key, const Value& value) {
    text_.append(text_.empty() ? "\"" : ",\"").append(key).append("\":").append(json_of(value));
    return *this;
  }
  RawJson done() const { return {'{' + text_ + '}'}; }

 private:
  std::string text_;
};

template <typename Values>
RawJson json_list(const Values& values) {
  JsonList list;
  for (const auto& value : values) list.add(value);
  return list.done();
}

}  // namespace memlings

// Turns values into bytes, and back, with cereal's binary archive. A struct takes part through an overload of
// `serialize`. A record has no names or versions in it, so a struct that users' files hold must keep its fields.
#pragma once
#include <algorithm>
#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <string_view>

// cereal allocates as much as a length claims before it reads. With these two, memory grows as the bytes arrive.
namespace cereal {

inline void load(BinaryInputArchive& record, std::string& text) {
  constexpr size_type most_bytes_on_trust = size_type{16} << 20U;
  size_type length = 0;
  record(make_size_tag(length));
  for (text.clear(); text.size() < length;) {
    const size_type start = text.size();
    text.resize(start + std::min(length - start, most_bytes_on_trust));
    record(binary_data(&text[start], text.size() - start));
  }
}

template <typename Item>
void load(BinaryInputArchive& record, std::vector<Item>& items) {
  size_type length = 0;
  record(make_size_tag(length));
  for (items.clear(); items.size() < length;) record(items.emplace_back());
}

}  // namespace cereal

namespace memlings {

/// Different values give different bytes, so the result can be a key of the cache.
template <typename... Values>
std::string to_record(const Values&... values) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(values...);
  return std::move(bytes).str();
}

/// Whether `bytes` was a record of such values, and no more.
template <typename... Values>
bool from_record(std::string_view bytes, Values&... values) {
  std::istringstream rest{std::string(bytes)};
  try {
    cereal::BinaryInputArchive{rest}(values...);
  } catch (const cereal::Exception&) {
    return false;
  }
  return rest.peek() == std::istringstream::traits_type::eof();
}

}  // namespace memlings

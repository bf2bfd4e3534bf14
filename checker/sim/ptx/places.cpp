#include "sim/ptx/places.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace memlings::ptx {
namespace {

bool is_tile_header(std::string_view file) {
  constexpr std::string_view headers[] = {"/cooperative_groups.h", "/cooperative_groups/details/sync.h",
                                          "/cooperative_groups/details/reduce.h", "/cooperative_groups/details/scan.h",
                                          "/cooperative_groups/details/invoke.h"};
  return std::ranges::any_of(headers, [&](std::string_view header) { return file.ends_with(header); });
}

bool is_algorithm_header(std::string_view file) {
  const bool is_of_groups = contains(file, "/cooperative_groups/");
  return contains(file, "/cub/") || contains(file, "/thrust/") ||
         (is_of_groups && (file.ends_with("reduce.h") || file.ends_with("scan.h")));
}

}  // namespace

std::vector<Attribution> attribute(std::span<const syntax::Location> locations, const std::map<u32, std::string>& files,
                                   SourceMap& sources) {
  std::map<std::pair<u32, u32>, Attribution> lines;
  const auto at_face_value = [&](const syntax::Position& position) {
    const auto [line, is_new] = lines.try_emplace({position.file, position.line});
    if (const auto file = files.find(position.file); is_new && file != files.end() && position.line != 0) {
      line->second = {sources.intern({file->second, static_cast<int>(position.line)}), sources.is_users(file->second),
                      false, is_tile_header(file->second)};
      line->second.is_algorithm_code = !line->second.is_users && is_algorithm_header(file->second);
    }
    Attribution found = line->second;
    found.place = found.place.at_column(position.column);
    return found;
  };

  const auto makes_narrow_atomics = [&](const syntax::Position& position) {
    const auto file = files.find(position.file);
    return file != files.end() && file->second.ends_with("/cuda_ptx_derived.h");
  };

  // `inlined_at` names one level only. The latest `.loc` of that position leads on to the next.
  std::map<syntax::Position, Attribution> latest;
  std::vector<Attribution> result(1);
  for (const syntax::Location& location : locations) {
    Attribution here = at_face_value(location.position);
    if (!here.is_users && location.is_inlined) {
      const auto known = latest.find(location.inlined_at);
      const Attribution caller = known != latest.end() ? known->second : at_face_value(location.inlined_at);
      const auto file = files.find(location.position.file);
      const bool is_users_line_zero = file != files.end() && sources.is_users(file->second);
      const bool is_tile_code = !is_users_line_zero && (here.is_tile_code || caller.is_tile_code);
      const bool is_algorithm_code = !is_users_line_zero && (here.is_algorithm_code || caller.is_algorithm_code);
      if (caller.is_users && !is_users_line_zero) here = caller;
      here.is_algorithm_code = is_algorithm_code;
      here.is_tile_code = is_tile_code;
    }
    if (here.place == Place::unknown) {
      const Attribution& last = result.back();
      here = {last.place.at_column(0), last.is_users, true, here.is_tile_code,
              here.is_algorithm_code || last.is_algorithm_code};
    }
    here.is_narrow_atomic_code =
        makes_narrow_atomics(location.position) || (location.is_inlined && makes_narrow_atomics(location.inlined_at));
    if (location.position == locations.front().position) here.is_guess = true;
    latest[location.position] = here;
    result.push_back(here);
  }
  return result;
}

}  // namespace memlings::ptx

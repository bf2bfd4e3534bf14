#include "course/own_sources.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings {

namespace fs = std::filesystem;

void require_sources(const fs::path& home) {
  if (fs::exists(home / "checker/course/templates")) return;
  throw ToolError(fmt::format("{} lacks the sources of memlings; set MEMLINGS_HOME to a checkout", home.string()));
}

std::string filled_template(const fs::path& home, const std::string& name,
                            const std::map<std::string, std::string>& values) {
  require_sources(home);
  const std::string pattern = read_file(home / "checker" / name);
  std::string text;
  // One pass, so that a value which looks like a key stays as it is.
  for (std::string_view rest = pattern; !rest.empty();) {
    const auto value = std::find_if(values.begin(), values.end(), [&](const auto& entry) {
      return rest.front() == '@' && rest.starts_with('@' + entry.first + '@');
    });
    text += value == values.end() ? rest.substr(0, 1) : std::string_view(value->second);
    rest.remove_prefix(value == values.end() ? 1 : value->first.size() + 2);
  }
  return text;
}

}  // namespace memlings

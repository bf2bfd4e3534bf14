#include "course/error_page.hpp"

#include <fmt/core.h>

#include <vector>

#include "course/suggestion.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

struct Entry {
  std::string name;
  std::string markdown;
};

/// A common error has a section, and a rare one a row of a table.
std::vector<Entry> entries_in(std::string_view page) {
  std::vector<Entry> entries;
  std::string table_head;
  bool is_in_section = false;
  for (const std::string_view view : lines_of(page)) {
    const std::string line = std::string(view) + '\n';
    if (line.starts_with("## ")) {
      table_head.clear();
      is_in_section = line.starts_with("## cudaError");
      if (is_in_section) entries.push_back({std::string(view.substr(3)), ""});
    }
    if (is_in_section) {
      entries.back().markdown += line;
    } else if (line.starts_with("| `cudaError")) {
      entries.push_back({split(line, '`').at(1), table_head + line});
    } else if (line.starts_with('|')) {
      table_head += line;
    }
  }
  return entries;
}

}  // namespace

std::optional<std::string> read_cuda_error(const std::filesystem::path& home, std::string_view typed) {
  const std::string wanted = folded_name(typed);
  const bool is_number = !wanted.empty() && wanted.find_first_not_of("0123456789") == not_found;
  if (!is_number && !wanted.starts_with("cudaerror")) return std::nullopt;
  std::vector<std::string> names;
  for (const Entry& entry : entries_in(read_file(home / "docs" / "errors.md"))) {
    const bool has_number = contains(entry.markdown, fmt::format("umber {}, ", wanted));
    if (is_number ? has_number : folded_name(entry.name) == wanted) return entry.markdown;
    names.push_back(entry.name);
  }
  throw UsageError(fmt::format("there is no advice on the CUDA error `{}`{}", typed, did_you_mean(typed, names)));
}

}  // namespace memlings

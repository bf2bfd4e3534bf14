#include "output/terminal/difference.hpp"

#include <fmt/core.h>

#include "support/capture.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

/// One character for each line of the listing: `-`, `+`, or `=` for a line that both texts have.
/// GNU diff is a program; libgit2, the library for it, would load a network stack at every start of ours.
std::string edit_marks(std::string_view before, std::string_view after) {
  const ScratchDir scratch;
  write_file_atomically(scratch.path() / "before", before);
  write_file_atomically(scratch.path() / "after", after);
  const Capture diff =
      capture({.arguments = {"diff", "--text", "--ignore-all-space", "--unchanged-line-format==", "--old-line-format=-",
                             "--new-line-format=+", "before", "after"},
               .working_dir = scratch.path()},
              {.output_bytes = before.size() + after.size() + limit::tool_output_bytes});
  constexpr int files_differ = 1;
  if (diff.ending != Capture::Ending::finished || diff.status.code > files_differ) {
    throw ToolError(fmt::format("`diff` failed; is it that of GNU diffutils? It said: {}", trimmed(diff.output)));
  }
  return diff.output;
}

}  // namespace

bool write_difference(Page& page, std::string_view before, std::string_view after) {
  const std::vector<std::string_view> old_lines = lines_of(before);
  const std::vector<std::string_view> new_lines = lines_of(after);
  const auto write = [&](const char* mark, std::string_view line, Ink ink) {
    page.verbatim({mark, ink}, {std::string(line), ink}, {"      "});
  };
  const std::string marks = edit_marks(before, after);
  std::size_t old_line = 0;
  std::size_t new_line = 0;
  for (const char mark : marks) {
    if (mark == '-') write("- ", old_lines.at(old_line), Ink::red);
    if (mark == '+') write("+ ", new_lines.at(new_line), Ink::green);
    if (mark == '=') write("  ", new_lines.at(new_line), Ink::plain);
    if (mark != '+') ++old_line;
    if (mark != '-') ++new_line;
  }
  return marks.find_first_not_of('=') != not_found;
}

}  // namespace memlings

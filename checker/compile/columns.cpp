#include "compile/columns.hpp"

#include <algorithm>
#include <map>

#include "compile/text_scan.hpp"

namespace memlings {
namespace {

constexpr std::string_view blanks = " \t";

std::string_view line_of(std::string_view text, int number) {
  const auto lines = lines_of(text);
  return number >= 1 && static_cast<std::size_t>(number) <= lines.size() ? lines[number - 1] : std::string_view();
}

/// A `.cpp` or `.c` file that no other includes never meets nvcc.
bool is_only_the_host_compilers(const SourceCopy& copy, const Snapshot& sources) {
  const auto includes_it = [&](const SourceCopy& other) { return contains(other.text, copy.name); };
  return !copy.name.ends_with(".cu") && std::none_of(sources.begin(), sources.end(), includes_it);
}

/// Preprocessing keeps the indentation. nvcc gives all statements of a line the column of the first.
bool starts_the_only_statement(std::string_view code, int column) {
  if (code.find_first_not_of(blanks) != static_cast<std::size_t>(column) - 1) return false;
  const std::size_t last = code.find_last_not_of("; \t\r}");
  int depth = 0;
  for (std::size_t at = 0; last != not_found && at < last; ++at) {
    depth += code[at] == '(' ? 1 : code[at] == ')' ? -1 : 0;
    if (code[at] == ';' && depth <= 0) return false;
  }
  return true;
}

}  // namespace

void drop_shifted_columns(std::vector<Finding>& findings, const Snapshot& sources) {
  std::map<const SourceCopy*, std::string> code;
  const auto check = [&](const SourceLine& where, int& column) {
    const SourceCopy* const copy = column != 0 ? find_copy(sources, where.file) : nullptr;
    if (copy == nullptr) {
      column = 0;
    } else if (!is_only_the_host_compilers(*copy, sources)) {
      if (!code.contains(copy)) code[copy] = code_only(copy->text);
      if (!starts_the_only_statement(line_of(code[copy], where.line), column)) column = 0;
    }
  };
  for (Finding& finding : findings) {
    check(finding.where, finding.column);
    for (Note& note : finding.notes) check(note.where, note.column);
  }
}

int column_of_caret(std::string_view quoted, std::string_view caret_line, const SourceLine& where,
                    const Snapshot& sources) {
  const SourceCopy* const copy = find_copy(sources, where.file);
  const std::size_t caret = caret_line.find('^');
  const std::size_t start = quoted.find_first_not_of(blanks);
  if (copy == nullptr || caret >= quoted.size() || start > caret) return 0;
  const std::string_view through_caret = quoted.substr(start, caret - start + 1);
  // The caret is placed by characters, and a column counts bytes.
  if (std::any_of(through_caret.begin(), through_caret.end(), [](char byte) { return (byte & 0x80) != 0; })) return 0;
  const std::string_view written = line_of(copy->text, where.line);
  const std::size_t indentation = written.find_first_not_of(blanks);
  if (indentation == not_found || !written.substr(indentation).starts_with(through_caret)) return 0;
  return static_cast<int>(indentation + through_caret.size());
}

}  // namespace memlings

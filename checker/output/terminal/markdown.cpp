#include "output/terminal/markdown.hpp"

#include <algorithm>
#include <utility>

#include "output/terminal/unicode.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

enum class Kind { gap, heading, paragraph, item, code, table_row };

struct Block {
  Kind kind;
  std::string text;
  std::string marker;  ///< Of a list item, with its indentation.
};

std::string without_comments(std::string_view line, bool& is_in_comment) {
  std::string kept;
  for (bool is_code = false; !line.empty();) {
    const std::string_view bracket = is_in_comment ? "-->" : "<!--";
    if (!is_code && line.starts_with(bracket)) {
      is_in_comment = !is_in_comment;
      line.remove_prefix(bracket.size());
      continue;
    }
    if (!is_in_comment) kept += line.front();
    if (!is_in_comment && line.front() == '`') is_code = !is_code;
    line.remove_prefix(1);
  }
  return kept;
}

/// The length of "- " or "12. " at the start of `text`, or 0.
std::size_t marker_size(std::string_view text) {
  if (text.starts_with("- ") || text.starts_with("* ")) return 2;
  const std::size_t digits = text.find_first_not_of("0123456789");
  return digits > 0 && digits <= 2 && text.substr(digits).starts_with(". ") ? digits + 2 : 0;
}

Block block_of(std::string_view line, bool follows_prose) {
  const std::string_view text = trimmed(line);
  if (text.empty()) return {Kind::gap};
  const std::size_t indent = line.find_first_not_of(" \t");
  if (indent >= 4 && !follows_prose) return {Kind::code, std::string(line.substr(4))};
  if (text.starts_with('#')) {
    return {Kind::heading, std::string(trimmed(text.substr(std::min(text.find(' '), text.size()))))};
  }
  if (text.starts_with('|')) return {Kind::table_row, std::string(text)};
  if (const std::size_t size = marker_size(text)) {
    return {Kind::item, std::string(text.substr(size)), std::string(line.substr(0, indent + size))};
  }
  return {Kind::paragraph, std::string(text.starts_with("> ") ? text.substr(2) : text)};
}

std::vector<Block> blocks_of(std::string_view markdown) {
  std::vector<Block> blocks{{Kind::gap}};
  bool is_fenced = false;
  bool is_in_comment = false;
  for (const std::string_view line : lines_of(markdown)) {
    if (!is_in_comment && trimmed(line).starts_with("```")) {
      is_fenced = !is_fenced;
      blocks.push_back({Kind::gap});
    } else if (is_fenced) {
      blocks.push_back({Kind::code, std::string(line)});
    } else {
      const bool follows_prose = blocks.back().kind == Kind::paragraph || blocks.back().kind == Kind::item;
      Block block = block_of(without_comments(line, is_in_comment), follows_prose);
      if (block.kind == Kind::paragraph && follows_prose) {
        blocks.back().text += " " + block.text;
      } else {
        blocks.push_back(std::move(block));
      }
    }
  }
  return blocks;
}

/// Links become their text, pictures their description and file, and `**` bold.
Spans inline_spans(std::string_view text) {
  Spans spans{{}};
  for (bool is_code = false; !text.empty();) {
    const bool is_picture = text.starts_with("![");
    const std::size_t middle = !is_code && (is_picture || text.front() == '[') ? text.find(']') : not_found;
    const std::size_t end =
        middle != not_found && text.substr(middle).starts_with("](") ? text.find(')', middle) : not_found;
    if (end != not_found) {
      const std::size_t begin = is_picture ? 2 : 1;
      const std::string label(text.substr(begin, middle - begin));
      const std::string target(text.substr(middle + 2, end - middle - 2));
      spans.back().text += is_picture ? "[picture " + target + ": " + label + "]" : label;
      if (target.starts_with("http") || target.ends_with("/README.md")) {
        spans.back().text += " (" + target.substr(target.find_first_not_of("./")) + ")";
      }
      text.remove_prefix(end + 1);
    } else if (!is_code && text.starts_with("**")) {
      spans.push_back({"", spans.back().ink == Ink::bold ? Ink::plain : Ink::bold});
      text.remove_prefix(2);
    } else {
      if (text.front() == '`') is_code = !is_code;
      spans.back().text += text.front();
      text.remove_prefix(1);
    }
  }
  return spans;
}

std::string plain_text(std::string_view text) {
  std::string plain;
  for (const Span& span : inline_spans(text)) plain += span.text;
  return plain;
}

using Row = std::vector<std::string>;

Row row_of(std::string_view line) {
  Row cells(1);
  for (line.remove_prefix(1); !line.empty(); line.remove_prefix(1)) {
    if (line.front() == '|') {
      cells.emplace_back();
      continue;
    }
    if (line.starts_with("\\|")) line.remove_prefix(1);
    cells.back() += line.front();
  }
  if (cells.back().empty()) cells.pop_back();  // The closing bar.
  for (std::string& cell : cells) cell = plain_text(trimmed(cell));
  return cells;
}

/// In columns if they fit, else as one labelled list a row.
void write_table(Page& page, std::vector<Row> rows) {
  std::vector<int> widths(rows.front().size());
  for (Row& row : rows) {
    row.resize(widths.size());
    for (std::size_t cell = 0; cell < row.size(); ++cell)
      widths[cell] = std::max(widths[cell], columns_of(row[cell]) + 2);
  }
  int total_width = 0;
  for (const int width : widths) total_width += width;
  const bool fits = page.style().width == 0 || total_width <= page.style().width;
  for (const Row& row : rows) {
    const bool is_heading = &row == &rows.front();
    std::string line = "  ";
    for (std::size_t cell = 0; cell < row.size(); ++cell) {
      line += row[cell] + std::string(widths[cell] - columns_of(row[cell]), ' ');
      if (fits || is_heading) continue;
      if (cell == 0) page.gap().prose({{row[cell], Ink::bold}});
      if (cell > 0) page.prose({{"  " + rows.front()[cell] + ": ", Ink::faint}, {row[cell]}}, 4);
    }
    if (fits) page.prose({{line, is_heading ? Ink::bold : Ink::plain}});
  }
}

}  // namespace

void write_markdown(Page& page, std::string_view markdown) {
  std::vector<Row> table;
  bool is_gap_due = false;
  for (const Block& block : blocks_of(std::string(markdown) + "\n\n")) {
    if (block.kind != Kind::table_row && !table.empty()) write_table(page, std::exchange(table, {}));
    if (std::exchange(is_gap_due, block.kind == Kind::gap) && block.kind != Kind::gap) page.gap();
    if (block.kind == Kind::heading) page.gap().prose({{plain_text(block.text), Ink::yellow}});
    if (block.kind == Kind::code)
      page.verbatim({block.text.empty() ? "" : "    "}, {block.text, Ink::cyan}, {"        "});
    if (block.kind == Kind::table_row && block.text.find_first_not_of("|-: ") != not_found)
      table.push_back(row_of(block.text));
    if (block.kind == Kind::paragraph || block.kind == Kind::item) {
      Spans spans = inline_spans(block.text);
      spans.insert(spans.begin(), {block.marker});
      page.prose(spans, static_cast<int>(block.marker.size()));
    }
  }
}

std::string title_of(std::string_view markdown) {
  for (const Block& block : blocks_of(markdown)) {
    if (block.kind == Kind::heading) return plain_text(block.text);
  }
  return {};
}

}  // namespace memlings

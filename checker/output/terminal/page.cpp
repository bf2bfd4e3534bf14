#include "output/terminal/page.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "output/terminal/unicode.hpp"

namespace memlings {
namespace {

constexpr int tab_columns = 4;
constexpr std::array ink_codes{"",           "\033[1m",    "\033[2m",  "\033[1;31m",
                               "\033[1;33m", "\033[1;32m", "\033[36m", "\033[7m"};
constexpr const char* end_of_ink = "\033[0m";

struct Cell {
  Glyph glyph;
  Ink ink = Ink::plain;
  bool is_code = false;

  bool is_space() const { return glyph.bytes == " "; }
  bool is_newline() const { return glyph.bytes == "\n"; }
};
using Cells = std::vector<Cell>;

enum class Manner { prose, verbatim };

Cells cells_of(const Spans& spans, Manner manner) {
  Cells cells;
  for (const Span& span : spans) {
    bool is_code = false;
    for (std::string_view rest = span.text; !rest.empty();) {
      const bool is_backtick = manner == Manner::prose && rest.front() == '`';
      const Ink ink = span.ink == Ink::plain && (is_code || is_backtick) ? Ink::cyan : span.ink;
      if (is_backtick) is_code = !is_code;
      if (rest.front() == '\t') {
        cells.insert(cells.end(), tab_columns - cells.size() % tab_columns, Cell{{" "}, ink});
        rest.remove_prefix(1);
      } else if (rest.front() == '\n' && manner == Manner::prose) {
        cells.push_back({{"\n", 0}});
        rest.remove_prefix(1);
      } else {
        cells.push_back({take_glyph(rest), ink, is_code});
      }
    }
  }
  return cells;
}

std::string painted(const Cells& cells, std::size_t begin, std::size_t end, bool has_color) {
  std::string line;
  Ink ink = Ink::plain;
  for (std::size_t index = begin; index < end; ++index) {
    if (has_color && cells[index].ink != ink) {
      if (ink != Ink::plain) line += end_of_ink;
      ink = cells[index].ink;
      line += ink_codes.at(static_cast<std::size_t>(ink));
    }
    line += cells[index].glyph.bytes;
  }
  return ink == Ink::plain ? line : line + end_of_ink;
}

/// The end of what fits on a line that starts at `begin`. At least one cell does.
std::size_t end_of_line(const Cells& cells, std::size_t begin, int room) {
  std::size_t end = begin;
  for (; end < cells.size() && !cells[end].is_newline(); ++end) {
    room -= cells[end].glyph.columns;
    if (room < 0 && end > begin) break;
  }
  return end;
}

/// A short command in backticks stays whole, so that it can be copied. Chinese may be broken before any character.
std::size_t last_break(const Cells& cells, std::size_t begin, std::size_t end) {
  while (begin < end && cells[begin].is_space()) ++begin;
  for (std::size_t index = end; index > begin; --index) {
    const bool is_kept_whole = cells[index].is_code && index > begin + (end - begin) / 2;
    if ((cells[index].is_space() && !is_kept_whole) || cells[index].glyph.columns == 2) return index;
  }
  return end;
}

int room_after(const TextStyle& style, int margin) {
  return style.width == 0 ? std::numeric_limits<int>::max() : style.width - margin;
}

}  // namespace

Page& Page::prose(const Spans& spans, int hanging_indent) {
  const Cells cells = cells_of(spans, Manner::prose);
  if (style_.width != 0) hanging_indent = std::min(hanging_indent, style_.width / 2);
  for (std::size_t begin = 0; begin < cells.size();) {
    const int indent = begin == 0 ? 0 : hanging_indent;
    std::size_t end = end_of_line(cells, begin, room_after(style_, indent));
    if (end < cells.size() && !cells[end].is_newline()) end = last_break(cells, begin, end);
    std::size_t next = end;
    while (next < cells.size() && cells[next].is_space()) ++next;
    if (next < cells.size() && cells[next].is_newline()) ++next;
    while (end > begin && cells[end - 1].is_space()) --end;
    lines_.push_back(std::string(end > begin ? indent : 0, ' ') + painted(cells, begin, end, style_.has_color));
    begin = next;
  }
  return *this;
}

Page& Page::verbatim(const Span& margin, const Span& text, const Span& continuation) {
  const Cells cells = cells_of({text}, Manner::verbatim);
  std::size_t begin = 0;
  do {
    const Span& lead = begin == 0 ? margin : continuation;
    const Cells lead_cells = cells_of({lead}, Manner::verbatim);
    std::size_t end = end_of_line(cells, begin, room_after(style_, columns_of(lead.text)));
    if (end < cells.size()) end = last_break(cells, begin + (end - begin) / 2, end);
    lines_.push_back(painted(lead_cells, 0, lead_cells.size(), style_.has_color) +
                     painted(cells, begin, end, style_.has_color));
    begin = end;
  } while (begin < cells.size());
  return *this;
}

Page& Page::clipped(const Spans& spans) {
  Cells cells = cells_of(spans, Manner::verbatim);
  if (end_of_line(cells, 0, room_after(style_, 0)) < cells.size()) {
    cells.resize(end_of_line(cells, 0, room_after(style_, 1)));
    cells.push_back({{"…"}, cells.back().ink});
  }
  lines_.push_back(painted(cells, 0, cells.size(), style_.has_color));
  return *this;
}

Page& Page::gap() {
  return lines_.empty() || lines_.back().empty() ? *this : blank_line();
}

Page& Page::blank_line() {
  lines_.emplace_back();
  return *this;
}

std::string Page::text() const {
  std::string joined;
  for (const std::string& line : lines_) joined += line + '\n';
  return joined;
}

}  // namespace memlings

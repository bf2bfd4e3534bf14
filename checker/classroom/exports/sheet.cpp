#include "classroom/exports/sheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>

#include "classroom/text_forms.hpp"
#include "model/limits.hpp"
#include "support/encoding.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// The length of the cell that `text` starts with, or `not_found` if its quote is never closed.
std::size_t cell_length(std::string_view text, char separator) {
  std::size_t end = std::min(text.find_first_not_of(' '), text.size());
  while (end < text.size() && text[end] == '"') {
    end = text.find('"', end + 1);
    if (end == not_found) return not_found;
    ++end;
  }
  return std::min(text.find_first_of(std::string{separator, '\r', '\n'}, end), text.size());
}

std::string cell_value(std::string_view spelled) {
  std::string value(trimmed(spelled));
  if (value.size() >= 2 && value.starts_with('"') && value.ends_with('"')) {
    const std::string inner = value.substr(1, value.size() - 2);
    value.clear();
    for (std::size_t at = 0; at < inner.size(); at += inner.compare(at, 2, "\"\"") == 0 ? 2 : 1) value += inner[at];
  }
  constexpr std::string_view no_break_space = "\xC2\xA0";
  for (std::size_t at = value.find(no_break_space); at != not_found; at = value.find(no_break_space, at)) {
    value.replace(at, no_break_space.size(), " ");
  }
  return std::string(trimmed(value));
}

/// Reads up to `most_rows` into `sheet`. Returns the line of a quote that is never closed, or 0.
int read_rows(Sheet& sheet, std::string_view text, std::size_t most_rows) {
  for (int line = 1; !text.empty() && sheet.rows.size() < most_rows; ++line) {
    SheetRow& row = sheet.rows.emplace_back(SheetRow{.line = line});
    for (bool has_more = true; has_more;) {
      const std::size_t length = cell_length(text, sheet.separator);
      if (length == not_found) return line;
      const std::string& spelled = row.spelled.emplace_back(text.substr(0, length));
      row.cells.push_back(cell_value(spelled));
      line += static_cast<int>(std::count(spelled.begin(), spelled.end(), '\n'));
      has_more = length < text.size() && text[length] == sheet.separator;
      text.remove_prefix(length + (has_more ? 1 : 0));
    }
    row.line_end = text.substr(0, text.starts_with("\r\n") ? 2 : 1);
    text.remove_prefix(row.line_end.size());
  }
  return 0;
}

std::size_t filled_count(const SheetRow& row) {
  return row.cells.size() - static_cast<std::size_t>(std::count(row.cells.begin(), row.cells.end(), ""));
}

bool may_be_header(const SheetRow& row, const std::vector<std::string>& known_headings) {
  if (row.cell(0).starts_with("# ")) return false;
  if (known_headings.empty()) return filled_count(row) >= 3;
  const auto is_known = [&](const std::string& cell) {
    return std::ranges::count(known_headings, squeezed(cell), squeezed) > 0;
  };
  return filled_count(row) >= 2 && std::ranges::any_of(row.cells, is_known);
}

/// The right separator shows a header soonest, and the widest. Returns whether any does.
bool find_header(Sheet& sheet, std::string_view text, const std::vector<std::string>& known_headings) {
  std::size_t best_width = 0;
  for (const char separator : {',', ';', '\t', '|'}) {
    Sheet trial{.separator = separator};
    read_rows(trial, text, limit::sheet_header_rows);
    for (std::size_t index = 0; index < trial.rows.size(); ++index) {
      const SheetRow& row = trial.rows[index];
      const std::size_t width = filled_count(row);
      if (!may_be_header(row, known_headings)) continue;
      // Blackboard's headings hold bars, so those separate only where nothing else does.
      const bool is_wider = index == sheet.header && width > best_width && separator != '|';
      if (best_width == 0 || index < sheet.header || is_wider) {
        best_width = width;
        sheet.header = index;
        sheet.separator = separator;
      }
      break;
    }
  }
  return best_width > 0;
}

std::string in_quotes(const std::string& text) {
  return '"' + joined(split(text, '"'), "\"\"") + '"';
}

std::string csv_cell(const std::string& text) {
  const std::string_view start = std::string_view(text).substr(std::min(text.find_first_not_of(' '), text.size()));
  bool is_formula = false;
  for (const char* sign : {"=", "+", "-", "@", "\t", "\r", "\n", "＝", "＋", "－", "＠"}) {
    is_formula = is_formula || start.starts_with(sign);
  }
  if (!is_formula && text.find_first_of(",;|\"\t\r\n") == not_found) return text;
  return in_quotes((is_formula ? "'" : "") + text);
}

}  // namespace

void SheetRow::replace(std::size_t column, const std::string& text, char separator) {
  spelled.resize(std::max(spelled.size(), column + 1));
  cells.resize(spelled.size());
  const bool is_quoted =
      spelled[column].starts_with('"') || text.find_first_of({separator, '"', '\r', '\n'}) != not_found;
  spelled[column] = is_quoted ? in_quotes(text) : text;
  cells[column] = text;
}

void SheetRow::keep_only(const std::set<std::size_t>& columns) {
  SheetRow kept{.line = line, .line_end = line_end};
  for (const std::size_t column : columns) {
    kept.cells.push_back(cell(column));
    kept.spelled.push_back(column < spelled.size() ? spelled[column] : "");
  }
  *this = std::move(kept);
}

std::optional<std::size_t> Sheet::column_named(std::string_view heading) const {
  const std::string wanted = squeezed(heading);
  for (std::size_t column = 0; column < headings().size(); ++column) {
    if (squeezed(headings()[column]) == wanted) return column;
  }
  return std::nullopt;
}

std::size_t Sheet::required_column(const std::vector<std::string>& names) const {
  for (const std::string& name : names) {
    if (const std::optional<std::size_t> column = column_named(name)) return *column;
  }
  refuse(rows[header], fmt::format("{} `{}`", names.size() == 1 ? "no column has the heading" : "one heading must be",
                                   joined(names, "` or `")));
}

std::vector<const SheetRow*> Sheet::data_rows() const {
  std::vector<const SheetRow*> found;
  for (std::size_t index = header + 1; index < rows.size(); ++index) {
    const SheetRow& row = rows[index];
    if (filled_count(row) > 0 && !row.cell(0).starts_with("# ") && row.cells != headings()) found.push_back(&row);
  }
  return found;
}

std::string Sheet::cell_with_spill(const SheetRow& row, std::size_t column) const {
  std::string text = row.cell(column);
  for (std::size_t extra = column + 1; column + 1 == headings().size() && extra < row.cells.size(); ++extra) {
    if (!row.cells[extra].empty()) text += ", " + row.cells[extra];
  }
  return text;
}

void Sheet::append(const std::vector<std::string>& cells) {
  const std::string line_end = rows.front().line_end.empty() ? "\r\n" : rows.front().line_end;
  if (rows.back().line_end.empty()) rows.back().line_end = line_end;
  SheetRow& row = rows.emplace_back(SheetRow{.cells = cells, .line_end = line_end});
  for (const std::string& cell : cells) row.spelled.push_back(csv_cell(cell));
}

std::string Sheet::bytes() const {
  std::string text(has_byte_order_mark ? utf8_mark : "");
  for (const SheetRow& row : rows) text += joined(row.spelled, {&separator, 1}) + row.line_end;
  const std::optional<std::string> saved = recoded(text, "UTF-8", encoding.c_str());
  if (!saved) throw UsageError(fmt::format("{} cannot be written back as {}; save it as CSV in UTF-8", file, encoding));
  return *saved;
}

void Sheet::refuse(const SheetRow& row, std::string_view message) const {
  throw UsageError(fmt::format("{}:{}: {}", file, row.line, message));
}

Sheet parse_sheet(std::string_view bytes, const std::string& file, const std::vector<std::string>& known_headings) {
  const std::optional<DecodedText> decoded = decode_text(bytes, "WINDOWS-1252");  // As Excel saves "CSV".
  if ((decoded ? std::string_view(decoded->text) : bytes).find('\0') != not_found) {
    throw UsageError(fmt::format("{} is not a text table; if it is a workbook, save it as CSV", file));
  }
  if (!decoded)
    throw UsageError(fmt::format("{} is not UTF-8, and no other encoding fits; save it as CSV in UTF-8", file));
  Sheet sheet{.file = file, .encoding = decoded->encoding, .has_byte_order_mark = decoded->text.starts_with(utf8_mark)};
  const std::string_view text = without_byte_order_mark(decoded->text);
  if (!find_header(sheet, text, known_headings)) {
    throw UsageError(known_headings.empty() ? fmt::format("{} has no row of three or more headings", file)
                                            : fmt::format("{}:1: there is no row of headings with `{}` among them",
                                                          file, known_headings.front()));
  }
  if (const int line = read_rows(sheet, text, text.size()); line != 0) {
    sheet.refuse({.line = line}, "a quote opens here and is never closed");
  }
  // A few encodings spell one character in two ways, and a platform may not know a name in the other.
  if (sheet.bytes() != bytes) {
    throw UsageError(
        fmt::format("{} would change if written back as {}; save it as CSV in UTF-8", file, sheet.encoding));
  }
  return sheet;
}

Sheet read_sheet(const std::filesystem::path& path, const std::vector<std::string>& known_headings) {
  return parse_sheet(read_file(path, limit::sheet_bytes), path.string(), known_headings);
}

std::optional<double> number_in(std::string_view cell) {
  std::string text(cell);
  std::replace(text.begin(), text.end(), ',', '.');
  const std::vector<std::string> parts = split(text, '.');
  if (parts.size() > 2 || !is_digits(joined(parts, ""))) return std::nullopt;
  const double number = std::strtod(text.c_str(), nullptr);
  return std::isfinite(number) ? std::optional(number) : std::nullopt;
}

std::string csv_text(const std::vector<std::vector<std::string>>& rows) {
  std::string text;
  for (const std::vector<std::string>& row : rows) {
    for (const std::string& cell : row) text += (&cell == row.data() ? "" : ",") + csv_cell(cell);
    text += "\r\n";
  }
  // Excel needs the mark to read UTF-8, and scripts are better off without it.
  return std::all_of(text.begin(), text.end(), is_ascii) ? text : std::string(utf8_mark) + text;
}

}  // namespace memlings::classroom

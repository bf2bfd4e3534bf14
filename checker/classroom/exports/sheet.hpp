#pragma once
#include <filesystem>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace memlings::classroom {

struct SheetRow {
  int line = 0;
  std::vector<std::string> cells;    ///< In UTF-8, without quotes and the spaces around them.
  std::vector<std::string> spelled;  ///< The same cells as the file spells them, but in UTF-8.
  std::string line_end;

  /// Empty past the row's end.
  std::string cell(std::size_t column) const { return column < cells.size() ? cells[column] : ""; }
  /// It is quoted if it has to be, or if the cell was.
  void replace(std::size_t column, const std::string& text, char separator);
  void keep_only(const std::set<std::size_t>& columns);
};

/// A table as a platform or a spreadsheet saves it. Whatever is not replaced is written back byte for byte.
struct Sheet {
  std::string file;
  std::string encoding = "UTF-8";
  bool has_byte_order_mark = false;
  char separator = ',';
  std::vector<SheetRow> rows;
  std::size_t header = 0;  ///< Titles may stand above it.

  const std::vector<std::string>& headings() const { return rows.at(header).cells; }
  /// Case, spaces and punctuation do not matter.
  std::optional<std::size_t> column_named(std::string_view heading) const;
  /// The first of `names` that is there. Refuses the header if none is.
  std::size_t required_column(const std::vector<std::string>& names) const;
  /// Those below the header, but for empty ones, remarks that start with "# ", and the header over again.
  std::vector<const SheetRow*> data_rows() const;
  /// The cell, and if it is in the last column, what a comma without quotes has made spill over from it.
  std::string cell_with_spill(const SheetRow& row, std::size_t column) const;
  /// Adds a row at the end, in which no cell is taken for a formula.
  void append(const std::vector<std::string>& cells);
  std::string bytes() const;
  /// Throws `UsageError` with the row's line.
  [[noreturn]] void refuse(const SheetRow& row, std::string_view message) const;
};

/// Finds the encoding, the separator and the header: the first row with three cells filled, or given `known_headings`,
/// with one of those and another cell. Throws `UsageError`, which names `file`.
Sheet parse_sheet(std::string_view bytes, const std::string& file, const std::vector<std::string>& known_headings = {});
Sheet read_sheet(const std::filesystem::path& path, const std::vector<std::string>& known_headings = {});

/// Takes "7.5" and "7,5". Nothing for any other text, or a negative number.
std::optional<double> number_in(std::string_view cell);

/// A file for Excel, in which no cell is taken for a formula.
std::string csv_text(const std::vector<std::vector<std::string>>& rows);

}  // namespace memlings::classroom

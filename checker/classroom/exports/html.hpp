// The parts that the class page and the students' pages are made of. All text goes through `markup_text`.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "classroom/scoring/grades.hpp"

namespace memlings::classroom {

std::string whole_page(const std::string& title, const std::string& body);

std::string element(std::string_view tag, std::string_view text);

/// A message, in which what stands in backticks becomes code, and each line stays one.
std::string message_html(std::string_view message);

/// Of items that are HTML already.
std::string bullet_list(const std::vector<std::string>& items);

struct TableCell {
  std::string html;
  std::string attributes;  ///< Starts with a space.
};
using TableRow = std::vector<TableCell>;

/// On a narrow screen each row becomes a block, in which each cell has its heading before it.
std::string table_of(const std::vector<std::string>& headings, const std::vector<TableRow>& rows);

/// The points, coloured by their share of `possible`.
TableCell mark_cell(const Mark& mark, int possible);

}  // namespace memlings::classroom

#include "judge/authoring/source_outline.hpp"

#include <algorithm>
#include <utility>

#include "compile/text_scan.hpp"

namespace memlings {
namespace {

constexpr std::string_view spaces = " \t\r\n";

int depth_step(char character) {
  return contains("([{", {&character, 1}) ? 1 : contains(")]}", {&character, 1}) ? -1 : 0;
}

std::string without_directives(std::string code) {
  bool continues = false;
  for (const std::string_view line : lines_of(code)) {
    if (!continues && !trimmed(line).starts_with('#')) continue;
    continues = line.ends_with('\\');
    std::fill_n(code.begin() + (line.data() - code.data()), line.size(), ' ');
  }
  return code;
}

}  // namespace

SourceOutline::SourceOutline(std::string_view source) : code_(without_directives(code_only(source))) {
  int braces = 0;
  for (std::size_t at = 0; at < code_.size();) {
    const std::size_t begin = at;
    while (at < code_.size() && (is_name_character(code_[at]) || code_.compare(at, 2, "::") == 0)) {
      at += code_[at] == ':' ? 2 : 1;
    }
    if (at > begin) {
      note_name({begin, at}, braces > 0);
    } else {
      braces += code_[at] == '{' ? 1 : code_[at] == '}' ? -1 : 0;
      ++at;
    }
  }
}

void SourceOutline::note_name(TextRange name, bool is_within_braces) {
  NamedList list{std::string(code(name))};
  awaits_kernel_ = awaits_kernel_ || list.name == "__global__";
  std::size_t opening = code_.find_first_not_of(spaces, name.end);
  if (const std::size_t end = code_.find(">>>", name.end);
      code_after(name.end).starts_with("<<<") && end != not_found) {
    list.configuration = parts({opening + 3, end}, ",");
    opening = code_.find_first_not_of(spaces, end + 3);
  }
  if (opening == not_found || code_[opening] != '(' || list.name.starts_with("__launch_bounds")) return;
  const std::size_t closing = closing_of(opening);
  if (closing == not_found) return;
  if (std::exchange(awaits_kernel_, false) && code_after(closing + 1).starts_with('{')) {
    const std::size_t brace = code_.find('{', closing);
    if (const std::size_t end = closing_of(brace); end != not_found) kernels_.push_back({list.name, {brace + 1, end}});
  } else if (is_within_braces) {
    list.whole = {name.begin, closing + 1};
    list.arguments = parts({opening + 1, closing}, ",");
    lists_.push_back(std::move(list));
  }
}

std::string_view SourceOutline::code(TextRange range) const {
  return std::string_view(code_).substr(range.begin, range.end - range.begin);
}

std::string_view SourceOutline::code_before(std::size_t offset) const {
  return code(without_spaces({0, offset}));
}

std::string_view SourceOutline::code_after(std::size_t offset) const {
  return code(without_spaces({offset, code_.size()}));
}

TextRange SourceOutline::without_spaces(TextRange range) const {
  while (range.begin < range.end && spaces.find(code_[range.begin]) != not_found) ++range.begin;
  while (range.begin < range.end && spaces.find(code_[range.end - 1]) != not_found) --range.end;
  return range;
}

std::size_t SourceOutline::closing_of(std::size_t opening) const {
  int depth = 0;
  for (std::size_t at = opening; at < code_.size(); ++at) {
    depth += depth_step(code_[at]);
    if (depth == 0) return at;
  }
  return not_found;
}

std::vector<TextRange> SourceOutline::parts(TextRange range, std::string_view separator) const {
  std::vector<TextRange> found;
  int depth = 0;
  std::size_t begin = range.begin;
  for (std::size_t at = begin; at < range.end; ++at) {
    depth += depth_step(code_[at]);
    if (depth != 0 || code_.compare(at, separator.size(), separator) != 0) continue;
    found.push_back(without_spaces({begin, at}));
    begin = at + separator.size();
  }
  if (const TextRange last = without_spaces({begin, range.end}); last.begin < last.end) found.push_back(last);
  return found;
}

}  // namespace memlings

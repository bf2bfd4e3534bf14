#include "classroom/exports/moodle_comment.hpp"

#include <fmt/core.h>

#include "classroom/text_forms.hpp"
#include "output/markup.hpp"

namespace memlings::classroom {
namespace {

constexpr std::string_view comment_start = "[memlings]";

/// It has a checksum of the words, which is all that Moodle's export leaves as it was.
std::string comment_end(std::string_view words) {
  constexpr std::size_t checksum_length = 6;
  return fmt::format("[memlings {}]", fingerprint(squeezed(words)).substr(0, checksum_length));
}

std::string without_our_comment(std::string text) {
  const std::size_t start = text.rfind(comment_start);
  const std::size_t end = text.find("[memlings ", start);
  if (end == not_found) return text;
  const std::size_t words = start + comment_start.size();
  const std::string ending = comment_end(text.substr(words, end - words));
  return text.compare(end, ending.size(), ending) == 0 ? text.erase(start, end + ending.size() - start) : text;
}

}  // namespace

std::string with_moodle_comment(const std::string& present, const std::vector<std::string>& lines) {
  const std::string persons(trimmed(without_our_comment(present)));
  std::string html = persons.empty() ? "" : "<p>" + markup_text(persons) + "</p>";
  html += fmt::format("<p>{}</p>", comment_start);
  for (const std::string& line : lines) html += "<p>" + markup_text(joined(split(line, '`'), "")) + "</p>";
  return html + fmt::format("<p>{}</p>", comment_end(joined(lines, " ")));
}

}  // namespace memlings::classroom

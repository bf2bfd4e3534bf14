#include "classroom/exports/html.hpp"

#include <fmt/core.h>

#include "output/markup.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

constexpr std::string_view page_style = R"(
:root { color-scheme: light dark; --line: #8884; --good: #2da44e33; --part: #d4a72c33; --none: #cf222e26; }
body { font: 16px/1.5 system-ui, sans-serif; max-width: 68rem; margin: 2rem auto; padding: 0 1rem;
       overflow-wrap: break-word; }
h2 { margin-top: 2rem; }
code { background: #8882; border-radius: 3px; padding: 0 .2em; font-size: .9em; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { border-bottom: 1px solid var(--line); padding: .25rem .75rem; text-align: left; vertical-align: top; }
.full { background: var(--good); } .part { background: var(--part); } .none { background: var(--none); }
.open { outline: 2px solid #cf222e; outline-offset: -2px; font-weight: bold; }
pre { background: #8881; padding: .75rem; font-size: 14px; white-space: pre-wrap; }
pre code { font: inherit; }
summary { cursor: pointer; font-weight: bold; margin: .5rem 0; }
@media (max-width: 44rem) {
  body { margin: 1rem auto; }
  ul { padding-left: 1.25rem; }
  pre { font-size: 13px; padding: .5rem; }
  thead { display: none; }
  table, tbody { display: block; }
  tr { display: flex; flex-wrap: wrap; gap: .25rem; border-bottom: 1px solid var(--line); padding: .5rem 0; }
  td { border: 0; border-radius: 3px; padding: .125rem .375rem; min-width: 0; }
  td:first-child, td.words { flex-basis: 100%; }
  td:first-child { font-weight: bold; }
  td:not(:first-child)::before { content: attr(data-heading) ": "; opacity: .7; }
}
)";

std::string line_html(std::string_view line) {
  const std::vector<std::string> parts = split(line, '`');
  std::string html;
  for (std::size_t index = 0; index < parts.size(); ++index) {
    const bool is_opened = index % 2 == 1;
    const bool is_code = is_opened && index + 1 < parts.size();
    html += is_code ? element("code", parts[index]) : markup_text((is_opened ? "`" : "") + parts[index]);
  }
  return html;
}

}  // namespace

std::string whole_page(const std::string& title, const std::string& body) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{0}</title><style>{1}</style></head>
<body><main><h1>{0}</h1>
{2}</main></body></html>
)",
                     markup_text(title), page_style, body);
}

std::string element(std::string_view tag, std::string_view text) {
  return fmt::format("<{0}>{1}</{0}>", tag, markup_text(text));
}

std::string message_html(std::string_view message) {
  std::vector<std::string> lines = split(message, '\n');
  for (std::string& line : lines) line = line_html(line);
  return joined(lines, "<br>\n");
}

std::string bullet_list(const std::vector<std::string>& items) {
  return items.empty() ? "" : "<ul><li>" + joined(items, "</li>\n<li>") + "</li></ul>\n";
}

std::string table_of(const std::vector<std::string>& headings, const std::vector<TableRow>& rows) {
  std::string head;
  for (const std::string& heading : headings) head += element("th", heading);
  std::string body;
  for (const TableRow& row : rows) {
    body += "<tr>";
    for (std::size_t column = 0; column < row.size(); ++column) {
      body += fmt::format(R"(<td data-heading="{}"{}>{}</td>)", markup_text(headings.at(column)),
                          row[column].attributes, row[column].html);
    }
    body += "</tr>\n";
  }
  return fmt::format("<div class=\"wide\"><table><thead><tr>{}</tr></thead><tbody>\n{}</tbody></table></div>\n", head,
                     body);
}

TableCell mark_cell(const Mark& mark, int possible) {
  const char* const settled = mark.score.points >= possible ? "full" : mark.score.points > 0 ? "part" : "none";
  return {mark.text() + (mark.is_overridden ? "*" : ""),
          fmt::format(R"( class="{}" title="{}")", mark.score.is_settled ? settled : "open",
                      markup_text(joined(split(mark.score.explanation, '`'), "")))};
}

}  // namespace memlings::classroom

#pragma once
#include <string>
#include <string_view>

#include "output/terminal/page.hpp"

namespace memlings {

/// Sets a page of GitHub's Markdown for a terminal: headings, paragraphs, lists, tables and code, without comments.
void write_markdown(Page& page, std::string_view markdown);

/// The text of the page's first heading.
std::string title_of(std::string_view markdown);

}  // namespace memlings

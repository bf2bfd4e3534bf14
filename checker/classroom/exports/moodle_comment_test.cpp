#include "classroom/exports/moodle_comment.hpp"

#include <doctest/doctest.h>

#include "support/text.hpp"

namespace memlings::classroom {
namespace {

/// What Moodle's next worksheet shows for a comment that was uploaded.
std::string exported(std::string html) {
  for (const auto& [markup, text] : {std::pair{"<p>", ""}, {"</p>", "   "}, {"&lt;", "<"}, {"&quot;", "\""}}) {
    for (std::size_t at = html.find(markup); at != not_found; at = html.find(markup)) {
      html.replace(at, std::string_view(markup).size(), text);
    }
  }
  return html;
}

}  // namespace

TEST_CASE("a comment replaces our earlier one, and keeps every word of a person's") {
  const std::string first = with_moodle_comment("Use i < n.", {"6 of 10", "in \"a case\", `twice<<<` fails"});
  CHECK(first.starts_with("<p>Use i &lt; n.</p><p>[memlings]</p><p>6 of 10</p><p>in &quot;a case&quot;, twice&lt;"));
  const std::string second = exported(with_moodle_comment(exported(first) + "See me.", {"10 of 10"}));
  CHECK(second.starts_with("Use i < n.      See me.   [memlings]   10 of 10   [memlings "));

  std::string edited = exported(first);
  edited.insert(edited.find("fails"), "really ");
  CHECK(contains(with_moodle_comment(edited, {"10 of 10"}), "really fails"));
}

}  // namespace memlings::classroom

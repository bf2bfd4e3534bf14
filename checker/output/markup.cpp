#include "output/markup.hpp"

#include <cmark-gfm.h>

#include <cstdlib>
#include <memory>

#include "output/terminal/unicode.hpp"

namespace memlings {

std::string markup_text(std::string_view text) {
  std::string visible;
  while (!text.empty()) {
    const bool is_newline = text.front() == '\n';
    const std::string glyph = take_glyph(text).bytes;
    const bool is_forbidden_in_xml = glyph == "\xEF\xBF\xBE" || glyph == "\xEF\xBF\xBF";
    visible += is_newline ? "\n" : is_forbidden_in_xml ? "\uFFFD" : glyph;
  }
  const std::unique_ptr<cmark_node, void (*)(cmark_node*)> node(::cmark_node_new(CMARK_NODE_TEXT), ::cmark_node_free);
  ::cmark_node_set_literal(node.get(), visible.c_str());
  const std::unique_ptr<char, void (*)(void*)> html(::cmark_render_html(node.get(), CMARK_OPT_DEFAULT, nullptr),
                                                    std::free);
  return html.get();
}

}  // namespace memlings

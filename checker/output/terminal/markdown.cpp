#include "output/terminal/markdown.hpp"

#include <cmark-gfm-extension_api.h>
#include <cmark-gfm.h>

#include <algorithm>
#include <map>
#include <memory>
#include <utility>

#include "output/terminal/unicode.hpp"
#include "support/text.hpp"

// conda-forge's <cmark-gfm-core-extensions.h> includes a config.h that its package lacks.
extern "C" void cmark_gfm_core_extensions_ensure_registered();

namespace memlings {
namespace {

using Document = std::unique_ptr<cmark_node, void (*)(cmark_node*)>;

/// Lists that lie deeper get no more indentation.
constexpr std::size_t widest_margin = 40;

Document parsed(std::string_view markdown) {
  [[maybe_unused]] static const bool has_tables = (::cmark_gfm_core_extensions_ensure_registered(), true);
  const std::unique_ptr<cmark_parser, void (*)(cmark_parser*)> parser(::cmark_parser_new(CMARK_OPT_DEFAULT),
                                                                      ::cmark_parser_free);
  ::cmark_parser_attach_syntax_extension(parser.get(), ::cmark_find_syntax_extension("table"));
  ::cmark_parser_feed(parser.get(), markdown.data(), markdown.size());
  return {::cmark_parser_finish(parser.get()), ::cmark_node_free};
}

std::vector<cmark_node*> children_of(cmark_node* parent) {
  std::vector<cmark_node*> children;
  for (cmark_node* child = ::cmark_node_first_child(parent); child != nullptr; child = ::cmark_node_next(child)) {
    children.push_back(child);
  }
  return children;
}

/// Calls `visit(node, is_entering)` in reading order. A node that can have children is visited again when it ends.
void walk(cmark_node* root, const auto& visit) {
  const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> place(::cmark_iter_new(root), ::cmark_iter_free);
  while (::cmark_iter_next(place.get()) != CMARK_EVENT_DONE) {
    visit(::cmark_iter_get_node(place.get()), ::cmark_iter_get_event_type(place.get()) == CMARK_EVENT_ENTER);
  }
}

/// Other HTML is shown as it stands: in a page about C++, it is more likely to be a `vector<float>`.
std::string without_comments(std::string html) {
  for (std::size_t start = html.find("<!--"); start != not_found; start = html.find("<!--", start)) {
    const std::size_t end = html.find("-->", start);
    html.erase(start, end == not_found ? end : end + 3 - start);
  }
  return html;
}

/// A reader can follow an address, or open another lesson's page; other links lead nowhere from a terminal.
std::string shown_target(const std::string& target) {
  if (!target.starts_with("http") && !target.ends_with("/README.md")) return {};
  return " (" + target.substr(target.find_first_not_of("./")) + ")";
}

/// Links become their text, pictures their description and file, and `**` bold. Code and italics keep their marks.
Spans inline_spans(cmark_node* block) {
  Spans spans{{}};
  int open_emphases = 0;
  walk(block, [&](cmark_node* node, bool is_entering) {
    const cmark_node_type type = ::cmark_node_get_type(node);
    std::string& text = spans.back().text;
    if (type == CMARK_NODE_TEXT) text += ::cmark_node_get_literal(node);
    if (type == CMARK_NODE_CODE) text.append("`").append(::cmark_node_get_literal(node)).append("`");
    if (type == CMARK_NODE_HTML_INLINE) text += without_comments(::cmark_node_get_literal(node));
    if (type == CMARK_NODE_EMPH) text += '*';
    if (type == CMARK_NODE_SOFTBREAK) text += ' ';
    if (type == CMARK_NODE_LINEBREAK) text += '\n';
    if (type == CMARK_NODE_IMAGE || type == CMARK_NODE_LINK) {
      const std::string target = ::cmark_node_get_url(node);
      if (type == CMARK_NODE_IMAGE) text += is_entering ? "[picture " + target + ": " : "]";
      if (type == CMARK_NODE_LINK && !is_entering && !text.ends_with(target)) text += shown_target(target);
    }
    if (type == CMARK_NODE_STRONG) {
      open_emphases += is_entering ? 1 : -1;
      spans.push_back({"", open_emphases > 0 ? Ink::bold : Ink::plain});
    }
  });
  return spans;
}

std::string plain_text(cmark_node* block) {
  std::string plain;
  for (const Span& span : inline_spans(block)) plain += span.text;
  return plain;
}

using Row = std::vector<std::string>;

std::vector<Row> rows_of(cmark_node* table) {
  std::vector<Row> rows;
  for (cmark_node* row : children_of(table)) {
    rows.emplace_back();
    for (cmark_node* cell : children_of(row)) rows.back().push_back(plain_text(cell));
  }
  return rows;
}

/// In columns if they fit, else as one labelled list a row.
void write_table(Page& page, std::vector<Row> rows) {
  std::vector<int> widths(rows.front().size());
  for (Row& row : rows) {
    row.resize(widths.size());
    for (std::size_t cell = 0; cell < row.size(); ++cell)
      widths[cell] = std::max(widths[cell], columns_of(row[cell]) + 2);
  }
  int total_width = 0;
  for (const int width : widths) total_width += width;
  const bool fits = page.style().width == 0 || total_width <= page.style().width;
  for (const Row& row : rows) {
    const bool is_heading = &row == &rows.front();
    std::string line = "  ";
    for (std::size_t cell = 0; cell < row.size(); ++cell) {
      line += row[cell] + std::string(widths[cell] - columns_of(row[cell]), ' ');
      if (fits || is_heading) continue;
      if (cell == 0) page.gap().prose({{row[cell], Ink::bold}});
      if (cell > 0) page.prose({{"  " + rows.front()[cell] + ": ", Ink::faint}, {row[cell]}}, 4);
    }
    if (fits) page.prose({{line, is_heading ? Ink::bold : Ink::plain}});
  }
}

/// Sets the blocks of one page as `walk` meets them.
class BlockWriter {
 public:
  explicit BlockWriter(Page& page) : page_(page) {}

  void visit(cmark_node* node, bool is_entering) {
    const cmark_node_type type = ::cmark_node_get_type(node);
    if (type == CMARK_NODE_ITEM) return is_entering ? open_item(node) : close_item();
    if (!is_entering) return;
    if (type == CMARK_NODE_LIST) {
      if (margins_.size() == 1) page_.gap();
      next_numbers_[node] = ::cmark_node_get_list_start(node);
    }
    if (type == CMARK_NODE_HEADING) page_.gap().prose({{plain_text(node), Ink::yellow}});
    if (type == CMARK_NODE_PARAGRAPH) write_prose(inline_spans(node));
    if (type == CMARK_NODE_THEMATIC_BREAK) write_prose({{"---"}});
    if (type == CMARK_NODE_CODE_BLOCK) write_code(::cmark_node_get_literal(node));
    if (type == CMARK_NODE_HTML_BLOCK) {
      const std::string html(trimmed(without_comments(::cmark_node_get_literal(node))));
      if (!html.empty()) write_prose({{html}});
    }
    if (::cmark_node_get_type_string(node) == std::string_view("table")) {
      page_.gap();
      write_table(page_, rows_of(node));
    }
  }

 private:
  void open_item(cmark_node* item) {
    cmark_node* const list = ::cmark_node_parent(item);
    if (::cmark_node_get_list_tight(list) == 0) page_.gap();
    const bool is_numbered = ::cmark_node_get_list_type(list) == CMARK_ORDERED_LIST;
    marker_ = std::string(margins_.back(), ' ') + (is_numbered ? std::to_string(next_numbers_[list]++) + ". " : "- ");
    margins_.push_back(std::min(marker_.size(), widest_margin));
  }

  void close_item() {
    if (!marker_.empty()) write_prose({});
    margins_.pop_back();
  }

  void write_prose(Spans spans) {
    if (marker_.empty()) page_.gap();
    spans.insert(spans.begin(), {marker_.empty() ? std::string(margins_.back(), ' ') : std::exchange(marker_, {})});
    page_.prose(spans, static_cast<int>(margins_.back()));
  }

  void write_code(std::string_view code) {
    if (!marker_.empty()) write_prose({});
    page_.gap();
    const std::string margin(margins_.back() + 4, ' ');
    for (const std::string_view line : lines_of(code)) {
      page_.verbatim({line.empty() ? "" : margin}, {std::string(line), Ink::cyan}, {margin + "    "});
    }
  }

  Page& page_;
  std::vector<std::size_t> margins_{0};  ///< In columns: of the page, and of each open list item.
  std::string marker_;                   ///< Of an item that has no line yet, with its indentation.
  std::map<cmark_node*, int> next_numbers_;
};

}  // namespace

void write_markdown(Page& page, std::string_view markdown) {
  BlockWriter writer(page);
  walk(parsed(markdown).get(), [&](cmark_node* node, bool is_entering) { writer.visit(node, is_entering); });
}

std::string title_of(std::string_view markdown) {
  const Document document = parsed(markdown);
  for (cmark_node* block : children_of(document.get())) {
    if (::cmark_node_get_type(block) == CMARK_NODE_HEADING) return plain_text(block);
  }
  return {};
}

}  // namespace memlings

#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace memlings {

/// What the reader's terminal, or pipe, can show.
struct TextStyle {
  bool has_color = false;
  int width = 0;  ///< In columns. At 0 no line is broken.
};

enum class Ink { plain, bold, faint, red, yellow, green, cyan, inverse };

struct Span {
  std::string text;
  Ink ink = Ink::plain;
};
using Spans = std::vector<Span>;

/// Text on its way to a terminal. All that is added is made harmless, no line is wider than the style allows, and each
/// line ends its own colours, so that any run of lines can be shown alone.
class Page {
 public:
  explicit Page(TextStyle style) : style_(style) {}

  /// Broken between words; the lines after the first are indented. What stands in backticks is highlighted.
  Page& prose(const Spans& spans, int hanging_indent = 0);
  /// One line of code or output, with all its spaces. The lines after the first start with `continuation`.
  Page& verbatim(const Span& margin, const Span& text, const Span& continuation);
  /// One line, cut off at the edge.
  Page& clipped(const Spans& spans);
  /// An empty line, unless the page is empty or already ends with one.
  Page& gap();
  Page& blank_line();

  const TextStyle& style() const { return style_; }
  const std::vector<std::string>& lines() const { return lines_; }
  std::string text() const;

 private:
  TextStyle style_;
  std::vector<std::string> lines_;
};

}  // namespace memlings

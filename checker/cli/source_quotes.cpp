#include "cli/source_quotes.hpp"

#include <map>
#include <memory>

#include "compile/source_text.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings {

QuoteLine quote_from_files() {
  const auto texts = std::make_shared<std::map<std::string, std::string>>();
  return [texts](const SourceLine& where) -> std::optional<std::string> {
    const auto [text, is_new] = texts->try_emplace(where.file);
    try {
      if (is_new) text->second = read_source(where.file);
    } catch (const UsageError&) {
      return std::nullopt;
    }
    const std::vector<std::string_view> lines = lines_of(text->second);
    if (where.line < 1 || static_cast<std::size_t>(where.line) > lines.size()) return std::nullopt;
    return std::string(lines[static_cast<std::size_t>(where.line) - 1]);
  };
}

}  // namespace memlings

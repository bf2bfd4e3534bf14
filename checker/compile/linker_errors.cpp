#include "compile/linker_errors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstdlib>
#include <set>

#include "compile/foreign_libraries.hpp"
#include "compile/text_scan.hpp"

namespace memlings {
namespace {

/// The first place in `text` that lies in one of `sources`; else the main file, with no line.
SourceLine first_place_in(std::string_view text, const Snapshot& sources) {
  SourceLine place{sources.front().spelling, 0};
  std::size_t earliest = not_found;
  for (const SourceCopy& source : sources) {
    const std::size_t at = text.find(source.name + ':');
    if (at >= earliest) continue;
    earliest = at;
    place = {source.spelling, std::atoi(std::string(text.substr(at + source.name.size() + 1)).c_str())};
  }
  return place;
}

/// The symbol that follows `lead`, which ld quotes as `name'.
std::string_view symbol_after(std::string_view line, std::string_view lead) {
  const std::size_t at = line.find(lead);
  if (at == not_found) return {};
  const std::string_view rest = line.substr(at + lead.size() + 1);
  return rest.substr(0, rest.find('\''));
}

/// "f" of "space::f(int)".
std::string_view bare_name(std::string_view symbol) {
  symbol = symbol.substr(0, symbol.find_first_of("(["));
  return symbol.substr(symbol.find_last_of(": ") + 1);
}

struct Definition {
  std::string_view symbol;
  bool is_static = false;
  SourceLine where;
};

/// A function of the user's that has the name of `wanted`, and yet is not it.
std::optional<Definition> namesake_of(std::string_view wanted, const FailedLink& link, const Snapshot& sources) {
  for (const std::string_view line : lines_of(link.definitions)) {
    // "0000000000000000 T brighten(float*, int)\t/memlings/source_1.cu:9"
    const std::size_t kind = line.find(' ') + 1;
    if (kind == 0 || line.size() < kind + 2 || !contains("TtW", line.substr(kind, 1))) continue;
    const std::string_view symbol = line.substr(kind + 2, line.find('\t') - kind - 2);
    if (bare_name(symbol) == bare_name(wanted))
      return Definition{symbol, line[kind] == 't', first_place_in(line, sources)};
  }
  return std::nullopt;
}

Finding missing_exercise_function(std::string_view symbol, const FailedLink& link, const Snapshot& sources) {
  const auto namesake = namesake_of(symbol, link, sources);
  if (!namesake) {
    return {.where = {sources.front().spelling, 0},
            .message = fmt::format("the checker calls `{}`, and this file does not define it", symbol),
            .help =
                "keep the name and the parameters that the exercise gave it, and make it neither `static`, `inline` "
                "nor a template; `memlings reset` brings the original back"};
  }
  if (namesake->is_static && namesake->symbol == symbol) {
    return {.where = namesake->where,
            .message = fmt::format("the checker calls `{}`, which `static` hides from it", symbol),
            .help = "remove `static`"};
  }
  return {.where = namesake->where,
          .message = fmt::format("the signature of `{}` has changed, so the checker cannot call it", bare_name(symbol)),
          .notes = {{{}, fmt::format("the checker calls `{}`", symbol)},
                    {{}, fmt::format("this file defines `{}`", namesake->symbol)}},
          .help = "give it back the parameters that the exercise gave it; your own functions may have any"};
}

Finding undefined_symbol(std::string_view symbol, std::string_view line, const FailedLink& link,
                         const Snapshot& sources) {
  if (symbol == "main") {
    return {.where = {sources.front().spelling, 0},
            .message = "the program has no `main` function",
            .help = "name every source file of the program; for an exercise, use `memlings check`"};
  }
  Finding finding{.where = first_place_in(line, sources),
                  .message = fmt::format("`{}` is declared and used here, but defined nowhere", symbol),
                  .help = link.is_exercise ? "define it in this file" : "define it, or also name the file that does"};
  if (const auto namesake = namesake_of(symbol, link, sources)) {
    finding.notes.push_back({namesake->where, fmt::format("this defines `{}`{}", namesake->symbol,
                                                          namesake->is_static ? ", for its own file alone" : "")});
    finding.help = "make the declaration and the definition agree, in their parameters and in `extern \"C\"`";
  }
  return finding;
}

Finding doubled_symbol(std::string_view symbol, std::string_view line, const FailedLink& link,
                       const Snapshot& sources) {
  const SourceLine first = first_place_in(line.substr(line.find("multiple definition")), sources);
  if (link.is_exercise) {
    return {.where = first,
            .message = fmt::format("`{}` is defined here and by the checker too", symbol),
            .help = "give yours another name, or make it `static`"};
  }
  return {.where = first_place_in(line, sources),
          .message = fmt::format("`{}` is defined in two of the program's files", symbol),
          .notes = {{first, "it was first defined here"}},
          .help = "keep one definition; in a header, mark it `inline`"};
}

}  // namespace

Refusal explain_linker_errors(const FailedLink& link, const Snapshot& sources) {
  Refusal refusal;
  std::set<std::string_view> explained;
  bool is_in_driver = false;
  for (const std::string_view line : lines_of(link.output)) {
    if (contains(line, ": in function "))
      is_in_driver = contains(line, fmt::format("{}: in function ", driver_object_name));
    const std::string_view missing = symbol_after(line, "undefined reference to ");
    const std::string_view doubled = symbol_after(line, "multiple definition of ");
    if (!missing.empty() && explained.insert(missing).second) {
      if (auto reason = unsupported_symbol(missing)) return {.reason = std::move(*reason)};
      refusal.findings.push_back(is_in_driver ? missing_exercise_function(missing, link, sources)
                                              : undefined_symbol(missing, line, link, sources));
    } else if (!doubled.empty() && explained.insert(doubled).second) {
      refusal.findings.push_back(doubled_symbol(doubled, line, link, sources));
    }
  }
  for (Finding& finding : refusal.findings) finding.rule = compile_error_rule;
  if (!refusal.findings.empty()) return refusal;
  if (contains(link.output, "relocation truncated")) {
    return {.reason = "the program's static variables take over 2 GiB, which is more than can be linked"};
  }
  return {.reason = "the linker failed: " + respelled(link.output.substr(0, link.output.find('\n')), sources)};
}

}  // namespace memlings

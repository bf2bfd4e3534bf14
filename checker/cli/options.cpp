// What several commands' options have in common.
#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "cli/commands.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings {

void add_json_flag(CLI::App& command, CommonOptions& common) {
  command.add_flag("--json", common.as_json, "print one JSON document");
}

CLI::Option* takes_one_of(CLI::Option* option, const std::string& choices) {
  return option->type_name(choices)->each([option, choices](const std::string& text) {
    const std::vector<std::string> known = split(choices, '|');
    if (std::find(known.begin(), known.end(), text) != known.end()) return;
    throw UsageError(fmt::format("{} takes {}, not `{}`", option->get_name(), choices, text));
  });
}

bool has_choices(const CLI::Option& option) {
  return contains(option.get_type_name(), "|");
}

CLI::Option* takes_number(CLI::Option* option, std::uint64_t least, std::uint64_t most) {
  return option->type_name("N")->transform([=](const std::string& text) {
    std::uint64_t number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
      throw UsageError(
          fmt::format("{} needs a whole number from {} to {}, not `{}`", option->get_name(), least, most, text));
    }
    return std::to_string(number);
  });
}

}  // namespace memlings

#include <fmt/core.h>

#include <algorithm>

#include "cli/commands.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "course/error_page.hpp"
#include "course/rule_pages.hpp"
#include "output/terminal/markdown.hpp"

namespace memlings {
namespace {

void write_rule_list(Page& page, const std::filesystem::path& home) {
  const std::vector<std::string> names = rule_names(home);
  std::size_t columns = 0;
  for (const std::string& name : names) columns = std::max(columns, name.size() + 2);
  for (const std::string& name : names) {
    std::string title = title_of(read_rule_page(home, name));
    if (title.starts_with(name + ": ")) title.erase(0, name.size() + 2);
    page.prose({{fmt::format("{:{}}", name, columns), Ink::bold}, {title}}, static_cast<int>(columns));
  }
  page.gap().prose({{"`memlings explain RULE` shows a wrong and a right program", Ink::faint}});
}

int explain_command(const CommonOptions&, const std::string& rule) {
  const std::filesystem::path home = locate_installation().home;
  Page page = page_for(Channel::output);
  if (rule.empty()) {
    write_rule_list(page, home);
  } else if (const std::optional<std::string> advice = read_cuda_error(home, rule)) {
    write_markdown(page, *advice);
  } else {
    write_markdown(page, read_rule_page(home, rule));
  }
  print(Channel::output, page);
  return exit_passed;
}

}  // namespace

Action declare_explain(CLI::App& command, CommonOptions& common) {
  const auto options = std::make_shared<std::string>();
  command.add_option("RULE", *options, "as a finding names it, such as missing-sync; or an error's name or number");
  return [&common, options] { return explain_command(common, *options); };
}

}  // namespace memlings

#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/console_session.hpp"
#include "course/rule_pages.hpp"
#include "support/errors.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

struct CompletionOptions {
  std::string shell;
  std::string kind_of_names;
};

/// How one shell offers each kind of argument.
struct Offers {
  const char* names;  ///< Takes "exercises" or "rules".
  const char* files;
  const char* folders;
  const char* choices;
  const char* nothing;
};

std::string offer(const CLI::Option& option, const Offers& offers) {
  const std::string type = option.nonpositional() || has_choices(option) ? option.get_type_name() : option.get_name();
  if (has_choices(option)) return fmt::format(fmt::runtime(offers.choices), joined(split(type, '|'), " "));
  if (type == "NAME") return fmt::format(fmt::runtime(offers.names), "exercises");
  if (type == "RULE") return fmt::format(fmt::runtime(offers.names), "rules");
  if (type == "FILE" || type == "DOWNLOAD") return offers.files;
  return type == "DIR" ? offers.folders : offers.nothing;
}

bool takes_value(const CLI::Option& option) {
  return option.get_expected_min() > 0;
}

/// Leaves out what would end a quoted description.
std::string quotable(std::string description) {
  std::erase_if(description, [](char letter) { return std::string_view("'[]:\\").find(letter) != std::string::npos; });
  return description;
}

std::string bash_script() {
  constexpr Offers offers{R"(words=$("$1" completion --names {} 2>/dev/null))", "compopt -o default",
                          "compopt -o dirnames", "words='{}'", ":"};
  std::string names;
  std::string cases;
  visit_commands([&](const CLI::App& command) {
    names += command.get_name() + " ";
    std::string flags;
    std::string positional = offers.nothing;
    for (const CLI::Option* option : command.get_options()) {
      if (!option->nonpositional()) {
        positional = offer(*option, offers);
        continue;
      }
      flags += option->get_name() + " ";
      if (takes_value(*option))
        cases += fmt::format("    {}:{}:*) {} ;;\n", command.get_name(), option->get_name(), offer(*option, offers));
    }
    cases += fmt::format("    {0}:*:-*) words='{1}' ;;\n    {0}:*) {2} ;;\n", command.get_name(), flags, positional);
  });
  return fmt::format(R"(# shellcheck shell=bash
_memlings() {{
  local words='' command=${{COMP_WORDS[1]}}
  [ "$COMP_CWORD" -gt 1 ] || command=''
  case $command:$3:$2 in
    :*) words='{}--help --version' ;;
{}  esac
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$2")
}}
complete -F _memlings memlings ./memlings
)",
                     names, cases);
}

std::string zsh_script() {
  constexpr Offers offers{"{{compadd -- $($program completion --names {} 2>/dev/null)}}", "_files", "_files -/", "({})",
                          " "};
  std::string names;
  std::string cases;
  visit_commands([&](const CLI::App& command) {
    names += fmt::format("    '{}:{}'\n", command.get_name(), quotable(command.get_description()));
    cases += fmt::format("    {}) _arguments", command.get_name());
    for (const CLI::Option* option : command.get_options()) {
      const std::string flag = !option->nonpositional()
                                   ? ""
                                   : fmt::format("{}[{}]", option->get_name(), quotable(option->get_description()));
      cases += fmt::format(" \\\n      '*{}{}'", flag, takes_value(*option) ? ":value:" + offer(*option, offers) : "");
    }
    cases += " ;;\n";
  });
  return fmt::format(R"(#compdef memlings
_memlings() {{
  local program=${{~words[1]}}
  local -a subcommands=(
{}  )
  if (( CURRENT == 2 )); then
    _describe command subcommands
    return
  fi
  shift words
  (( CURRENT-- ))
  case $words[1] in
{}  esac
}}
if [[ $funcstack[1] == _memlings ]]; then _memlings "$@"; else compdef _memlings memlings; fi
)",
                     names, cases);
}

std::string fish_script() {
  constexpr Offers offers{" -fa '(__memlings_names {})'", " -F", " -fa '(__fish_complete_directories)'", " -fa '{}'",
                          " -f"};
  std::string script = R"(function __memlings_names
    set -l program (commandline -opc)[1]
    $program completion --names $argv 2>/dev/null
end
complete -c memlings -f
)";
  visit_commands([&](const CLI::App& command) {
    script += fmt::format("complete -c memlings -n __fish_use_subcommand -a {} -d '{}'\n", command.get_name(),
                          quotable(command.get_description()));
    for (const CLI::Option* option : command.get_options()) {
      script += fmt::format("complete -c memlings -n '__fish_seen_subcommand_from {}'", command.get_name());
      if (option->nonpositional()) {
        const bool is_long = option->get_name().starts_with("--");
        script += fmt::format(" {} {} -d '{}'{}", is_long ? "-l" : "-s", option->get_name().substr(is_long ? 2 : 1),
                              quotable(option->get_description()), takes_value(*option) ? " -r" : "");
      }
      script += offer(*option, offers) + "\n";
    }
  });
  return script;
}

/// What the scripts call. `kind` is "exercises" or "rules".
void print_names(const CommonOptions& common, const std::string& kind) {
  std::vector<std::string> names;
  if (kind == "rules") {
    names = rule_names(locate_installation().home);
  } else {
    const Session session = open_session(common);
    for (const Exercise* exercise : session.course.exercises()) names.push_back(exercise->name);
    for (const Lesson& lesson : session.course.lessons()) names.push_back(lesson.name);
  }
  // Bash expands the words that it is offered, so only plain ones are.
  constexpr const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  for (const std::string& name : names) {
    if (name.find_first_not_of(plain) == std::string::npos) print(Channel::output, name + "\n");
  }
}

int completion_command(const CommonOptions& common, const CompletionOptions& options) {
  if (!options.kind_of_names.empty()) {
    print_names(common, options.kind_of_names);
    return exit_passed;
  }
  if (options.shell.empty()) throw UsageError("name a shell: `memlings completion bash`, `zsh` or `fish`");
  const auto script = options.shell == "bash" ? bash_script : options.shell == "zsh" ? zsh_script : fish_script;
  print(Channel::output, script());
  return exit_passed;
}

}  // namespace

Action declare_completion(CLI::App& command, CommonOptions& common) {
  const auto options = std::make_shared<CompletionOptions>();
  takes_one_of(command.add_option("SHELL", options->shell, "your shell"), "bash|zsh|fish");
  takes_one_of(command.add_option("--names", options->kind_of_names, "print names, as the scripts ask"),
               "exercises|rules");
  return [&common, options] { return completion_command(common, *options); };
}

}  // namespace memlings

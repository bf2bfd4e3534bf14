#include <fmt/core.h>

#include "cli/command_syntax.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "cli/session.hpp"
#include "course/rule_pages.hpp"
#include "support/errors.hpp"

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

std::string offer(const ArgumentSummary& argument, const Offers& offers) {
  if (argument.completes == Completes::exercises) return fmt::format(fmt::runtime(offers.names), "exercises");
  if (argument.completes == Completes::rules) return fmt::format(fmt::runtime(offers.names), "rules");
  if (argument.completes == Completes::choices) return fmt::format(fmt::runtime(offers.choices), argument.choices);
  if (argument.completes == Completes::files) return offers.files;
  return argument.completes == Completes::folders ? offers.folders : offers.nothing;
}

/// Leaves out what would end a quoted description.
std::string quotable(std::string description) {
  std::erase_if(description, [](char letter) { return std::string_view("'[]:\\").find(letter) != std::string::npos; });
  return description;
}

std::string bash_script(const std::vector<CommandSummary>& commands) {
  constexpr Offers offers{R"(words=$("$1" completion --names {} 2>/dev/null))", "compopt -o default",
                          "compopt -o dirnames", "words='{}'", ":"};
  std::string names;
  std::string cases;
  for (const CommandSummary& command : commands) {
    names += command.name + " ";
    std::string flags;
    std::string positional = offers.nothing;
    for (const ArgumentSummary& argument : command.arguments) {
      if (argument.flag.empty()) {
        positional = offer(argument, offers);
        continue;
      }
      flags += argument.flag + " ";
      if (argument.takes_value)
        cases += fmt::format("    {}:{}:*) {} ;;\n", command.name, argument.flag, offer(argument, offers));
    }
    cases += fmt::format("    {0}:*:-*) words='{1}' ;;\n    {0}:*) {2} ;;\n", command.name, flags, positional);
  }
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

std::string zsh_script(const std::vector<CommandSummary>& commands) {
  constexpr Offers offers{"{{compadd -- $($program completion --names {} 2>/dev/null)}}", "_files", "_files -/", "({})",
                          " "};
  std::string names;
  std::string cases;
  for (const CommandSummary& command : commands) {
    names += fmt::format("    '{}:{}'\n", command.name, quotable(command.description));
    cases += fmt::format("    {}) _arguments", command.name);
    for (const ArgumentSummary& argument : command.arguments) {
      const std::string flag =
          argument.flag.empty() ? "" : fmt::format("{}[{}]", argument.flag, quotable(argument.description));
      cases += fmt::format(" \\\n      '*{}{}'", flag, argument.takes_value ? ":value:" + offer(argument, offers) : "");
    }
    cases += " ;;\n";
  }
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

std::string fish_script(const std::vector<CommandSummary>& commands) {
  constexpr Offers offers{" -fa '(__memlings_names {})'", " -F", " -fa '(__fish_complete_directories)'", " -fa '{}'",
                          " -f"};
  std::string script = R"(function __memlings_names
    set -l program (commandline -opc)[1]
    $program completion --names $argv 2>/dev/null
end
complete -c memlings -f
)";
  for (const CommandSummary& command : commands) {
    script += fmt::format("complete -c memlings -n __fish_use_subcommand -a {} -d '{}'\n", command.name,
                          quotable(command.description));
    for (const ArgumentSummary& argument : command.arguments) {
      script += fmt::format("complete -c memlings -n '__fish_seen_subcommand_from {}'", command.name);
      if (!argument.flag.empty()) {
        const bool is_long = argument.flag.starts_with("--");
        script += fmt::format(" {} {} -d '{}'{}", is_long ? "-l" : "-s", argument.flag.substr(is_long ? 2 : 1),
                              quotable(argument.description), argument.takes_value ? " -r" : "");
      }
      script += offer(argument, offers) + "\n";
    }
  }
  return script;
}

/// What the scripts call. `kind` is "exercises" or "rules".
void print_names(const CommonOptions& common, const std::string& kind) {
  std::vector<std::string> names;
  if (kind == "rules") {
    names = rule_names(locate_installation().home);
  } else {
    const Session session(common);
    for (const Exercise* exercise : session.course.exercises()) names.push_back(exercise->name);
    for (const Lesson& lesson : session.course.lessons()) names.push_back(lesson.name);
  }
  // Bash expands the words that it is offered, so only plain ones are.
  constexpr const char* plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
  for (const std::string& name : names) {
    if (name.find_first_not_of(plain) == std::string::npos) print(Channel::output, name + "\n");
  }
}

int completion_command(Commands& commands, const CompletionOptions& options) {
  if (!options.kind_of_names.empty()) {
    print_names(commands.common(), options.kind_of_names);
    return exit_passed;
  }
  if (options.shell.empty()) throw UsageError("name a shell: `memlings completion bash`, `zsh` or `fish`");
  const auto script = options.shell == "bash" ? bash_script : options.shell == "zsh" ? zsh_script : fish_script;
  print(Channel::output, script(commands.summaries()));
  return exit_passed;
}

}  // namespace

void add_completion_command(Commands& commands) {
  const auto options = std::make_shared<CompletionOptions>();
  CommandSyntax& command = commands.add("completion", "print a script that completes commands and names",
                                        [&commands, options] { return completion_command(commands, *options); });
  command.value("SHELL", "bash|zsh|fish", "your shell", store(options->shell));
  command.value("--names", "exercises|rules", "print names, as the scripts ask", store(options->kind_of_names));
}

}  // namespace memlings

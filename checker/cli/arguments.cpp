// Reads the command line. No other file includes CLI11, which is slow to compile.
#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <charconv>
#include <deque>
#include <map>

#include "cli/command_syntax.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"
#include "course/suggestion.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

/// In the order of `--help`. The last two add options to `check` and `run`.
constexpr void (*declarations[])(Commands&) = {
    add_check_command,      add_run_command,        add_list_command,      add_hint_command,  add_explain_command,
    add_solution_command,   add_reset_command,      add_selfcheck_command, add_init_command,  add_doctor_command,
    add_completion_command, add_manual_command,     add_measure_command,   add_grade_command, add_submit_command,
    add_handout_command,    add_gradescope_command, add_new_command,       add_docs_command,  add_device_option,
    add_picture_options};

/// Declares one command to CLI11, and keeps a summary of it for shell completion and the man page.
class DeclaredCommand final : public CommandSyntax {
 public:
  /// Without `app`, there is only the summary.
  DeclaredCommand(CLI::App* app, CommandSummary& summary) : app_(app), summary_(summary) {}

  const std::string& name() const { return summary_.name; }

  void flag(const std::string& name, bool& is_set, const std::string& description) override {
    summary_.arguments.push_back({.flag = name, .description = description, .usage = name});
    if (app_ != nullptr) app_->add_flag(name, is_set, description);
  }

  void value(const std::string& name, const std::string& placeholder, const std::string& description, const Take& take,
             Need need) override {
    summarise(name, placeholder, description, need);
    if (app_ != nullptr) add_option(name, placeholder, description, take, need);
  }

  void values(const std::string& name, const std::string& placeholder, const std::string& description, const Take& take,
              Need need) override {
    summarise(name, placeholder, description, need);
    if (app_ == nullptr) return;
    CLI::Option* option = add_option(name, placeholder, description, take, need)->take_all();
    if (!name.starts_with('-')) option->expected(1, -1)->allow_extra_args();
  }

 private:
  CLI::Option* add_option(const std::string& name, const std::string& placeholder, const std::string& description,
                          const Take& take, Need need) {
    const bool is_positional = !name.starts_with('-');
    const bool has_choices = placeholder.find('|') != std::string::npos;
    CLI::Option* option = app_->add_option(name, CLI::callback_t(), description)
                              ->type_name(is_positional && !has_choices ? "" : placeholder)
                              ->required(need == required);
    option->each([=](const std::string& text) {
      if (text.empty()) throw UsageError(fmt::format("{} is empty", name));
      if (has_choices && (text.find('|') != std::string::npos ||
                          ("|" + placeholder + "|").find("|" + text + "|") == std::string::npos)) {
        throw UsageError(fmt::format("{} takes {}, not `{}`", name, placeholder, text));
      }
      take(text);
    });
    return option;
  }

  void summarise(const std::string& name, std::string placeholder, const std::string& description, Need need) {
    static const std::map<std::string, Completes> known{{"FILE", Completes::files},
                                                        {"DIR", Completes::folders},
                                                        {"NAME", Completes::exercises},
                                                        {"RULE", Completes::rules}};
    const bool is_positional = !name.starts_with('-');
    const bool has_choices = placeholder.find('|') != std::string::npos;
    const Completes completes = has_choices                   ? Completes::choices
                                : known.contains(placeholder) ? known.at(placeholder)
                                                              : Completes::nothing;
    const std::string usage = !is_positional ? name + " " + placeholder : has_choices ? placeholder : name;
    std::replace(placeholder.begin(), placeholder.end(), '|', ' ');
    summary_.arguments.push_back(
        {is_positional ? "" : name, description, true, completes, placeholder, usage, need == required});
  }

  CLI::App* app_;
  CommandSummary& summary_;
};

class CommandLine final : public Commands {
 public:
  explicit CommandLine(std::vector<std::string> words);
  int run();

  CommandSyntax& add(const std::string& name, const std::string& description, std::function<int()> action) override;
  CommandSyntax& existing(const std::string& name) override;
  void add_json_flag(CommandSyntax& syntax) override;
  CommonOptions& common() override { return common_; }
  std::vector<CommandSummary> summaries() const override { return {summaries_.begin(), summaries_.end()}; }

 private:
  void add_course_option(CommandSyntax& syntax);
  void refuse_leftovers();

  std::vector<std::string> words_;
  CLI::App app_{"A hands-on course on CUDA memory. With no command, it checks your exercise each time you save.",
                "memlings"};
  std::deque<CommandSummary> summaries_;
  std::deque<DeclaredCommand> commands_;
  std::map<const CLI::App*, std::function<int()>> actions_;

  CommonOptions common_;
};

CommandLine::CommandLine(std::vector<std::string> words) : words_(std::move(words)) {
  app_.allow_extras()->require_subcommand(0, 1);
  app_.set_help_flag("-h,--help", "show this help");
  app_.set_version_flag("--version", fmt::format("memlings {}", build_configuration.version), "show the version");
  app_.get_formatter()->column_width(24);
  app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
  app_.group("Commands");
  app_.footer("Exit status: 0 passed, 1 the code is at fault, 2 a wrong call, 3 no verdict.");
  CommandSummary unlisted;
  DeclaredCommand top(&app_, unlisted);
  add_course_option(top);
  add_json_flag(top);
  for (const auto declare : declarations) declare(*this);
}

CommandSyntax& CommandLine::add(const std::string& name, const std::string& description, std::function<int()> action) {
  CLI::App* command = app_.add_subcommand(name, description);
  actions_[command] = std::move(action);
  // Declaring every command's options to CLI11 would take a good part of each start.
  const bool may_be_called = std::find(words_.begin(), words_.end(), name) != words_.end();
  CommandSyntax& syntax = commands_.emplace_back(may_be_called ? command : nullptr,
                                                 summaries_.emplace_back(CommandSummary{name, description}));
  add_course_option(syntax);
  return syntax;
}

CommandSyntax& CommandLine::existing(const std::string& name) {
  const auto command =
      std::find_if(commands_.begin(), commands_.end(), [&](const auto& known) { return known.name() == name; });
  if (command == commands_.end()) throw std::logic_error("there is no command " + name);
  return *command;
}

void CommandLine::add_course_option(CommandSyntax& syntax) {
  syntax.values("--course", "DIR", "add the lessons in DIR/lessons", append_to(common_.courses));
}

void CommandLine::add_json_flag(CommandSyntax& syntax) {
  syntax.flag("--json", common_.as_json, "print one JSON document");
}

void CommandLine::refuse_leftovers() {
  const std::vector<std::string> leftovers = app_.remaining(true);
  if (leftovers.empty()) return;
  const std::string& word = leftovers.front();
  const std::string command = app_.remaining().empty() ? app_.get_subcommands().at(0)->get_name() : "";
  std::vector<std::string> known;
  if (command.empty()) known = {"--help", "--version", "--course", "--json"};
  for (const CommandSummary& summary : summaries_) {
    if (command.empty()) known.push_back(summary.name);
    if (summary.name != command) continue;
    for (const ArgumentSummary& argument : summary.arguments) {
      if (argument.flag.starts_with("--")) known.push_back(argument.flag);
    }
  }
  const std::string called = command.empty() ? "memlings" : "memlings " + command;
  std::string advice =
      command.empty() || word.starts_with('-') ? did_you_mean(word.substr(0, word.find('=')), known) : "";
  if (advice.empty()) advice = fmt::format("; `{} --help` shows what it takes", called);
  const char* complaint = word.starts_with('-') ? "has no option"
                          : command.empty()     ? "has no command"
                                                : "has no use for";
  throw UsageError(fmt::format("`{}` {} `{}`{}", called, complaint, word, advice));
}

int CommandLine::run() {
  if (!words_.empty() && words_.front() == "help") {
    words_.erase(words_.begin());
    words_.emplace_back("--help");
  }
  const auto separator = std::find(words_.begin(), words_.end(), "--");
  if (separator != words_.end()) common_.program_arguments.assign(separator + 1, words_.end());
  try {
    app_.parse(std::vector<std::string>(std::make_reverse_iterator(separator), words_.rend()));
  } catch (const CLI::CallForVersion& version) {
    print(Channel::output, std::string(version.what()) + "\n");
    return exit_passed;
  } catch (const CLI::CallForHelp&) {
    print(Channel::output, app_.help());
    return exit_passed;
  } catch (const CLI::ParseError& error) {
    const std::string command = app_.get_subcommands().empty() ? "" : app_.get_subcommands().front()->get_name() + " ";
    throw UsageError(fmt::format("{}; see `memlings {}--help`", error.what(), command));
  }
  refuse_leftovers();
  if (!common_.program_arguments.empty() && !app_.got_subcommand("run"))
    throw UsageError("only `memlings run` takes words after `--`");
  if (app_.get_subcommands().empty()) return watch_command(common_);
  const CLI::App* command = app_.get_subcommands().front();
  if (common_.as_json && command->get_option_no_throw("--json") == nullptr) {
    throw UsageError(fmt::format("`memlings {}` has no option `--json`", command->get_name()));
  }
  return actions_.at(command)();
}

}  // namespace

std::uint64_t whole_number(const std::string& flag, const std::string& text, std::uint64_t least, std::uint64_t most) {
  std::uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size() || number < least || number > most) {
    throw UsageError(fmt::format("{} needs a whole number from {} to {}, not `{}`", flag, least, most, text));
  }
  return number;
}

int dispatch(const std::vector<std::string>& words) {
  return CommandLine(words).run();
}

}  // namespace memlings

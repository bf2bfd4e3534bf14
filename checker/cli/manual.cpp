#include <fmt/core.h>

#include "cli/commands.hpp"
#include "cli/configuration.hpp"
#include "cli/console.hpp"

namespace memlings {
namespace {

constexpr const char* page_in_roff = R"(.TH MEMLINGS 1 "" "memlings {version}" "User Commands"
.nh
.ad l
.SH NAME
memlings \- learn CUDA memory by repairing small programs, with no GPU
.SH SYNOPSIS
.B memlings
.RI [ COMMAND ]
.RI [ OPTIONS ]
.SH DESCRIPTION
You edit a CUDA file and save it.
nvcc compiles it, a simulated GPU runs it, and memlings names your mistake, its line and its cause.
With no command, it checks your current exercise each time you save.
To begin:
.PP
.EX
memlings init \(ti/cuda\-course
cd \(ti/cuda\-course
memlings
.EE
.SH OPTIONS
.TP
.BR \-h ", " \-\-help
show the commands, or after a command its options
.TP
.B \-\-version
show the version
.TP
.BI \-\-course " DIR"
add the lessons in DIR/lessons; every command takes it
.TP
.B \-\-json
with no command, check the current exercise once and print one JSON document
.SH COMMANDS
{commands}.SH EXIT STATUS
.TP
.B 0
passed; warnings are allowed
.TP
.B 1
the code is at fault: it does not compile, has an error, gives a wrong result or exits with a failure
.TP
.B 2
a wrong call, or an input that cannot be read
.TP
.B 3
no verdict: the tool's own limit or fault
.SH ENVIRONMENT
.TP
.B MEMLINGS_HOME
the course, in place of the one that came with this memlings
.TP
.B MEMLINGS_CACHE
the folder for compiled files; else memlings/ in $XDG_CACHE_HOME or \(ti/.cache
.TP
.B MEMLINGS_CACHE_MIB
The most that the cache may take, in MiB; the default is 512.
.TP
.B MEMLINGS_SANDBOX
bubblewrap or landlock: grade with only that mechanism
.TP
.B NO_COLOR
turns colour off
.SH FILES
.TP
.I .memlings/
in a workspace: your progress
.TP
.I share/memlings/
under the prefix of an install: the course, and in docs/ the whole manual
.SH SEE ALSO
.B memlings explain
lists the mistakes that memlings names.
.B memlings docs \-\-out site
builds the lessons and the manual for a browser.
)";

/// One line's worth of text, in which nothing is a request or an escape.
std::string roff_text(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '\\' ? "\\e" : letter == '-' ? "\\-" : std::string(1, letter);
  }
  return escaped;
}

/// "--seed N", "--all", "NAME" or "bash|zsh|fish".
std::string usage_of(const CLI::Option& option) {
  if (!option.nonpositional()) return has_choices(option) ? option.get_type_name() : option.get_name();
  return option.get_expected_min() == 0 ? option.get_name() : option.get_name() + " " + option.get_type_name();
}

std::string command_section(const CLI::App& command) {
  std::string usage = "memlings " + command.get_name();
  std::string entries;
  for (const CLI::Option* option : command.get_options()) {
    if (option->get_name() == "--course") continue;
    if (option->get_required()) {
      usage += " " + usage_of(*option);
    } else if (!option->nonpositional()) {
      usage += " [" + usage_of(*option) + "]";
    }
    entries += fmt::format(".TP\n.B {}\n{}\n", roff_text(usage_of(*option)), roff_text(option->get_description()));
  }
  return fmt::format(".SS {}\n{}\n{}", roff_text(usage), roff_text(command.get_description()), entries);
}

int manual_command() {
  std::string sections;
  visit_commands([&](const CLI::App& command) { sections += command_section(command); });
  print(Channel::output,
        fmt::format(page_in_roff, fmt::arg("version", build_configuration.version), fmt::arg("commands", sections)));
  return exit_passed;
}

}  // namespace

Action declare_manual(CLI::App&, CommonOptions&) {
  return manual_command;
}

}  // namespace memlings

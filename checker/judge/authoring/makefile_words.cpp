#include "judge/authoring/makefile_words.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "course/program.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

using Words = std::vector<std::string>;

Words words_of(std::string line) {
  line.erase(std::min(line.find('#'), line.size()));
  const std::size_t equals = line.find('=');
  // "FLAGS+=-O2" has no space before its first flag.
  if (!line.starts_with('\t') && equals != not_found && line.find(" -") > equals) line.replace(equals, 1, " = ");
  std::erase(line, '"');
  std::istringstream stream(line);
  return {std::istream_iterator<std::string>(stream), {}};
}

/// Only for a variable that is set to one plain word, as in `TILE ?= 16`.
std::string expanded(std::string word, const std::map<std::string, std::string>& variables) {
  for (const auto& [name, value] : variables) {
    for (const std::string& use : {"$(" + name + ")", "${" + name + "}"}) {
      if (const std::size_t at = word.find(use); at != not_found) word.replace(at, use.size(), value);
    }
  }
  return word;
}

void add_once(Words& words, const std::string& word) {
  if (std::ranges::find(words, word) == words.end()) words.push_back(word);
}

/// How many conditions a line opens, or closes.
int condition_step(const Words& line) {
  static const std::set<std::string> openers{"if", "ifdef", "ifndef", "ifeq", "ifneq"};
  const std::string first = line.front().substr(0, line.front().find('('));
  return openers.contains(first) ? 1 : first == "endif" ? -1 : 0;
}

}  // namespace

MakefileWords read_makefile_words(std::string_view text) {
  static const std::set<std::string> takes_next{"-D", "-I", "--default-stream", "-default-stream", "--fmad", "-fmad"};
  static const std::set<std::string> commands{"rm", "@rm", "-rm", "$(RM)", "mkdir", "@mkdir"};
  std::vector<Words> lines;
  std::map<std::string, std::string> variables;
  for (const std::string_view line : lines_of(text)) {
    Words words = words_of(std::string(line));
    std::erase_if(words, [](const std::string& word) { return word == "?" || word == ":"; });
    if (words.empty() || commands.contains(words.front())) continue;
    if (words.size() == 3 && words[1] == "=") {
      variables.try_emplace(words[0].substr(0, words[0].find_first_of("?:")), words[2]);
    }
    lines.push_back(std::move(words));
  }
  MakefileWords found;
  int depth = 0;
  for (const Words& line : lines) {
    depth += condition_step(line);
    // `debug: FLAGS += -DDEBUG` is for one target alone.
    const bool is_conditional = depth > 0 || (line.front().ends_with(':') && line.size() > 2 && line[1] != "=");
    for (std::size_t index = 0; index < line.size(); ++index) {
      std::string word = line[index];
      if (takes_next.contains(word) && index + 1 < line.size()) word += (word.size() > 2 ? "=" : "") + line[++index];
      word = expanded(word, variables);
      const std::filesystem::path name = word.substr(0, word.find_last_not_of(":)") + 1);
      ProgramFlags unused;
      if (word.starts_with('-') && word != "-o" && word != "-c") {
        add_once(!is_conditional && !contains(word, "$") && add_flag(unused, word) ? found.flags : found.other_flags,
                 word);
      } else if (is_source_file(name) || name.extension() == ".o") {
        add_once(found.stems, name.stem());
      }
    }
  }
  return found;
}

}  // namespace memlings

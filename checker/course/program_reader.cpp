#include "course/program_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "course/answer_files.hpp"
#include "course/folder_listing.hpp"
#include "course/lesson_material.hpp"
#include "course/stored_files.hpp"
#include "course/suggestion.hpp"
#include "course/toml_table.hpp"
#include "model/limits.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;
using Names = std::vector<std::string>;
using Places = std::map<std::string, fs::path>;

/// These may stand in the exercise, for all its cases, or in one case.
const Names comparison_keys{"outputs", "output_type", "tolerance", "ignore"};

std::string normal_name(const TomlTable& table, std::string_view key, std::string name) {
  std::ranges::replace(name, '\\', '/');
  const std::string normal = fs::path(name).lexically_normal();
  if (!is_inner_name(normal)) table.refuse(key, fmt::format("`{}` is no file inside the program's folder", name));
  return normal;
}

Names names_under(const TomlTable& table, std::string_view key) {
  Names names = table.texts(key);
  for (std::string& name : names) name = normal_name(table, key, name);
  return names;
}

Places places_in(const TomlTable& table, const fs::path& folder) {
  Places places;
  std::uint64_t size_in_bytes = 0;
  for (const fs::path& name : files_under(folder, fs::directory_options::follow_directory_symlink)) {
    if (is_backup(name) || !fs::is_regular_file(folder / name)) continue;
    places[name] = folder / name;
    size_in_bytes += fs::file_size(folder / name);
    if (places.size() <= limit::program_files && size_in_bytes <= limit::program_bytes) continue;
    table.refuse("name", fmt::format("{} holds more than the limit of {} files and {}", folder.string(),
                                     limit::program_files, size_text(limit::program_bytes)));
  }
  return places;
}

const fs::path& place_of(const TomlTable& table, std::string_view key, const std::string& name, const Places& places) {
  if (const auto found = places.find(name); found != places.end()) return found->second;
  Names known;
  for (const auto& [other, path] : places) known.push_back(other);
  table.refuse(key, fmt::format("the program's folder has no file `{}`{}", name, did_you_mean(name, known)));
}

void read_comparison(const TomlTable& table, ProgramCase& read) {
  static const std::map<std::string, OutputType> types{{"text", OutputType::text},
                                                       {"bytes", OutputType::bytes},
                                                       {"int", OutputType::ints},
                                                       {"float", OutputType::floats},
                                                       {"double", OutputType::doubles}};
  if (table.has("outputs")) read.outputs = names_under(table, "outputs");
  if (table.has("tolerance")) read.tolerance = table.number("tolerance");
  if (table.has("ignore")) read.ignored = table.texts("ignore");
  if (std::ranges::any_of(read.ignored, [](const std::string& text) { return trimmed(text).empty(); })) {
    table.refuse("ignore", "a blank text in `ignore` would leave out every line");
  }
  if (!table.has("output_type")) return;
  const auto type = types.find(table.text("output_type"));
  if (type == types.end()) {
    table.refuse("output_type", R"(`output_type` must be "text", "bytes", "int", "float" or "double")");
  }
  read.output_type = type->second;
}

void read_expected(const TomlTable& table, const Places& places, ProgramCase& read) {
  const auto expect = [&](const std::string& output, const TomlTable& holder, const std::string& key) {
    read.expected[output] = place_of(holder, key, normal_name(holder, key, holder.text(key)), places);
  };
  if (table.has("expect")) expect("", table, "expect");
  const std::optional<TomlTable> files = table.table("expect_outputs");
  for (const std::string& key : files ? files->keys() : Names()) {
    const std::string output = normal_name(*files, key, key);
    expect(output, *files, key);
    if (std::ranges::find(read.outputs, output) == read.outputs.end()) read.outputs.push_back(output);
  }
}

/// A program that finds no input may print nothing, as would every answer; and an unlisted output is never compared.
void refuse_unknown_files(const TomlTable& table, const ProgramCase& read) {
  for (const std::string& argument : read.arguments) {
    const fs::path name = fs::path(argument).lexically_normal();
    const auto resembles = [&](const auto& file) {
      const fs::path other = file.first;
      return (name.has_extension() && name.extension() == other.extension()) ||
             (name.has_parent_path() && name.parent_path() == other.parent_path());
    };
    if (argument.find_first_of("=, ") != not_found || argument.starts_with('-') || !is_inner_name(name) ||
        std::ranges::find(read.outputs, name.string()) != read.outputs.end() ||
        std::ranges::any_of(read.data, [&](const auto& file) { return file.first.starts_with(name.string()); }) ||
        std::ranges::none_of(read.data, resembles)) {
      continue;
    }
    table.refuse("args", fmt::format("the case has no data file `{}`; if the program writes it, list it in `outputs`",
                                     argument));
  }
}

ProgramCase read_case(const TomlTable& table, ProgramCase read, const Places& places) {
  Names keys{"name", "args", "stdin", "stdin_text", "files", "expect", "expect_outputs", "exit_status"};
  keys.insert(keys.end(), comparison_keys.begin(), comparison_keys.end());
  table.allow_only(keys);
  read.name = table.text("name");
  read.arguments = table.texts("args");
  if (table.has("args") && !table.spelled("args").starts_with('[') && contains(read.arguments.front(), " ")) {
    table.refuse("args", R"(`args` must be a list with one text for each argument, as in ["-n", "4"])");
  }
  if (table.has("stdin") && table.has("stdin_text")) table.refuse("stdin", "give `stdin` or `stdin_text`, not both");
  if (table.has("stdin")) {
    read.input_file = place_of(table, "stdin", normal_name(table, "stdin", table.text("stdin")), places);
  }
  read.input_text = table.text_or("stdin_text", "");
  const std::uint64_t status = table.whole_number("exit_status").value_or(0);
  if (status > 125) table.refuse("exit_status", "`exit_status` must be from 0 to 125");
  read.exit_status = static_cast<int>(status);
  for (const std::string& name : names_under(table, "files")) read.data[name] = place_of(table, "files", name, places);
  read_comparison(table, read);
  read_expected(table, places, read);
  return read;
}

/// No case gets an expected output, which an answer could print, or an output that an earlier run has left behind.
void add_data(ProgramCase& read, const Places& places, const std::vector<ProgramCase>& all) {
  for (const auto& [name, path] : places) {
    const auto expects_it = [&, &path = path](const ProgramCase& other) {
      return std::ranges::any_of(other.expected, [&](const auto& file) { return file.second == path; });
    };
    const bool is_output = std::ranges::find(read.outputs, name) != read.outputs.end();
    if (!is_code_file(name) && !is_output && std::ranges::none_of(all, expects_it)) read.data[name] = path;
  }
}

void add_cases(const TomlTable& holder, const ProgramCase& defaults, const Places& places,
               std::vector<ProgramCase>& cases) {
  const std::vector<TomlTable> tables = holder.tables("case");
  const std::size_t first = cases.size();
  for (const TomlTable& table : tables) {
    ProgramCase read = read_case(table, defaults, places);
    if (std::ranges::any_of(cases, [&](const ProgramCase& other) { return other.name == read.name; })) {
      table.refuse("name", fmt::format(R"(there already is a case "{}")", read.name));
    }
    cases.push_back(std::move(read));
  }
  for (std::size_t index = 0; index < tables.size(); ++index) {
    if (!tables[index].has("files")) add_data(cases[first + index], places, cases);
    refuse_unknown_files(tables[index], cases[first + index]);
  }
}

Names read_patterns(const TomlTable& table, std::string_view key, bool (*is_of_its_kind)(const fs::path&),
                    const Places& places) {
  const Names patterns = names_under(table, key);
  if (patterns.empty()) table.refuse(key, fmt::format("a program needs `{}`, a list of files", key));
  for (const std::string& pattern : patterns) {
    if (!is_of_its_kind(pattern) || has_wildcard(fs::path(pattern).parent_path())) {
      table.refuse(key, fmt::format("`{}` cannot stand in `{}`, which takes names such as kernels.cu and src/*.cu",
                                    pattern, key));
    }
  }
  for (const std::string& pattern : key == "sources" ? patterns : Names()) {
    // A student's own file may be gone for the moment, and `reset` brings it back.
    const bool is_students = std::ranges::count(names_under(table, "submit"), pattern) > 0;
    if (!has_wildcard(pattern) && !is_students) place_of(table, key, pattern, places);
  }
  return patterns;
}

std::string main_file_of(const TomlTable& table, const Program& program) {
  for (const Names* names : {&program.submit, &program.sources}) {
    for (const std::string& name : *names) {
      if (!has_wildcard(name) && program.takes(name)) return name;
    }
  }
  table.refuse("submit", "`submit` must name one of the student's files in full, with no `*`");
}

/// The sources, what they include, and the files that the cases name. These go out whatever they are called.
std::set<std::string> needed_files(const TomlTable& table, const Program& program, const Places& places) {
  const auto read = [&](const std::string& name) {
    return places.contains(name) ? read_if_possible(places.at(name)) : std::nullopt;
  };
  FileTexts code;
  for (const auto& [name, path] : places) {
    if (program.compiles(name) || program.takes(name)) code[name] = read(name).value_or("");
  }
  add_included_files(code, program.flags.include_dirs, read);
  std::set<std::string> needed;
  for (const auto& [name, text] : code) needed.insert(name);
  for (const TomlTable& entry : table.tables("case")) {
    const ProgramCase named = read_case(entry, program.defaults, places);
    for (const std::string& argument : named.arguments) needed.insert(fs::path(argument).lexically_normal());
    needed.insert(named.input_file.lexically_relative(program.folder));
    for (const Places* files : {&named.data, &named.expected}) {
      for (const auto& [name, path] : *files) needed.insert(path.lexically_relative(program.folder));
    }
  }
  return needed;
}

void sort_files(const TomlTable& table, const Places& places, Program& program) {
  if (table.has("given")) {
    program.given = names_under(table, "given");
    for (const std::string& name : program.given) place_of(table, "given", name, places);
    return;
  }
  const std::set<std::string> needed = needed_files(table, program, places);
  for (const auto& [name, path] : places) {
    if (program.takes(name)) continue;
    const bool is_withheld = !needed.contains(name) && may_hold_a_programs_answer(program.folder, name);
    (is_withheld ? program.withheld : program.given).push_back(name);
  }
}

/// `*.cu` must not carry off a solution that was left beside the skeleton.
void refuse_private_matches(const TomlTable& table, const Program& program, const Places& places) {
  for (const auto& [name, path] : places) {
    const bool is_named = std::ranges::count(program.submit, name) + std::ranges::count(program.sources, name) > 0;
    if (table.has("given") || is_named || !sounds_private(name)) continue;
    if (!program.takes(name) && !program.compiles(name)) continue;
    table.refuse("submit", fmt::format("a `*` here takes {}, which students would get; move it, or name it in full",
                                       path.string()));
  }
}

Places given_places(const Program& program) {
  Places places;
  for (const std::string& name : program.given) places[name] = program.folder / name;
  return places;
}

}  // namespace

Names program_keys() {
  Names keys{"sources", "submit", "flags", "given", "case"};
  keys.insert(keys.end(), comparison_keys.begin(), comparison_keys.end());
  return keys;
}

Program read_program(const TomlTable& table, const fs::path& folder) {
  if (!fs::is_directory(folder)) table.refuse("name", fmt::format("the folder {} is missing", folder.string()));
  const Places places = places_in(table, folder);
  Program program{.folder = folder,
                  .sources = read_patterns(table, "sources", is_source_file, places),
                  .submit = read_patterns(table, "submit", is_code_file, places)};
  program.main_file = main_file_of(table, program);
  for (const std::string& flag : table.texts("flags")) {
    if (add_flag(program.flags, flag)) continue;
    table.refuse("flags", fmt::format("`{}` is none of -DNAME, -DNAME=VALUE, -IFOLDER inside the program's, "
                                      "--use_fast_math, --fmad=false and --default-stream=per-thread",
                                      flag));
  }
  read_comparison(table, program.defaults);
  refuse_private_matches(table, program, places);
  sort_files(table, places, program);
  add_cases(table, program.defaults, given_places(program), program.cases);
  if (program.cases.empty()) table.refuse("name", "a program needs at least one [[exercise.case]]");
  return program;
}

std::vector<ProgramCase> program_cases(const Exercise& exercise) {
  const Program& program = exercise.program.value();
  std::vector<ProgramCase> cases = program.cases;
  ProgramCase defaults = program.defaults;
  defaults.is_hidden = true;
  for (const fs::path& path : exercise.hidden_cases) {
    const TomlTable file = TomlTable::read(path);
    file.allow_only({"format", "case"});
    if (!file.has("case")) file.refuse({}, "there is no [[case]]");
    Places places = places_in(file, path.parent_path());
    places.erase(path.filename());
    places.merge(given_places(program));
    add_cases(file, defaults, places, cases);
  }
  return cases;
}

}  // namespace memlings

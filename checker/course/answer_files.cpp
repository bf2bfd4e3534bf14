#include "course/answer_files.hpp"

#include <algorithm>
#include <set>

#include "course/lesson_material.hpp"
#include "course/stored_files.hpp"
#include "model/limits.hpp"
#include "support/encoding.hpp"
#include "support/record.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;
using namespace std::string_view_literals;

/// A decoded source never holds a zero byte.
constexpr std::string_view pack_heading = "\0memlings files, format 1\n"sv;

std::optional<FileTexts> files_in_pack(std::string_view answer) {
  FileTexts files;
  if (!answer.starts_with(pack_heading) || !from_record(answer.substr(pack_heading.size()), files)) return std::nullopt;
  return files;
}

/// Each with its opening quote or bracket.
std::vector<std::string> included_names(const std::string& bytes) {
  const std::optional<DecodedText> decoded = decode_text(bytes);
  const std::string text = with_plain_line_ends(without_byte_order_mark(decoded ? decoded->text : bytes));
  std::vector<std::string> names;
  for (std::string_view line : lines_of(text)) {
    line = trimmed(line);
    if (!line.starts_with('#') || !trimmed(line.substr(1)).starts_with("include")) continue;
    const std::size_t start = line.find_first_of("\"<");
    if (start == not_found) continue;
    std::string& name = names.emplace_back(line.substr(start, line.find_first_of("\">", start + 1) - start));
    std::ranges::replace(name, '\\', '/');
  }
  return names;
}

/// Which of a program's files `place` is. Under any other name it stands for the main one.
std::string name_at(const Program& program, const fs::path& place) {
  const std::string path = fs::absolute(place).lexically_normal();
  std::vector<std::string> names{program.main_file};
  for (const auto* more : {&program.submit, &program.sources, &program.given}) {
    names.insert(names.end(), more->begin(), more->end());
  }
  const auto found = std::ranges::find_if(names, [&](const std::string& name) { return path.ends_with('/' + name); });
  return found != names.end() ? *found : "";
}

std::optional<FileTexts> read_program_files(const Exercise& exercise, const fs::path& place) {
  const Program& program = *exercise.program;
  const fs::path folder = answer_folder(exercise, place);
  std::error_code unreadable;
  const bool is_renamed = !fs::is_directory(place, unreadable) && name_at(program, place).empty() && !is_header(place);
  const std::optional<std::string> main_text = read_if_possible(is_renamed ? place : folder / program.main_file);
  if (!main_text) return std::nullopt;
  FileTexts files{{program.main_file, *main_text}};
  for (const fs::path pattern : program.submit) {
    for (const fs::path& path : fs::directory_iterator(folder / pattern.parent_path() / ".", unreadable)) {
      const std::string name = pattern.parent_path() / path.filename();
      if (!program.takes(name) || files.contains(name) || (is_renamed && name == place.filename())) continue;
      if (const std::optional<std::string> text = read_if_possible(path)) files[name] = *text;
    }
  }
  return files;
}

/// `files` with what they include from `folder`, apart from what the skeleton includes too.
FileTexts with_own_includes(const Exercise& exercise, FileTexts files, const fs::path& folder,
                            const std::function<bool(const std::string&)>& is_wanted) {
  const std::vector<std::string> dirs = exercise.program.value_or(Program{}).flags.include_dirs;
  const auto read = [&](const std::string& name) { return read_if_possible(folder / name); };
  std::optional<FileTexts> courses;
  add_included_files(files, dirs, [&](const std::string& name) {
    const std::optional<std::string> text = is_wanted(name) ? read(name) : std::nullopt;
    if (text && !courses)
      add_included_files(courses.emplace(files_of(exercise, original_skeleton(exercise))), dirs, read);
    return text && !courses->contains(name) ? text : std::nullopt;
  });
  return files;
}

}  // namespace

std::string answer_name(const Exercise& exercise) {
  return exercise.program ? exercise.program->main_file : exercise.name + ".cu";
}

std::string packed(const FileTexts& files) {
  return std::string(pack_heading) + to_record(files);
}

FileTexts unpacked(std::string_view answer, const std::string& lone_name) {
  std::optional<FileTexts> files = files_in_pack(answer);
  return files ? std::move(*files) : FileTexts{{lone_name, std::string(answer)}};
}

std::string answer_of(const Exercise& exercise, const FileTexts& files) {
  return exercise.program || files.size() != 1 ? packed(files) : files.begin()->second;
}

FileTexts files_of(const Exercise& exercise, std::string_view answer) {
  FileTexts files = unpacked(answer, answer_name(exercise));
  // A kept skeleton may date from before a change of `submit`.
  std::erase_if(files, [&](const auto& file) {
    const std::string& name = file.first;
    return exercise.program ? !exercise.program->takes(name)
                            : name != answer_name(exercise) && !can_be_own_header(name);
  });
  return files;
}

std::string with_each_file(std::string_view answer,
                           const std::function<std::string(const std::string&, const std::string&)>& change) {
  std::optional<FileTexts> files = files_in_pack(answer);
  if (!files) return change("", std::string(answer));
  for (auto& [name, text] : *files) text = change(name, text);
  return packed(*files);
}

std::string code_of(std::string_view answer) {
  std::string code;
  for (const auto& [name, text] : unpacked(answer, "lone")) {
    if (is_inner_name(name)) code += text;
  }
  return code;
}

FileTexts files_to_hand_in(const std::string& exercise, std::string_view answer) {
  FileTexts files = unpacked(answer, exercise + ".cu");
  std::erase_if(files, [](const auto& file) { return !is_inner_name(file.first); });
  if (files.size() == 1 && files.contains(exercise + ".cu")) return files;
  FileTexts in_folder;
  for (auto& [name, text] : files) in_folder[fs::path(exercise) / name] = std::move(text);
  return in_folder;
}

fs::path answer_folder(const Exercise& exercise, const fs::path& place) {
  if (!exercise.program) return place.parent_path();
  if (std::error_code unreadable; fs::is_directory(place, unreadable)) return place;
  fs::path folder = place.parent_path();
  for (fs::path inner = fs::path(name_at(*exercise.program, place)).parent_path(); !inner.empty();
       inner = inner.parent_path()) {
    folder /= "..";
  }
  folder = folder.lexically_normal();
  return folder == "." ? fs::path() : folder;
}

std::optional<std::string> read_work(const Exercise& exercise, const fs::path& place) {
  if (!exercise.program) return read_if_possible(place);
  const std::optional<FileTexts> files = read_program_files(exercise, place);
  return files ? std::optional(packed(*files)) : std::nullopt;
}

std::optional<std::string> read_answer(const Exercise& exercise, const fs::path& place) {
  std::optional<std::string> work = read_work(exercise, place);
  if (!work || exercise.program) return work;
  return answer_of(
      exercise, with_own_includes(exercise, {{answer_name(exercise), *work}}, place.parent_path(), can_be_own_header));
}

std::vector<std::string> includes_left_out(const Exercise& exercise, const fs::path& place) {
  const std::optional<std::string> answer = read_answer(exercise, place);
  if (!answer) return {};
  const FileTexts taken = files_of(exercise, *answer);
  const auto is_own = [&](const std::string& name) {
    return !exercise.program || std::ranges::count(exercise.program->given, name) == 0;
  };
  std::vector<std::string> names;
  for (const auto& [name, text] : with_own_includes(exercise, taken, answer_folder(exercise, place), is_own)) {
    if (!taken.contains(name)) names.push_back(name);
  }
  return names;
}

bool can_be_own_header(const std::string& name) {
  return is_inner_name(name) && is_header(name) && !name.starts_with("checks/");
}

void add_included_files(FileTexts& files, const std::vector<std::string>& include_dirs,
                        const std::function<std::optional<std::string>(const std::string&)>& read) {
  std::vector<std::string> unread;
  for (const auto& [name, text] : files) unread.push_back(name);
  std::set<std::string> missing;
  while (!unread.empty() && files.size() < limit::program_files) {
    const fs::path includer = unread.back();
    unread.pop_back();
    for (const std::string& included : included_names(files.at(includer))) {
      std::vector<std::string> dirs = include_dirs;
      if (included.starts_with('"')) dirs.insert(dirs.begin(), includer.parent_path());
      for (const fs::path dir : dirs) {
        const std::string name = (dir / included.substr(1)).lexically_normal();
        if (files.contains(name)) break;
        if (!missing.insert(name).second) continue;
        const std::optional<std::string> text = read(name);
        if (!text) continue;
        files[name] = *text;
        unread.push_back(name);
        break;
      }
    }
  }
}

}  // namespace memlings

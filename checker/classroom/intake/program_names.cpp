#include "classroom/intake/program_names.hpp"

#include <algorithm>

#include "classroom/text_forms.hpp"
#include "course/folder_listing.hpp"
#include "course/lesson_material.hpp"
#include "course/suggestion.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;

fs::path without_notepads_ending(const std::string& name) {
  const std::string lower = lower_case(name);
  return lower.ends_with(".txt") ? lower.substr(0, lower.rfind('.')) : lower;
}

/// Of several files with one name, the one whose folders fit best.
std::optional<ProgramFile> as_file_of(const SubmittedFile& file, const Exercise& exercise, const Syllabus& syllabus) {
  std::vector<std::string> names = exercise.program->given;
  for (const auto& [name, text] : syllabus.skeletons.at(exercise.name)) names.push_back(name);
  const std::string path = joined(file.entry.path, "/");
  const auto fit_of = [&](const std::string& name) {
    return std::tuple(path.ends_with('/' + name) ? name.size() : 0, fs::path(name).filename().string().size(),
                      exercise.program->takes(name));
  };
  std::optional<ProgramFile> best;
  for (const std::string& name : names) {
    const std::optional<int> copy_number = copy_number_of(file, name);
    if (copy_number && (!best || fit_of(name) > fit_of(best->name))) best = {&exercise, name, *copy_number};
  }
  return best;
}

}  // namespace

std::optional<int> copy_number_of(const SubmittedFile& file, const std::string& wanted) {
  // Loose files have the student's name in front.
  const std::string& owner = file.sender.name;
  const bool has_owner = file.entry.path.size() == file.own_depth && file.sender.file.empty() && !owner.empty() &&
                         file.own_name.size() > owner.size() && file.own_name.starts_with(owner);
  const fs::path name = without_notepads_ending(file.own_name.substr(has_owner ? owner.size() + 1 : 0));
  const fs::path plain = lower_case(fs::path(wanted).filename().string());
  const std::string stem = name.stem();
  if (name.extension() != plain.extension() || !stem.starts_with(plain.stem().string())) return std::nullopt;
  const std::string suffix = stem.substr(plain.stem().string().size());
  if (suffix.empty()) return 0;
  return suffix.find_first_of(" -(") == 0 ? copy_number_in(suffix) : std::nullopt;
}

std::string stem_of_answer(const Exercise& exercise) {
  return folded_name(fs::path(answer_name(exercise)).stem().string());
}

bool may_be_part(const std::string& name, const Syllabus& syllabus) {
  const fs::path plain = without_notepads_ending(name);
  if (is_header(plain)) return true;
  for (const auto& [exercise_name, exercise] : syllabus.assigned) {
    for (const fs::path pattern : exercise->program ? exercise->program->submit : std::vector<std::string>()) {
      if (ending_of(pattern) != plain.extension()) continue;
      if (has_wildcard(pattern) || contains(folded_name(name), folded_name(pattern.stem().string()))) return true;
    }
  }
  return false;
}

const Exercise* program_around(const SubmittedFile& file, const Syllabus& syllabus) {
  std::vector<std::string> names;
  for (const auto& [name, exercise] : syllabus.programs) names.push_back(name);
  const std::vector<std::string>& path = file.entry.path;
  // An archive that is a student's whole upload may be named after its program too.
  for (std::size_t depth = path.size(); depth-- > std::max<std::size_t>(file.own_depth, 1);) {
    const std::string folder = without_archive_ending(path[depth - 1]);
    const bool is_upload = depth == file.own_depth;
    if (is_upload && folder == path[depth - 1]) continue;
    if (const auto match = match_exercise(folder + ".cu", names)) return syllabus.programs.at(match->exercise);
  }
  return nullptr;
}

std::vector<ProgramFile> as_program_files(const SubmittedFile& file, const Syllabus& syllabus) {
  std::vector<ProgramFile> found;
  if (syllabus.programs.empty()) return found;
  const Exercise* const around = program_around(file, syllabus);
  // In a clone, what lies outside a program's folder belongs to the other exercises.
  if (around == nullptr && std::ranges::count(file.entry.path, "lessons") > 0) return found;
  for (const auto& [name, exercise] : syllabus.assigned) {
    if (!exercise->program || (around != nullptr && around->name != name)) continue;
    if (const std::optional<ProgramFile> as_its = as_file_of(file, *exercise, syllabus)) found.push_back(*as_its);
  }
  const auto is_given = [](const ProgramFile& it) { return !it.exercise->program->takes(it.name); };
  if (!std::ranges::all_of(found, is_given)) std::erase_if(found, is_given);
  return found;
}

}  // namespace memlings::classroom

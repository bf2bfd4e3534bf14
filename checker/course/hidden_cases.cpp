#include "course/hidden_cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "course/folder_listing.hpp"
#include "course/program_reader.hpp"
#include "course/suggestion.hpp"
#include "course/tasks.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

/// Texts are joined before they are decoded, which UTF-16 does not survive.
std::string joinable_text(const fs::path& path) {
  std::string text = read_file(path);
  if (text.find('\0') != std::string::npos) {
    throw UsageError(fmt::format("{}:1: this is UTF-16 or no text at all; save it as UTF-8", path.string()));
  }
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

bool is_host_source(const fs::path& name) {
  static const std::set<std::string> endings{".c", ".c++", ".cc", ".cpp", ".cxx"};
  return endings.contains(ending_of(name));
}

bool is_source(const fs::path& name) {
  return is_host_source(name) || ending_of(name) == ".cu";
}

/// "Pin-It.cpp.txt" gives "pin_it".
std::string first_word(const fs::path& name) {
  const std::string text = name.filename().string();
  return folded_name(text.substr(0, text.find('.')));
}

bool sounds_hidden(const fs::path& part) {
  static const std::set<std::string> words{"hidden", "hidden_case", "hidden_cases", "hidden_checks", "hidden_tests"};
  return words.contains(first_word(part));
}

bool is_part_of(const Exercise& exercise, const fs::path& path) {
  return path == exercise.driver || path == exercise.course_file || path == exercise.solution;
}

/// One root's files, each of which is taken as hidden cases, refused, or none of our business.
class CaseSorter {
 public:
  CaseSorter(const fs::path& root, bool is_added, std::vector<Lesson>& lessons) : root_(root), is_added_(is_added) {
    for (Lesson& lesson : lessons) {
      for (Exercise& exercise : lesson.exercises) exercises_[exercise.name] = &exercise;
    }
  }

  /// `name` is relative to the root, here and below.
  void sort(const fs::path& name) const {
    if (Exercise* const program = program_around(name)) return sort_in_program(*program, name);
    Exercise* const exercise = exercise_of(name);
    if (exercise != nullptr && is_part_of(*exercise, root_ / name)) return;
    if (exercise != nullptr && !exercise->program &&
        (name == hidden_cases_name(*exercise) || name == name_among_drivers(*exercise))) {
      exercise->hidden_cases.push_back(root_ / name);
    } else if (seems_meant_as_cases(name)) {
      refuse(name);
    }
  }

 private:
  static fs::path name_among_drivers(const Exercise& exercise) {
    return fs::path("lessons") / exercise.lesson / "checks" / (exercise.name + ".cpp");
  }

  Exercise* exercise_of(const fs::path& name) const {
    const auto found = exercises_.find(first_word(name));
    return found == exercises_.end() ? nullptr : found->second;
  }

  /// For a name such as "hidden/LESSON/NAME/data.txt".
  Exercise* program_around(const fs::path& name) const {
    const std::vector<fs::path> parts(name.begin(), name.end());
    const auto found = parts.size() > 3 ? exercises_.find(parts[2]) : exercises_.end();
    const bool is_inside = found != exercises_.end() && found->second->program && parts[1] == found->second->lesson;
    return is_inside && (parts[0] == "lessons" || parts[0] == "solutions" || parts[0] == hidden_folder) ? found->second
                                                                                                        : nullptr;
  }

  void sort_in_program(Exercise& exercise, const fs::path& name) const {
    const fs::path cases = hidden_cases_name(exercise);
    const fs::path folder = name.parent_path();
    if (name == cases) {
      exercise.hidden_cases.push_back(root_ / name);
      program_cases(exercise);  // A mistake in them is told now, and not in each student's verdict.
    } else if (*name.begin() == hidden_folder
                   ? !fs::exists(root_ / cases)
                   : name.filename() == cases.filename() || std::any_of(folder.begin(), folder.end(), sounds_hidden)) {
      refuse_for(exercise, name);
    }
  }

  [[noreturn]] void refuse_for(const Exercise& exercise, const fs::path& name) const {
    throw UsageError(fmt::format("{}: this would never run; the hidden cases of `{}` belong in {}",
                                 (root_ / name).string(), exercise.name,
                                 (root_ / hidden_cases_name(exercise)).string()));
  }

  bool seems_meant_as_cases(const fs::path& name) const {
    if (*name.begin() == hidden_folder) return true;
    if (is_backup(name)) return false;
    const Exercise* const exercise = exercise_of(name);
    const fs::path folder = name.parent_path();
    if (std::any_of(folder.begin(), folder.end(), sounds_hidden)) return is_source(name) || exercise != nullptr;
    if (std::find(folder.begin(), folder.end(), "checks") != folder.end()) {
      const std::size_t past_exercise = exercise != nullptr ? exercise->name.size() : 0;
      if (folded_name(name.filename().string()).find(hidden_folder, past_exercise) != not_found) return true;
      if (exercise != nullptr) return is_source(name) || root_ / folder != exercise->driver.parent_path();
      // A driver may wait beside its skeleton for their entry in `lesson.toml`.
      return is_source(name) && !fs::exists(root_ / folder.parent_path() / (name.stem().string() + ".cu"));
    }
    // In a checkout such a file may be a student's.
    return is_added_ && is_host_source(name) && folder.filename() != "listings" &&
           (exercise != nullptr || contains(folded_name(name.filename().string()), hidden_folder));
  }

  [[noreturn]] void refuse(const fs::path& name) const {
    const std::string path = (root_ / name).string();
    if (const Exercise* const exercise = exercise_of(name)) refuse_for(*exercise, name);
    std::vector<std::string> names;
    names.reserve(exercises_.size());
    for (const auto& [known, exercise] : exercises_) names.push_back(known);
    throw UsageError(fmt::format("{}: hidden cases belong in {}/LESSON/NAME.cpp, and there is no exercise `{}`{}", path,
                                 hidden_folder, first_word(name), did_you_mean(first_word(name), names)));
  }

  fs::path root_;
  bool is_added_;
  std::map<std::string, Exercise*> exercises_;
};

}  // namespace

fs::path hidden_cases_name(const Exercise& exercise) {
  return fs::path(hidden_folder) / exercise.lesson / (exercise.name + (exercise.program ? "/cases.toml" : ".cpp"));
}

std::string hidden_source(const Exercise& exercise) {
  std::string source;
  for (const fs::path& path : exercise.hidden_cases) source += without_byte_order_mark(joinable_text(path));
  return source;
}

std::string driver_source(const Exercise& exercise) {
  if (exercise.hidden_cases.empty()) return in_task(exercise.task, read_file(exercise.driver));
  return in_task(exercise.task, joinable_text(exercise.driver) + hidden_source(exercise));
}

void attach_hidden_cases(const fs::path& root, bool is_added, std::vector<Lesson>& lessons) {
  constexpr auto with_links = fs::directory_options::follow_directory_symlink;
  const CaseSorter sorter(root, is_added, lessons);
  // The rest of a root may hold anything, such as handouts and a class's submissions.
  std::set<fs::path> tops;
  std::error_code unreadable;
  for (const fs::directory_entry& entry : fs::directory_iterator(root, unreadable))
    tops.insert(entry.path().filename());
  tops.insert({"lessons", hidden_folder});
  for (const fs::path& top : tops) {
    if (fs::exists(fs::symlink_status(root / top, unreadable)) && !fs::is_directory(root / top, unreadable)) {
      sorter.sort(top);
    } else if (top == "lessons" || top == "checks" || sounds_hidden(top)) {
      for (const fs::path& name : files_under(root / top, with_links)) sorter.sort(top / name);
    } else if (top == "solutions") {
      // An instructor may have closed this folder to students.
      const auto options = with_links | fs::directory_options::skip_permission_denied;
      for (const fs::path& name : files_under(root / top, options)) sorter.sort(top / name);
    }
  }
}

}  // namespace memlings

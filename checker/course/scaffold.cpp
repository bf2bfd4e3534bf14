#include "course/scaffold.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "course/hidden_cases.hpp"
#include "course/own_sources.hpp"
#include "course/toml_table.hpp"
#include "support/files.hpp"

namespace memlings {
namespace {

namespace fs = std::filesystem;

/// Changes to files that can be undone.
class Edits {
 public:
  void write(const fs::path& path, const std::string& bytes) {
    const std::size_t known_count = new_paths_.size();
    for (fs::path part = path; !fs::exists(part); part = part.parent_path()) new_paths_.push_back(part);
    std::reverse(new_paths_.begin() + static_cast<std::ptrdiff_t>(known_count), new_paths_.end());
    if (fs::exists(path)) old_contents_[path] = read_file(path);
    write_file_atomically(path, bytes);
    written_.push_back(path);
  }

  void create(const fs::path& path, const std::string& bytes) {
    if (fs::exists(fs::symlink_status(path))) throw UsageError(fmt::format("{} already exists", path.string()));
    write(path, bytes);
  }

  void undo() const {
    std::error_code ignored;
    for (auto path = new_paths_.rbegin(); path != new_paths_.rend(); ++path) fs::remove(*path, ignored);
    for (const auto& [path, bytes] : old_contents_) write_file_atomically(path, bytes);
  }

  const std::vector<fs::path>& written() const { return written_; }

 private:
  std::vector<fs::path> written_;
  std::vector<fs::path> new_paths_;  ///< A folder comes before what it holds.
  std::map<fs::path, std::string> old_contents_;
};

struct NewExercise {
  std::string lesson;
  std::string title;
  std::string name;
  bool is_lesson_new = false;
};

/// "20-texture-memory" gives "Texture memory".
std::string title_from(const std::string& lesson) {
  std::string title = lesson.substr(lesson.find_first_not_of("0123456789-_"));
  std::replace(title.begin(), title.end(), '-', ' ');
  title.front() = static_cast<char>(std::toupper(title.front()));
  return title;
}

NewExercise read_request(const Course& course, const std::string& typed) {
  std::string text = typed.starts_with("lessons/") ? typed.substr(typed.find('/') + 1) : typed;
  if (text.ends_with(".cu")) text.resize(text.rfind('.'));
  const std::size_t slash = text.find('/');
  if (slash == std::string::npos) {
    throw UsageError(fmt::format("name a lesson and an exercise, as in `20-extras/add_offset`, not `{}`", typed));
  }
  const std::string lesson = text.substr(0, slash);
  const std::string name = text.substr(slash + 1);
  if (!is_exercise_name(name)) {
    throw UsageError(fmt::format("the name `{}` must start with a letter, and hold only a-z, 0-9 and _", name));
  }
  for (const Exercise* exercise : course.exercises()) {
    if (exercise->name == name)
      throw UsageError(fmt::format("{} already has an exercise `{}`", exercise->lesson, name));
  }
  if (const Lesson* known = course.lesson_called(lesson)) return {known->name, known->title, name};
  if (lesson.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos ||
      lesson.find_first_not_of("0123456789-_") == std::string::npos || lesson.starts_with('-')) {
    throw UsageError(
        fmt::format("there is no lesson `{}`; name a new one like `20-extras`, with a-z, 0-9 and -", lesson));
  }
  return {lesson, title_from(lesson), name, true};
}

/// The text of a TOML file that is to grow, ending with a line break.
std::string text_to_extend(const fs::path& path, const std::string& if_new) {
  const std::string text = fs::exists(path) ? read_file(path) : fmt::format("format = {}\n{}", file_format, if_new);
  return text.ends_with('\n') ? text : text + '\n';
}

std::string variants_with_skeleton(const fs::path& path, const std::string& entry) {
  std::string text = text_to_extend(path, "");
  if (!fs::exists(path) || !TomlTable::read(path).has("skeleton")) return text + "\n[skeleton]\n" + entry;
  std::size_t end_of_heading = 0;
  for (int line = TomlTable::read(path).where("skeleton").line; line > 0; --line) {
    end_of_heading = text.find('\n', end_of_heading) + 1;
  }
  return text.insert(end_of_heading, entry);
}

void write_exercise(const fs::path& home, const fs::path& root, const NewExercise& exercise, Edits& edits) {
  const auto filled = [&](const std::string& name) {
    return filled_template(home, "course/templates/" + name, {{"NAME", exercise.name}, {"TITLE", exercise.title}});
  };
  const fs::path lesson_dir = root / "lessons" / exercise.lesson;
  const fs::path solution_dir = root / "solutions" / exercise.lesson;
  const fs::path manifest = lesson_dir / "lesson.toml";
  const fs::path variants = solution_dir / "variants.toml";
  edits.create(lesson_dir / (exercise.name + ".cu"), filled("skeleton.cu"));
  edits.create(lesson_dir / "checks" / (exercise.name + ".cpp"), filled("driver.cpp"));
  edits.create(solution_dir / (exercise.name + ".cu"), filled("solution.cu"));
  if (exercise.is_lesson_new) edits.create(lesson_dir / "README.md", filled("page.txt"));
  edits.write(manifest, text_to_extend(manifest, "title = " + toml_string(exercise.title)) + filled("lesson.toml"));
  edits.write(variants,
              variants_with_skeleton(variants, exercise.name + " = \"wrong-result\"\n") + filled("variants.toml"));
}

void write_program(const fs::path& root, const NewExercise& exercise, const NewProgram& program, Edits& edits) {
  const fs::path lesson_dir = root / "lessons" / exercise.lesson;
  const fs::path manifest = lesson_dir / "lesson.toml";
  for (const auto& [name, bytes] : program.files) edits.create(lesson_dir / exercise.name / name, bytes);
  for (const auto& [name, bytes] : program.solution) {
    edits.create(root / "solutions" / exercise.lesson / exercise.name / name, bytes);
  }
  if (exercise.is_lesson_new) {
    edits.create(lesson_dir / "README.md",
                 fmt::format("# {}\n\nComplete the program `{}`.\n", exercise.title, exercise.name));
  }
  edits.write(manifest, fmt::format("{}\n[[exercise]]\nname = {}\n{}",
                                    text_to_extend(manifest, "title = " + toml_string(exercise.title)),
                                    toml_string(exercise.name), program.keys));
}

}  // namespace

Scaffold add_exercise(const std::vector<fs::path>& roots, const std::string& typed,
                      const std::optional<NewProgram>& program) {
  const fs::path& root = roots.back();
  std::vector<fs::path> existing_roots = roots;
  if (roots.size() > 1 && !fs::exists(root / "lessons")) existing_roots.pop_back();
  const NewExercise exercise = read_request(Course(existing_roots), typed);
  Edits edits;
  try {
    if (program) {
      write_program(root, exercise, *program, edits);
    } else {
      write_exercise(roots.front(), root, exercise, edits);
    }
    // Lines were added to the author's own files, so make sure that they still read.
    const Course course(roots);
    const Exercise& added = *course.find(exercise.name).exercises.front();
    load_expectations(added);
    // A copy may be left from a removed exercise of this name.
    fs::remove(added.skeleton);
    return {exercise.name, edits.written(), root / hidden_cases_name(added)};
  } catch (...) {
    edits.undo();
    throw;
  }
}

}  // namespace memlings

#include "classroom/intake/answer_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "classroom/intake/program_names.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;

fs::path path_of(const SubmittedFile& file) {
  return joined(file.entry.path, "/");
}

class PartFinder {
 public:
  PartFinder(const Exercise& exercise, const std::string& name, const SubmittedFile& first,
             const std::vector<const SubmittedFile*>& files, const Syllabus& syllabus)
      : exercise_(exercise), syllabus_(syllabus), first_(first), folder_(path_of(first).parent_path()), used_{&first} {
    parts_.texts[name] = syllabus.results.answer_text(first.answer);
    const std::string inner = fs::path(name).parent_path();
    if (folder_.string().ends_with('/' + inner))
      folder_ = folder_.string().erase(folder_.string().size() - inner.size());
    for (const SubmittedFile* file : files) {
      const Exercise* const around = program_around(*file, syllabus);
      const bool is_anothers =
          around != nullptr && around != program_around(first, syllabus) && around->name != exercise.name;
      if (!is_anothers && (!file->answer.empty() || !file->entry.problem.empty())) files_.push_back(file);
    }
  }

  AnswerParts find() && {
    if (!exercise_.program) {
      add_included_files(parts_.texts, {}, [&](const std::string& name) {
        return can_be_own_header(name) && !is_courses(name) ? take(name) : std::nullopt;
      });
      return std::move(parts_);
    }
    const Program& program = *exercise_.program;
    for (const auto& [name, text] : syllabus_.skeletons.at(exercise_.name)) {
      if (!parts_.texts.contains(name)) parts_.texts[name] = take(name).value_or(text);
    }
    const auto take_own = [&](const std::string& name) { return program.takes(name) ? take(name) : std::nullopt; };
    add_included_files(parts_.texts, program.flags.include_dirs, take_own);
    for (const SubmittedFile* file : files_) {
      if (used_.contains(file) || !is_source_file(file->own_name)) continue;
      const std::string name = name_beside_first(*file);
      if (parts_.texts.contains(name) || !program.compiles(name) || is_known(*file)) continue;
      if (const std::optional<std::string> text = take_own(name)) parts_.texts[name] = *text;
    }
    add_included_files(parts_.texts, program.flags.include_dirs, take_own);
    return std::move(parts_);
  }

 private:
  /// The course's own headers are never replaced.
  bool is_courses(const std::string& name) const {
    std::error_code unreadable;
    return fs::exists(exercise_.lesson_folder() / name, unreadable) ||
           fs::exists(syllabus_.home / "common" / name, unreadable);
  }

  /// Whether it is another exercise's answer, or another copy of one of the program's files.
  bool is_known(const SubmittedFile& file) const {
    const std::optional<NameMatch> match = match_exercise(file.own_name, syllabus_.course_exercises);
    return !as_program_files(file, syllabus_).empty() ||
           (match && match->is_plain && !syllabus_.programs.contains(match->exercise) &&
            syllabus_.assigned.contains(match->exercise));
  }

  /// Without what a platform has added, to the name or to a second upload of it.
  std::string name_beside_first(const SubmittedFile& file) const {
    std::string name = file.own_name;
    for (const SubmittedFile* other : files_) {
      if (other->own_name.size() < name.size() && copy_number_of(file, other->own_name)) name = other->own_name;
    }
    return (path_of(file).parent_path() / name).lexically_relative(folder_.empty() ? "." : folder_).lexically_normal();
  }

  auto merits_of(const SubmittedFile& file, const std::string& name, int copy_number) const {
    const FileTexts& skeleton = syllabus_.skeletons.at(exercise_.name);
    const bool is_changed = !skeleton.contains(name) || file.likeness != likeness_of(skeleton.at(name));
    const fs::path path = path_of(file);
    const fs::path wanted = (folder_ / name).lexically_normal();
    const bool is_in_place = path.parent_path() == wanted.parent_path();
    const auto nearness = std::ranges::mismatch(file.entry.path, first_.entry.path).in1 - file.entry.path.begin();
    const bool is_loose = file.entry.path.size() == file.own_depth;
    // One that is packed with the first file beats a namesake in another archive, but not a later upload of its own.
    return std::tuple(file.sender.handed_in, is_changed, is_in_place || is_loose, file.sender.upload, nearness,
                      copy_number, file.entry.modified);
  }

  std::optional<std::string> take(const std::string& name) {
    std::vector<std::pair<const SubmittedFile*, int>> rivals;
    for (const SubmittedFile* file : files_) {
      const std::optional<int> copy_number = copy_number_of(*file, name);
      if (copy_number && !used_.contains(file)) rivals.emplace_back(file, *copy_number);
    }
    if (rivals.empty()) return std::nullopt;
    const SubmittedFile* const best = std::ranges::max_element(rivals, {}, [&](const auto& rival) {
                                        return merits_of(*rival.first, name, rival.second);
                                      })->first;
    used_.insert(best);
    parts_.chosen.push_back(best);
    for (const auto& [rival, copy_number] : rivals) {
      if (rival->answer != best->answer) parts_.passed_over.emplace_back(rival, best);
    }
    if (parts_.chosen.size() >= limit::answer_files) {
      parts_.problem = fmt::format("the answer has more than the limit of {} files", limit::answer_files);
    } else if (best->answer.empty()) {
      parts_.problem = fmt::format("{}: {}", name, best->entry.problem);
    }
    return parts_.problem.empty() ? std::optional(syllabus_.results.answer_text(best->answer)) : std::nullopt;
  }

  const Exercise& exercise_;
  const Syllabus& syllabus_;
  const SubmittedFile& first_;
  fs::path folder_;  ///< Where the names of the answer's files start.
  std::set<const SubmittedFile*> used_;
  std::vector<const SubmittedFile*> files_;
  AnswerParts parts_;
};

}  // namespace

AnswerParts gather_parts(const Exercise& exercise, const std::string& name, const SubmittedFile& first,
                         const std::vector<const SubmittedFile*>& files, const Syllabus& syllabus) {
  return PartFinder(exercise, name, first, files, syllabus).find();
}

}  // namespace memlings::classroom

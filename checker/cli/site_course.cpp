#include "cli/site_course.hpp"

#include "course/skeletons.hpp"
#include "model/limits.hpp"
#include "output/json/json_text.hpp"
#include "support/files.hpp"

namespace memlings {
namespace {

/// The skeleton goes to `scratch`, so that no student's edit is published.
RawJson describe_exercise(const Exercise& exercise, const std::filesystem::path& scratch) {
  const std::filesystem::path skeleton = scratch / "skeletons" / exercise.course_file.filename();
  write_file_atomically(skeleton, original_skeleton(exercise));
  JsonList requirements;
  for (const Requirement& requirement : exercise.requirements) requirements.add(requirement.name);
  JsonObject json;
  json.add("name", exercise.name).add("file", exercise.course_file).add("skeleton", skeleton);
  json.add("solution", exercise.solution).add("hints", json_list(exercise.hints));
  return json.add("requirements", requirements.done()).done();
}

}  // namespace

std::string describe_course(const Course& course, const std::filesystem::path& scratch) {
  JsonList lessons;
  for (const Lesson& lesson : course.lessons()) {
    JsonList exercises;
    for (const Exercise& exercise : lesson.exercises) exercises.add(describe_exercise(exercise, scratch));
    JsonObject json;
    json.add("name", lesson.name).add("title", lesson.title).add("folder", lesson.folder);
    lessons.add(json.add("exercises", exercises.done()).done());
  }
  JsonList roots;
  for (const std::filesystem::path& root : course.roots()) roots.add(root);
  return JsonObject()
      .add("roots", roots.done())
      .add("lessons", lessons.done())
      .add("page_bytes", limit::site_page_bytes)
      .done()
      .text;
}

}  // namespace memlings

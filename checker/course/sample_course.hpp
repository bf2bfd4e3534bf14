#pragma once
#include <doctest/doctest.h>

#include <string>

#include "course/course.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings {

/// For tests: a course of two small lessons in a folder of its own.
class SampleCourse {
 public:
  SampleCourse() {
    add_lesson("01-pointers", {"out_parameter", "deep_copy"});
    add_lesson("02-pinned-memory", {"pin_it"});
  }

  void add_lesson(const std::string& lesson, const std::vector<std::string>& names) const {
    std::string manifest = "format = 1\ntitle = \"A title\"\n";
    for (const std::string& name : names) {
      manifest += "[[exercise]]\nname = \"" + name + "\"\npoints = 10\nhints = [\"a\", \"b\"]\nremember = \"This.\"\n";
      write("lessons/" + lesson + "/" + name + ".cu", "skeleton of " + name);
      write("lessons/" + lesson + "/checks/" + name + ".cpp", "driver");
      write("solutions/" + lesson + "/" + name + ".cu", "solution of " + name);
    }
    write("lessons/" + lesson + "/lesson.toml", manifest);
    write("lessons/" + lesson + "/README.md", "# A page");
  }

  void write(const std::string& name, std::string_view bytes) const { write_file_atomically(root() / name, bytes); }
  const std::filesystem::path& root() const { return scratch_.path(); }
  Course load() const { return Course({root()}); }
  Exercise exercise(const std::string& name) const { return *load().find(name).exercises.front(); }

  /// The message of the `UsageError` that `action` throws, with paths relative to the course.
  template <typename Action>
  std::string refusal_of(Action action) const {
    try {
      action();
    } catch (const UsageError& error) {
      std::string message = error.what();
      const std::string prefix = root().string() + "/";
      const std::size_t start = message.find(prefix);
      return start == std::string::npos ? message : message.erase(start, prefix.size());
    }
    return "nothing was refused";
  }

 private:
  ScratchDir scratch_;
};

}  // namespace memlings

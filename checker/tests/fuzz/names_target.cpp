#include <set>

#include "classroom/archives/zip_writer.hpp"
#include "classroom/intake/intake.hpp"
#include "classroom/text_forms.hpp"
#include "course/sample_course.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "tests/fuzz/targets.hpp"

namespace memlings::fuzz {
namespace {

using classroom::Layout;

/// Our writer takes only UTF-8, so the names go into the finished zip, over blanks of their length.
std::string zip_of(const std::vector<std::string>& paths) {
  std::vector<classroom::ZipEntry> entries;
  entries.reserve(paths.size());
  for (const std::string& path : paths) {
    entries.push_back({std::string(path.size(), '_'), std::to_string(path.size() % 3)});
  }
  std::string zip = classroom::zip_bytes(entries);
  std::size_t at = 0;
  for (const auto& [signature, header_size] : {std::pair{"PK\3\4", 30}, std::pair{"PK\1\2", 46}}) {
    for (const std::string& path : paths) {
      at = zip.find(signature, at) + header_size;
      zip.replace(at, path.size(), path);
      at += path.size();
    }
  }
  return zip;
}

void check_students(const classroom::Intake& intake) {
  constexpr std::size_t longest_file_name = 255;
  std::set<std::string> folders;
  for (const classroom::Student& student : intake.students) {
    const std::string& folder = student.folder;
    insist(!student.label.empty(), "a student has a label");
    insist(!folder.empty() && folder.size() < longest_file_name && folder.find_first_of("/\\. ") == folder.npos,
           "a student's folder has a plain name");
    insist(folders.insert(classroom::lower_case(folder)).second, "no two students share a folder");
    insist(recoded(student.label, "UTF-8", "UTF-16LE").has_value(), "a label is UTF-8");
  }
}

}  // namespace

std::string names_target(std::string_view input) {
  static const SampleCourse sample;
  static const Course course = sample.load();
  static const classroom::Assignment assignment = classroom::choose_assignment(course, {.lessons = {"01"}});

  std::vector<std::string> paths = split(input, '\n');
  std::erase(paths, "");
  classroom::IntakeRequest request{sample.root() / "class.zip"};
  for (const Layout layout : classroom::all_layouts) {
    if (input.starts_with(name_of(layout))) request.layout = layout;  // As `--layout` does.
  }
  write_file_atomically(request.download, zip_of(paths));
  try {
    check_students(take_in(request, course, assignment, classroom::ResultsFolder(sample.root() / "out")));
    return "";
  } catch (const UsageError& error) {
    return error.what();
  }
}

}  // namespace memlings::fuzz

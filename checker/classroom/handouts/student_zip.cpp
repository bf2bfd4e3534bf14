#include "classroom/handouts/student_zip.hpp"

#include "classroom/handouts/bundle.hpp"
#include "compile/snapshot.hpp"
#include "compile/source_text.hpp"
#include "model/limits.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings::classroom {
namespace {

/// The headers that `answer` reaches and the skeleton does not, apart from those of `common/`.
std::vector<std::string> headers_of_its_own(const Installation& installation, const Exercise& exercise,
                                            const std::string& answer) {
  const HeaderSearch search{.common_dir = installation.home / "common"};
  std::vector<std::string> names;
  try {
    const Snapshot given = take_snapshot(exercise.file, original_skeleton(exercise), search);
    for (const SourceCopy& copy : take_snapshot(exercise.file, answer, search)) {
      if (find_copy(given, copy.name) != nullptr || copy.recorded_path.starts_with(recorded_library_dir)) continue;
      names.push_back(std::filesystem::path(copy.spelling).filename().string());
    }
  } catch (const UsageError&) {
    // A file that is not text is still handed in, and shown as not passed.
  }
  return names;
}

}  // namespace

std::vector<PackedFile> write_submission(const Installation& installation, const Assignment& assignment,
                                         const std::filesystem::path& zip) {
  Files files;
  std::vector<PackedFile> submitted;
  for (const Exercise& exercise : assignment.exercises) {
    PackedFile& file = submitted.emplace_back(PackedFile{&exercise, !std::filesystem::exists(exercise.file)});
    if (file.is_missing) continue;
    const std::string answer = read_file(exercise.file, limit::source_bytes);
    file.is_untouched = answer == original_skeleton(exercise);
    file.own_headers = headers_of_its_own(installation, exercise, answer);
    files.push_back({exercise.name + ".cu", answer});
  }
  if (files.empty()) throw UsageError("none of the exercises' files is there; `memlings list` shows where they belong");
  write_file_durably(zip, zip_bytes(files));
  return submitted;
}

}  // namespace memlings::classroom

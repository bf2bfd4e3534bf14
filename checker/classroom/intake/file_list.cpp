#include "classroom/intake/file_list.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace memlings::classroom {

void FileList::look_for_fork(const FoundEntry& entry) {
  if (entry.path.empty()) return;
  const auto folders_end = entry.path.end() - (entry.kind == FoundEntry::Kind::folder ? 0 : 1);
  const auto [in_trunk, in_path] = std::mismatch(trunk_.begin(), trunk_.end(), entry.path.begin(), folders_end);
  if (in_path == folders_end) return;
  if (in_trunk != trunk_.end()) {
    trunk_.erase(in_trunk, trunk_.end());
    fork_depth_ = trunk_.size();
  } else if (!fork_depth_) {
    trunk_.assign(entry.path.begin(), folders_end);
  }
}

void FileList::add(SubmittedFile file) {
  constexpr std::size_t most_kept_alike = 5;
  look_for_fork(file.entry);
  const Path& path = file.entry.path;
  if (fork_depth_ && path.size() > *fork_depth_ + 1 && file.answer.empty()) {
    const std::optional<FileNote> note = note_on_leftover(file, syllabus_);
    const Path owner(path.begin(), path.begin() + static_cast<std::ptrdiff_t>(*fork_depth_ + 1));
    const bool is_in_clone = std::find(path.begin(), path.end(), "lessons") != path.end();
    const bool is_plain = !note || !note->deserves_a_look();
    if (is_plain && ++plain_counts_[{owner, is_cuda_file(file.own_name), is_in_clone}] > most_kept_alike) {
      if (note) ++left_out_[owner];
      return;
    }
  }
  files_.push_back(std::move(file));
}

std::deque<SubmittedFile> FileList::take() {
  for (const auto& [owner, count] : left_out_) {
    FoundEntry rest{owner, FoundEntry::Kind::clutter, fmt::format("{} more, none of them an answer", count)};
    rest.path.emplace_back("...");
    files_.push_back({std::move(rest)});
  }
  return std::move(files_);
}

}  // namespace memlings::classroom

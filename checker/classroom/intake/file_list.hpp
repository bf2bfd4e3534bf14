#pragma once
#include <deque>
#include <tuple>

#include "classroom/intake/submission.hpp"

namespace memlings::classroom {

/// The entries of a download. Of those that are plainly no answer it keeps a few for each student and counts the rest,
/// so that whole clones and build folders take little memory.
class FileList {
 public:
  explicit FileList(const Syllabus& syllabus) : syllabus_(syllabus) {}

  void add(SubmittedFile file);
  /// What was counted comes last, as one piece of clutter for each student.
  std::deque<SubmittedFile> take();

 private:
  using Path = std::vector<std::string>;

  void look_for_fork(const FoundEntry& entry);

  const Syllabus& syllabus_;
  std::deque<SubmittedFile> files_;
  Path trunk_;  ///< The folders that every path so far agrees with.
  /// Where two folders stand side by side. The students' own stand no deeper.
  std::optional<std::size_t> fork_depth_;
  /// By owner, and by what else intake learns from a mere name: whether it is a .cu file, and lies in a clone.
  std::map<std::tuple<Path, bool, bool>, std::size_t> plain_counts_;
  std::map<Path, std::size_t> left_out_;
};

}  // namespace memlings::classroom

#pragma once
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace memlings::classroom {

/// The one writer of a run's results. It notes a file's fingerprint before it writes the file, and replaces or removes
/// only what still has a noted one. Anything else is a person's: it stays, or moves to `kept/` if it is in the way.
/// Names are relative to the results folder. Members throw `ToolError` if the disk refuses.
class WrittenFiles {
 public:
  using Fingerprints = std::map<std::string, std::set<std::string>>;
  /// The fingerprint of a file that memlings wrote, if nothing shows whether it was changed since.
  static constexpr char unknown[] = "?";

  static bool has_record(const std::filesystem::path& root);
  static void write_record(const std::filesystem::path& root, const Fingerprints& files);

  /// `root` must have a record. Nothing in `inputs` is touched, whoever wrote it.
  WrittenFiles(std::filesystem::path root, const std::vector<std::filesystem::path>& inputs);

  void write(const std::string& name, const std::string& bytes);
  /// The same, but a person's changes stay in place as long as there is nothing new to write.
  void update(const std::string& name, const std::string& bytes);
  /// Does the moving that `write` may do, so that the bytes can tell of it.
  void make_way(const std::string& name);
  /// For a file of an earlier run that must not stay, even if it was changed.
  void withdraw(const std::string& name);
  /// Removes from these folders what only earlier runs wrote.
  void remove_stale(const std::vector<std::string>& folders);
  /// Shortens the record to what is there now.
  void finish() const { write_record(root_, files_); }

  /// "grades.csv is now kept/1/grades.csv".
  const std::vector<std::string>& moved() const { return moved_; }
  /// Files that stand in the place of this run's.
  const std::vector<std::string>& left() const { return left_; }

 private:
  enum class Owner { nobody, memlings, person };

  Owner owner_of(const std::string& name) const;
  bool is_noted(const std::string& name, const std::string& print) const;
  bool is_input(const std::string& name) const;
  void move_to_kept(const std::string& name);
  void note(const std::string& name, const std::string& print);

  std::filesystem::path root_;
  std::vector<std::filesystem::path> inputs_;
  Fingerprints files_;  ///< After a kill, a file may have the old fingerprint or the new.
  std::set<std::string> current_;
  std::filesystem::path kept_folder_;
  std::vector<std::string> moved_;
  std::vector<std::string> left_;
};

}  // namespace memlings::classroom

#include "classroom/results/written_files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <optional>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;

constexpr char written_record[] = "state/written";
constexpr std::string_view written_heading = "memlings written files, format 1";

/// The line break comes first, so that a line which a kill cut short spoils no other.
std::string record_line(const std::string& name, const std::string& print) {
  return fmt::format("\n{} {}", print, name);
}

bool starts_at(const fs::path& path, const fs::path& folder) {
  return std::mismatch(folder.begin(), folder.end(), path.begin(), path.end()).first == folder.end();
}

bool is_taken(const fs::path& path) {
  std::error_code missing;
  return fs::exists(fs::symlink_status(path, missing));
}

/// Nothing for a link, a folder, or a file that cannot be read.
std::optional<std::string> plain_file_bytes(const fs::path& path) {
  std::error_code missing;
  if (!fs::is_regular_file(fs::symlink_status(path, missing))) return std::nullopt;
  try {
    return read_file(path);
  } catch (const UsageError&) {
    return std::nullopt;
  }
}

}  // namespace

bool WrittenFiles::has_record(const fs::path& root) {
  return is_taken(root / written_record);
}

void WrittenFiles::write_record(const fs::path& root, const Fingerprints& files) {
  std::string text(written_heading);
  for (const auto& [name, prints] : files) {
    for (const std::string& print : prints) text += record_line(name, print);
  }
  write_file_durably(root / written_record, text);
}

WrittenFiles::WrittenFiles(fs::path root, const std::vector<fs::path>& inputs) : root_(std::move(root)) {
  for (const fs::path& input : inputs) {
    std::error_code missing;
    const fs::path real = fs::canonical(input, missing);
    // The results may lie in a folder of submissions, and are then no part of it.
    if (!missing && !starts_at(fs::canonical(root_), real)) inputs_.push_back(real);
  }
  const std::string text = read_file(root_ / written_record);
  const std::vector<std::string_view> lines = lines_of(text);
  if (lines.empty() || lines.front() != written_heading) {
    throw UsageError(fmt::format("{} is damaged or needs a newer memlings; without it, old results move to kept/",
                                 (root_ / written_record).string()));
  }
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    const std::size_t space = line->find(' ');
    if (space != not_found) files_[std::string(line->substr(space + 1))].emplace(line->substr(0, space));
  }
}

void WrittenFiles::write(const std::string& name, const std::string& bytes) {
  current_.insert(name);
  const std::string print = fingerprint(bytes);
  if (plain_file_bytes(root_ / name) == bytes) {
    // A person's file does not become ours by holding the same bytes.
    if (is_noted(name, print) || is_noted(name, unknown)) note(name, print);
    return;
  }
  if (is_input(name)) return left_.push_back(name);
  make_way(name);
  note(name, print);
  write_file_atomically(root_ / name, bytes);
}

void WrittenFiles::update(const std::string& name, const std::string& bytes) {
  const bool has_no_news = is_noted(name, fingerprint(bytes)) && files_.at(name).size() == 1;
  if (!has_no_news || owner_of(name) != Owner::person) return write(name, bytes);
  current_.insert(name);
  left_.push_back(name);
}

void WrittenFiles::make_way(const std::string& name) {
  if (is_input(name)) return;
  fs::path folder;
  for (const fs::path& part : fs::path(name).parent_path()) {
    folder /= part;
    std::error_code broken_link;
    if (is_taken(root_ / folder) && !fs::is_directory(root_ / folder, broken_link)) move_to_kept(folder);
  }
  if (owner_of(name) == Owner::person) move_to_kept(name);
}

void WrittenFiles::withdraw(const std::string& name) {
  if (!files_.contains(name) || is_input(name)) return;
  const Owner owner = owner_of(name);
  if (owner == Owner::person) move_to_kept(name);
  if (owner == Owner::memlings && ::unlink((root_ / name).c_str()) != 0) {
    throw ToolError(fmt::format("cannot remove {}: {}", (root_ / name).string(), std::strerror(errno)));
  }
  files_.erase(name);
}

void WrittenFiles::remove_stale(const std::vector<std::string>& folders) {
  std::vector<std::string> stale;
  for (const auto& [name, prints] : files_) {
    const auto holds_it = [&file = name](const std::string& folder) { return file.starts_with(folder + "/"); };
    if (!current_.contains(name) && std::any_of(folders.begin(), folders.end(), holds_it)) stale.push_back(name);
  }
  for (const std::string& name : stale) {
    if (owner_of(name) == Owner::person && !is_noted(name, unknown)) continue;
    withdraw(name);
    ::rmdir((root_ / name).parent_path().c_str());  // It refuses a link, and a folder that holds anything.
  }
}

WrittenFiles::Owner WrittenFiles::owner_of(const std::string& name) const {
  if (!is_taken(root_ / name)) return Owner::nobody;
  const std::optional<std::string> bytes = plain_file_bytes(root_ / name);
  // A power cut may have left ours empty.
  const bool is_ours = bytes && (bytes->empty() ? files_.contains(name) : is_noted(name, fingerprint(*bytes)));
  return is_ours ? Owner::memlings : Owner::person;
}

bool WrittenFiles::is_noted(const std::string& name, const std::string& print) const {
  return files_.contains(name) && files_.at(name).contains(print);
}

bool WrittenFiles::is_input(const std::string& name) const {
  std::error_code broken_link;
  const fs::path real = fs::weakly_canonical(root_ / name, broken_link);
  return std::any_of(inputs_.begin(), inputs_.end(), [&](const fs::path& input) { return starts_at(real, input); });
}

void WrittenFiles::move_to_kept(const std::string& name) {
  for (int number = 1; kept_folder_.empty(); ++number) {
    const fs::path folder = fs::path("kept") / std::to_string(number);
    if (!is_taken(root_ / folder)) kept_folder_ = folder;
  }
  const fs::path target = kept_folder_ / name;
  std::error_code failure;
  fs::create_directories((root_ / target).parent_path(), failure);
  if (!failure && is_taken(root_ / target)) failure = std::make_error_code(std::errc::file_exists);
  if (!failure) fs::rename(root_ / name, root_ / target, failure);
  if (failure) {
    throw ToolError(fmt::format("cannot keep {} as {}: {}; move it away, and grade again", (root_ / name).string(),
                                target.string(), failure.message()));
  }
  moved_.push_back(fmt::format("{} is now {}", name, target.string()));
}

void WrittenFiles::note(const std::string& name, const std::string& print) {
  if (!is_noted(name, print)) {
    std::ofstream record(root_ / written_record, std::ios::app);
    record << record_line(name, print);
    record.close();
    if (!record) {
      throw ToolError(fmt::format("cannot write {}: {}", (root_ / written_record).string(), std::strerror(errno)));
    }
  }
  files_[name] = {print};
}

}  // namespace memlings::classroom

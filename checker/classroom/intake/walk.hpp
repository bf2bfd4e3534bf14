#pragma once
#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "model/limits.hpp"
#include "support/sandbox/worker.hpp"

namespace memlings::classroom {

/// These hold for each archive inside the download, with all that it holds. A zipped clone may bring its toolchain.
struct ArchiveLimits {
  std::uint64_t inner_archive_bytes = limit::inner_archive_bytes;
  std::uint64_t unpacked_bytes = limit::unpacked_bytes;  ///< What has to be unpacked, if only to get past it.
  std::uint64_t all_answers_bytes = limit::archive_answers_bytes;
  std::uint64_t entries = limit::archive_entries;
  int depth = limit::archive_depth;
  sandbox::WorkerLimits reader{.cpu_seconds = limit::unpacking_cpu_seconds};
};

/// Something in the download. An archive counts as a folder.
struct FoundEntry {
  enum class Kind {
    file,
    folder,
    clutter,  ///< `.git`, `__MACOSX` and the like, or a part of the course. `path` ends there.
    refused,
  };

  std::vector<std::string> path;  ///< In UTF-8.
  Kind kind = Kind::file;
  std::string problem;  ///< Why it is clutter, or refused.
  std::int64_t modified = 0;
  bool may_hide_answer = false;  ///< It was refused unread, so nobody knows what it would have earned.
  /// Of a file whose bytes are not reported: their fingerprint if that was wanted and cheap, else their count.
  std::string contents;
};

struct WalkRequest {
  std::filesystem::path download;
  std::filesystem::path skipped_folder;  ///< Where the results go, which may be inside a folder of submissions.
  std::set<std::string> course_parts;    ///< Such as "docs/rules". A path is not followed past one.
  ArchiveLimits limits;
  std::function<bool(const std::string& name)> wants_bytes;
  /// `bytes` is null unless they were wanted and could be read.
  std::function<void(FoundEntry entry, const std::string* bytes)> on_entry;
  std::function<bool(const std::string& name)> wants_fingerprint;  ///< May be empty.
};

/// Reports all that a folder or an archive holds. No link is followed, and no entry's name reaches the disk.
/// Throws `UsageError` if the download itself cannot be read to its end, and `ToolError` if it is cancelled.
void walk(const WalkRequest& request);

/// "work" for "work.tar.gz". Any other name than an archive's comes back whole.
std::string without_archive_ending(const std::string& name);

}  // namespace memlings::classroom

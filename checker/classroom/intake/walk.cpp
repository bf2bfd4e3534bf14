#include "classroom/intake/walk.hpp"

#include <fmt/core.h>
#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "classroom/archives/archive_reader.hpp"
#include "classroom/text_forms.hpp"
#include "compile/source_text.hpp"
#include "course/stored_files.hpp"
#include "model/limits.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/record.hpp"
#include "support/text.hpp"
#include "support/wording.hpp"

namespace memlings::classroom {
namespace {

namespace fs = std::filesystem;
using EntryPath = std::vector<std::string>;
using Kind = FoundEntry::Kind;

constexpr std::size_t most_fingerprinted_bytes = std::size_t{256} << 10;

FoundEntry unread(const EntryPath& path, const std::string& problem) {
  return {.path = path, .kind = Kind::refused, .problem = problem, .may_hide_answer = true};
}

FoundEntry unread(const FoundEntry& entry, const std::string& problem) {
  FoundEntry refused = unread(entry.path, problem);
  refused.contents = entry.contents;
  return refused;
}

FoundEntry link_at(const EntryPath& path) {
  return {path, Kind::refused, "it is a link or a device, and those are not followed"};
}

bool is_clutter(const std::string& name) {
  for (const char* known : {"__MACOSX", ".DS_Store", ".git", ".memlings", ".vscode", ".idea", ".cache", ".history",
                            ".ipynb_checkpoints", "Thumbs.db", "desktop.ini"}) {
    if (name == known) return true;
  }
  return name.starts_with("._");
}

bool is_archive(const std::string& name) {
  return without_archive_ending(name) != name;
}

std::string too_large(std::uint64_t limit) {
  return fmt::format("it is larger than the limit of {}", size_text(limit));
}

/// What one student's archive has cost so far.
struct Spending {
  std::uint64_t unpacked_bytes = 0;
  std::uint64_t answers_bytes = 0;
  std::uint64_t entries = 0;

  void check(const ArchiveLimits& limits) const {
    if (unpacked_bytes > limits.unpacked_bytes) {
      throw Unreadable(fmt::format("it unpacks to more than the limit of {}", size_text(limits.unpacked_bytes)));
    }
    if (answers_bytes > limits.all_answers_bytes) {
      throw Unreadable(fmt::format("its answers have more than the limit of {}", size_text(limits.all_answers_bytes)));
    }
    if (entries > limits.entries) {
      throw Unreadable(fmt::format("it has more than the limit of {} entries", limits.entries));
    }
  }
};

/// An entry on its way from the process that read it.
struct Unpacked {
  FoundEntry entry;
  std::optional<std::string> bytes;
};

void serialize(auto& field, Unpacked& it) {
  field(it.entry.path, it.entry.kind, it.entry.problem, it.entry.modified, it.entry.may_hide_answer, it.entry.contents,
        it.bytes);
}

std::string why_reader_ended(const sandbox::WorkerResult& result, const sandbox::WorkerLimits& limits) {
  using Ending = sandbox::WorkerResult::Ending;
  const auto over = [](const std::string& limit) { return "unpacking it takes more than the limit of " + limit; };
  if (result.ending == Ending::over_cpu) return over(duration_text(limits.cpu_seconds) + " of processor time");
  if (result.ending == Ending::over_memory) return over(size_text(limits.memory_bytes) + " of memory");
  if (result.ending == Ending::over_wall_time) return over(duration_text(limits.wall_seconds));
  return fmt::format("the process that unpacked it was ended by signal {}", result.signal);
}

/// Most formats keep their table of contents at the end, so an archive inside another cannot be read in passing.
void copy_entry(ArchiveReader& reader, const fs::path& file, std::uint64_t limit, Spending& spending) {
  std::ofstream copy(file, std::ios::binary);
  std::uint64_t size = 0;
  for (std::string block = reader.read(0); copy && !block.empty(); block = reader.read(0)) {
    spending.unpacked_bytes += block.size();
    size += block.size();
    if (size > limit) throw Unreadable(too_large(limit));
    copy << block;
  }
  if (!copy.flush()) throw ToolError("the temporary folder has no room for a student's archive; set TMPDIR to another");
}

/// Fills in the entry's path, or refuses it.
FoundEntry entry_at(const EntryPath& archive, const std::string& raw_name, const WalkRequest& request) {
  std::string name = decoded_name(raw_name.substr(0, limit::entry_path_bytes));
  std::replace(name.begin(), name.end(), '\\', '/');
  FoundEntry entry{.path = archive};
  for (const std::string& part : split(name, '/')) {
    if (part == ".." || raw_name.size() > limit::entry_path_bytes) {
      return unread(entry.path, fmt::format("the path `{}` leaves its folder or is too long", name));
    }
    if (!part.empty() && part != ".") entry.path.push_back(part);
    if (is_clutter(part)) return {entry.path, Kind::clutter, "a tool left it behind"};
    if (entry.path.size() > 1 && request.course_parts.contains(entry.path[entry.path.size() - 2] + "/" + part)) {
      return {entry.path, Kind::clutter, "it is part of the course"};
    }
  }
  if (raw_name.empty()) return unread(archive, "it holds an entry whose name cannot be read");
  if (name.ends_with('/') || entry.path.size() == archive.size()) entry.kind = Kind::folder;
  return entry;
}

class Walker {
 public:
  explicit Walker(const WalkRequest& request) : request_(request), limits_(request.limits) {}

  void walk_folder(const fs::path& folder, const EntryPath& path) {
    std::error_code error;
    std::set<std::string> names;
    for (fs::directory_iterator it(folder, error); !error && it != fs::directory_iterator(); it.increment(error)) {
      names.insert(it->path().filename().string());
    }
    if (error) throw Unreadable(error.message());
    for (const std::string& name : names) {
      stop_if_cancelled();
      FoundEntry entry = entry_at(path, name, request_);
      try {
        visit_on_disk(folder / name, entry);
      } catch (const Unreadable& problem) {
        graded(unread(entry, problem.what()));
      } catch (const UsageError& problem) {
        graded(unread(entry, problem.what()));
      }
    }
  }

  /// `depth` is 0 for the download itself, which is the instructor's and has no limit.
  void walk_archive(const fs::path& file, const EntryPath& path, int depth) {
    ArchiveReader reader(file);
    std::uint64_t stated_bytes = 0;
    std::uint64_t charged_bytes = 0;
    while (const std::optional<ArchiveEntry> header = reader.next()) {
      stop_if_cancelled();
      if (depth > 0) {
        ++spending_.entries;
        if (!reader.is_zip()) stated_bytes += std::min(header->stated_size, limits_.unpacked_bytes + 1);
        const std::uint64_t cost = std::max({stated_bytes, reader.stream_bytes(), charged_bytes});
        spending_.unpacked_bytes += cost - std::exchange(charged_bytes, cost);
        spending_.check(limits_);
      }
      FoundEntry entry = entry_at(path, header->name, request_);
      entry.modified = header->modified;
      entry.contents = std::to_string(header->stated_size);
      try {
        visit_in_archive(reader, *header, entry, depth);
      } catch (const Unreadable& problem) {
        graded(unread(entry, problem.what()));
      }
    }
  }

 private:
  void stop_if_cancelled() const {
    const std::atomic<bool>* const cancelled = limits_.reader.cancelled;
    if (cancelled != nullptr && *cancelled) throw ToolError("stopped before the download was read");
  }

  void graded(const FoundEntry& entry, const std::string* bytes = nullptr) {
    const bool is_clutter = entry.kind == Kind::clutter;
    if (is_clutter && entry.path == latest_clutter_) return;
    if (is_clutter) latest_clutter_ = entry.path;
    request_.on_entry(entry, bytes);
  }

  bool wants_fingerprint(const FoundEntry& entry, std::uint64_t size) const {
    return size <= most_fingerprinted_bytes && request_.wants_fingerprint &&
           request_.wants_fingerprint(entry.path.back());
  }

  void add_fingerprint(FoundEntry& entry, ArchiveReader& reader) {
    try {
      const std::string bytes = reader.read(most_fingerprinted_bytes);
      spending_.unpacked_bytes += bytes.size();
      entry.contents = fingerprint(bytes);
    } catch (const Unreadable&) {
      spending_.unpacked_bytes += most_fingerprinted_bytes;  // It is no answer, so its size will do.
    }
  }

  /// A student's archive is read in a process of its own, so that it cannot crash or stall the grading of the others.
  void walk_apart(const fs::path& file, const EntryPath& path) {
    std::error_code missing;
    const std::string size = std::to_string(fs::file_size(file, missing));
    const auto read_it = [&](const std::atomic<bool>& cancelled) {
      std::vector<Unpacked> found;
      WalkRequest request = request_;
      request.limits.reader.cancelled = &cancelled;
      request.on_entry = [&](FoundEntry entry, const std::string* bytes) {
        found.push_back({std::move(entry), bytes != nullptr ? std::optional(*bytes) : std::nullopt});
      };
      try {
        Walker(request).walk_archive(file, path, 1);
      } catch (const Unreadable& problem) {
        found.push_back({unread(path, problem.what())});
        found.back().entry.contents = size;
      }
      return to_record(found);
    };
    const sandbox::WorkerResult result = sandbox::run_in_worker(read_it, plain_temporary_dir(), limits_.reader);
    stop_if_cancelled();
    std::vector<Unpacked> found;
    if (!from_record(result.value, found)) throw Unreadable(why_reader_ended(result, limits_.reader));
    for (const auto& [entry, bytes] : found) graded(entry, bytes ? &*bytes : nullptr);
  }

  void visit_on_disk(const fs::path& file, FoundEntry& entry) {
    struct stat status {};
    std::error_code missing;
    if (entry.kind != Kind::file) return graded(entry);
    if (::lstat(file.c_str(), &status) != 0) throw Unreadable("it cannot be reached");
    entry.modified = status.st_mtime;
    if (S_ISDIR(status.st_mode)) {
      if (fs::equivalent(file, request_.skipped_folder, missing)) return;
      graded({entry.path, Kind::folder});
      return walk_folder(file, entry.path);
    }
    if (!S_ISREG(status.st_mode)) return graded(link_at(entry.path));
    const auto size = static_cast<std::size_t>(status.st_size);
    entry.contents = std::to_string(size);
    if (is_archive(entry.path.back())) {
      graded({entry.path, Kind::folder});
      return walk_apart(file, entry.path);
    }
    if (!request_.wants_bytes(entry.path.back())) {
      if (wants_fingerprint(entry, size)) entry.contents = fingerprint(read_if_possible(file).value_or(""));
      return graded(entry);
    }
    if (size > limit::source_bytes) throw Unreadable(too_large(limit::source_bytes));
    const std::string bytes = read_file(file, limit::source_bytes);
    graded(entry, &bytes);
  }

  void visit_in_archive(ArchiveReader& reader, const ArchiveEntry& header, FoundEntry& entry, int depth) {
    if (entry.kind == Kind::file && header.type == ArchiveEntry::Type::folder) entry.kind = Kind::folder;
    if (entry.kind != Kind::file) return graded(entry);
    if (header.type == ArchiveEntry::Type::other) return graded(link_at(entry.path));
    if (is_archive(entry.path.back())) return visit_inner_archive(reader, header, entry.path, depth);
    if (!request_.wants_bytes(entry.path.back())) {
      if (wants_fingerprint(entry, header.stated_size)) add_fingerprint(entry, reader);
      return graded(entry);
    }
    if (header.stated_size > limit::source_bytes) throw Unreadable(too_large(limit::source_bytes));
    spending_.answers_bytes += limit::source_bytes;  // A read that fails may have unpacked that much.
    const std::string bytes = reader.read(limit::source_bytes);
    if (bytes.size() > limit::source_bytes) throw Unreadable(too_large(limit::source_bytes));
    spending_.answers_bytes -= limit::source_bytes - bytes.size();
    graded(entry, &bytes);
  }

  void visit_inner_archive(ArchiveReader& reader, const ArchiveEntry& header, const EntryPath& path, int depth) {
    if (depth >= limits_.depth) throw Unreadable(fmt::format("archives are opened only {} deep", limits_.depth));
    if (header.stated_size > limits_.inner_archive_bytes) throw Unreadable(too_large(limits_.inner_archive_bytes));
    const ScratchDir scratch;
    const fs::path copy = scratch.path() / "archive";
    copy_entry(reader, copy, limits_.inner_archive_bytes, spending_);
    graded({path, Kind::folder});
    if (depth == 0) return walk_apart(copy, path);
    walk_archive(copy, path, depth + 1);
  }

  const WalkRequest& request_;
  const ArchiveLimits& limits_;
  Spending spending_;
  EntryPath latest_clutter_;
};

}  // namespace

void walk(const WalkRequest& request) {
  std::error_code unreadable;
  try {
    if (fs::is_directory(request.download, unreadable)) return Walker(request).walk_folder(request.download, {});
    Walker(request).walk_archive(request.download, {}, 0);
  } catch (const Unreadable& problem) {
    throw UsageError(fmt::format("cannot read {}: {}", request.download.string(), problem.what()));
  }
}

std::string without_archive_ending(const std::string& name) {
  const std::string lower = lower_case(name);
  for (const std::string_view ending :
       {".zip", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tgz", ".tar", ".7z", ".rar"}) {
    if (lower.ends_with(ending) && lower != ending) return name.substr(0, name.size() - ending.size());
  }
  // Canvas once made "work.tar-1.gz" of a second "work.tar.gz", and browsers make "work.tar (1).gz".
  return lower.ends_with(".gz") && lower.rfind(".tar") != 0 ? name.substr(0, lower.rfind(".tar")) : name;
}

}  // namespace memlings::classroom

#pragma once
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "model/verdict.hpp"

namespace memlings {

/// The compiler believes that our own headers lie here. No such folder exists.
constexpr std::string_view recorded_library_dir = "/memlings/library";

/// The decoded copy of one file, under a name that is safe in a shell: nvcc passes its arguments through one.
struct SourceCopy {
  std::string spelling;       ///< The path as the user gave it.
  std::string name;           ///< "source_0123456789abcdef.cu"
  std::string recorded_path;  ///< What diagnostics and line tables call it.
  std::string text;           ///< Its `#include` lines name the other copies.
};

/// A source file and the headers of the user's that it includes, as they were at one moment. The file comes first.
/// What is compiled and what the cache is keyed by are the same bytes, even if the user saves meanwhile.
using Snapshot = std::vector<SourceCopy>;

/// A file that need not lie anywhere, such as one of a submission.
struct OfferedFile {
  std::string spelling;
  std::string bytes;
};

struct HeaderSearch {
  std::vector<std::filesystem::path> include_dirs;
  std::filesystem::path common_dir;      ///< Searched last. Its headers are copied, but are not the user's.
  std::vector<std::string> system_dirs;  ///< Headers under these are left where they are.
  /// Only headers that lie directly in `include_dirs` or `common_dir` are copied, and nothing beside the file.
  bool is_confined = false;
  /// By relative name. They find each other before anything else, beside the includer and then in `offered_dirs`.
  std::map<std::string, OfferedFile> offered;
  std::vector<std::string> offered_dirs;
};

/// Copies `file`, or `text` in its place. Throws `UsageError` if the file cannot be read. A header that cannot be
/// found or read, or that a macro names, is left to the compiler.
Snapshot take_snapshot(const std::filesystem::path& file, const std::optional<std::string>& text,
                       const HeaderSearch& search);

/// The same for one of `search.offered`.
Snapshot snapshot_of_offered(const std::string& name, const HeaderSearch& search);

/// The copy that `path` names, whatever its folder, or null.
const SourceCopy* find_copy(const Snapshot& copies, std::string_view path);

/// `text` with the user's spelling in place of each path of a copy.
std::string respelled(std::string_view text, const Snapshot& copies);
void respell(std::vector<Finding>& findings, const Snapshot& copies);

}  // namespace memlings

#pragma once
#include <filesystem>
#include <set>
#include <string>

namespace memlings {

/// Whether a system or an open editor has made this file or folder unasked: `.DS_Store`, `#a.cu#`, `a.cu~`.
bool is_clutter(const std::string& name);

/// Whether an editor, git or `memlings reset` keeps an earlier version under this name.
bool is_backup(const std::filesystem::path& name);

/// The ending in lower case, with its dot.
std::string ending_of(const std::filesystem::path& name);

/// All but folders under `folder`, relative to it, without clutter and without sites that `memlings docs` has built.
/// A missing folder has none. Throws `UsageError` for one that cannot be read.
std::set<std::filesystem::path> files_under(const std::filesystem::path& folder,
                                            std::filesystem::directory_options options = {});

}  // namespace memlings

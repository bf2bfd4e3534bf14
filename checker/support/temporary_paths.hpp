/// @file
/// How temporary folders are named and owned, so that one whose checker is gone can be told from one in use.
#pragma once
#include <filesystem>
#include <string>

#include "support/files.hpp"

namespace memlings {

/// A name that nothing else has.
std::string fresh_temporary_name();

/// Whoever holds the result owns the folder. It is closed if another does, or the folder is gone.
FileDescriptor lock_folder(const std::filesystem::path& folder);

/// Removes this user's folders in `parent` that have such a name from this machine, and no owner.
void remove_abandoned_folders(const std::filesystem::path& parent);

/// Removes a file, or a folder with all that it holds, following no link. Returns whether it is gone.
bool remove_tree(const std::filesystem::path& path);

}  // namespace memlings

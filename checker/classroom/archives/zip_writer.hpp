#pragma once
#include <string>
#include <vector>

namespace memlings::classroom {

struct ZipEntry {
  std::string name;  ///< In UTF-8, with `/` between folders.
  std::string bytes;
  bool is_executable = false;
};

/// The bytes of a zip file, to be given to `write_file_atomically`. Throws `ToolError`.
std::string zip_bytes(const std::vector<ZipEntry>& entries);

}  // namespace memlings::classroom

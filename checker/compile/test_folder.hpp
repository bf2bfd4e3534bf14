#pragma once
#include <filesystem>
#include <string_view>

#include "support/files.hpp"

namespace memlings {

/// For tests: a folder of files, whose name would upset any shell that saw it.
class TestFolder {
 public:
  std::filesystem::path path() const { return scratch_.path() / "作业 $(one), \"it's\" `done`"; }

  std::filesystem::path write(const std::filesystem::path& name, std::string_view bytes) const {
    write_file_atomically(path() / name, bytes);
    return path() / name;
  }

  std::filesystem::path write_script(const std::filesystem::path& name, const std::string& commands) const {
    const std::filesystem::path script = write(name, "#!/bin/sh\n" + commands + "\n");
    std::filesystem::permissions(script, std::filesystem::perms::owner_all);
    return script;
  }

 private:
  ScratchDir scratch_;
};

}  // namespace memlings

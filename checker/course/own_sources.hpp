#pragma once
#include <filesystem>
#include <map>
#include <string>

namespace memlings {

/// Throws `ToolError` if `home` holds a course alone.
void require_sources(const std::filesystem::path& home);

/// The file `checker/NAME` of `home`, with each `@KEY@` replaced by its value.
std::string filled_template(const std::filesystem::path& home, const std::string& name,
                            const std::map<std::string, std::string>& values = {});

}  // namespace memlings

#pragma once
#include <filesystem>
#include <string>
#include <string_view>

namespace memlings {

/// The text of a source file however it was saved: UTF-8 with no byte order mark, each line ended by one LF.
/// Lines keep their numbers. Throws `UsageError`, which names the file as `name`, if the bytes are not text.
std::string decode_source(std::string_view bytes, std::string_view name);

/// The decoded text of a file. Throws `UsageError` if it cannot be read or has over `limit::source_bytes`.
std::string read_source(const std::filesystem::path& path);

}  // namespace memlings

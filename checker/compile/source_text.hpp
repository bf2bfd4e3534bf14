#pragma once
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace memlings {

/// The text of a source file however it was saved: UTF-8 with no byte order mark, each line ended by one LF.
/// Lines keep their numbers. Throws `UsageError`, which names the file as `name`, if the bytes are not text, or
/// if the code's meaning hangs on a guess of their encoding.
std::string decode_source(std::string_view bytes, std::string_view name);

/// The decoded text of a file. Throws `UsageError` if it cannot be read or has over `limit::source_bytes`.
std::string read_source(const std::filesystem::path& path);

/// Every text that bytes in a legacy encoding can stand for; none for Unicode. Another release, of memlings or of
/// uchardet, may have guessed otherwise, so a stored fingerprint may be that of any of these.
std::vector<std::string> legacy_readings(std::string_view bytes);

/// Whether `stored` is the fingerprint of the decoded `bytes`, under any guess of their encoding.
bool has_source_fingerprint(std::string_view bytes, std::string_view name, std::string_view stored);

}  // namespace memlings

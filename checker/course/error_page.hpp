#pragma once
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace memlings {

/// What `HOME/docs/errors.md` says of the CUDA error with this name or number, as Markdown. Nothing if `typed` is
/// neither, and a `UsageError` if the page leaves that error out.
std::optional<std::string> read_cuda_error(const std::filesystem::path& home, std::string_view typed);

}  // namespace memlings

// An answer may keep a `main` and stubs of its own, to test itself with. In a check the driver's count.
#pragma once
#include <filesystem>

namespace memlings {

/// Rewrites the symbols of the answer's object file, so that it links with the driver's and replaces nothing of it:
/// - its `main` is never called;
/// - where the driver defines the same function or variable, both files use the driver's;
/// - where that is an inline function or a template, each file keeps its own.
///
/// A file that is no object is left to the linker. Throws `ToolError` if the answer's cannot be written.
void give_way_to_driver(const std::filesystem::path& answer_file, const std::filesystem::path& driver_file);

}  // namespace memlings

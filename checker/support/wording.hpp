#pragma once
#include <cstdint>
#include <string>
#include <string_view>

namespace memlings {

/// "1 thread", "2 threads".
std::string counted(std::uint64_t count, std::string_view noun);

/// Exact below 64 KiB ("4000 bytes"), rounded above ("1.5 MiB").
std::string size_text(std::uint64_t size_in_bytes);

/// "12 µs", "3.5 ms", "2 s".
std::string duration_text(double seconds);

}  // namespace memlings

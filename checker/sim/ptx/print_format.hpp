#pragma once
#include <cstdint>
#include <string>
#include <string_view>

namespace memlings::ptx {

/// The values that follow a format.
class PrintArguments {
 public:
  virtual ~PrintArguments() = default;
  /// The next value, of 4 or 8 bytes.
  virtual std::uint64_t next(unsigned size) = 0;
  virtual std::string string_at(std::uint64_t address, std::size_t most_bytes) = 0;
};

/// What `printf` prints. A conversion that the card does not know is printed as it stands.
std::string format_text(std::string_view format, PrintArguments& arguments);

}  // namespace memlings::ptx

#include "sim/ptx/print_format.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <vector>

namespace memlings::ptx {
namespace {

struct Values final : PrintArguments {
  explicit Values(std::vector<std::uint64_t> given) : values(std::move(given)) {}
  std::uint64_t next(unsigned) override { return values.at(used++); }
  std::string string_at(std::uint64_t, std::size_t most_bytes) override {
    return std::string("text").substr(0, most_bytes);
  }

  std::vector<std::uint64_t> values;
  std::size_t used = 0;
};

std::string printed(std::string_view format, std::vector<std::uint64_t> values) {
  Values arguments(std::move(values));
  return format_text(format, arguments);
}

TEST_CASE("flags, widths, precisions and lengths work as in C") {
  CHECK(printed("%+05d|%-4u|%#x|%hhd|%lu", {42, 7, 255, 0x1ff, 1ULL << 40}) == "+0042|7   |0xff|-1|1099511627776");
  CHECK(printed("%*.*f %g", {7, 2, std::bit_cast<std::uint64_t>(3.14159), std::bit_cast<std::uint64_t>(1e-9)}) ==
        "   3.14 1e-09");
  CHECK(printed("%.2s|%6s|%s|%p|%p", {1, 1, 0, 0x7f00, 0}) == "te|  text|(null)|0x7f00|(nil)");
}

TEST_CASE("one call prints no more than fills the card's buffer") {
  CHECK(printed("%2000000d%2000000d%2000000d", {1, 2, 3}).size() == 1 << 20);
}

TEST_CASE("an unknown conversion is printed as it stands and takes no value") {
  CHECK(printed("%n %5y 100%", {}) == "%n %5y 100%");
}

}  // namespace
}  // namespace memlings::ptx

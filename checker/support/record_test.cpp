#include "support/record.hpp"

#include <doctest/doctest.h>

using namespace memlings;
using namespace std::string_literals;

namespace {

using Texts = std::vector<std::string>;
using Points = std::map<std::string, double>;

}  // namespace

TEST_CASE("a record comes back whole, and a cut or longer one is refused") {
  const std::string bytes = to_record(Texts{"a", ""}, std::optional<int>(3), Points{{"b", 0.5}});
  Texts texts;
  std::optional<int> number;
  Points points;
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    CHECK_FALSE(from_record(bytes.substr(0, size), texts, number, points));
  }
  CHECK_FALSE(from_record(bytes + "\xff", texts, number, points));
  REQUIRE(from_record(bytes, texts, number, points));
  CHECK(texts == Texts{"a", ""});
  CHECK(number == 3);
  CHECK(points == Points{{"b", 0.5}});
}

TEST_CASE("texts, lists, maps and numbers keep the bytes that results folders hold") {
  const std::string one = "\1\0\0\0\0\0\0\0"s;
  CHECK(to_record(Texts{"a"}) == one + one + "a");
  CHECK(to_record(Points{{"b", 0.5}}) == one + one + "b" + "\0\0\0\0\0\0\xe0\x3f"s);
}

TEST_CASE("a length that the bytes do not bear out is refused, and not allocated") {
  for (const std::uint64_t length : {std::uint64_t{1} << 31U, std::uint64_t{1} << 40U, UINT64_MAX}) {
    const std::string bytes = to_record(length) + std::string(64, '\0');
    std::string text;
    Texts texts;
    std::vector<int> numbers;
    Points points;
    CHECK_FALSE(from_record(bytes, text));
    CHECK_FALSE(from_record(bytes, texts));
    CHECK_FALSE(from_record(bytes, numbers));
    CHECK_FALSE(from_record(bytes, points));
    CHECK(text.capacity() <= 16U << 20U);
    CHECK(texts.capacity() + numbers.capacity() < 100);
  }
}

TEST_CASE("a text that is read in several pieces comes back whole") {
  const std::string long_text = std::string(16U << 20U, 'a') + "the end";
  std::string text;
  REQUIRE(from_record(to_record(long_text), text));
  CHECK((text == long_text));
}

#include "judge/recorded_reference.hpp"

#include <doctest/doctest.h>

#include <random>

#include "judge/records.hpp"
#include "support/errors.hpp"

using namespace memlings;

namespace {

/// Handouts hold files like this one, so it must stay readable.
constexpr std::string_view first_format = R"(memlings reference results, format 1
checksum d02d2a030e4296cc
driver 00000000000000ff
seed 7
case 120 3 1 100%25 of a block
expect leak
measure 0.1 timeline_seconds
output 8 1e-06 4 AACAPw the sums
)";

RecordedReference sample() {
  const Output one{"the sums", memlings_f32, std::string("\0\0\x80\x3f", 4), 1e-6, 4};
  return {"00000000000000ff", {{7, {{"100% of a block", {one}, {"leak"}, {{"timeline_seconds", 0.1}}, 120, 3, true}}}}};
}

}  // namespace

TEST_CASE("recorded results are written in format 1, and read however Git or an editor saved them") {
  CHECK(recorded_text(sample()) == first_format);
  std::string from_windows = "\xEF\xBB\xBF";
  for (const char character : first_format) from_windows += character == '\n' ? "\r\n" : std::string(1, character);
  from_windows.resize(from_windows.size() - 2);
  CHECK(to_record(parse_recorded(from_windows, "a").by_seed.at(7)) == to_record(sample().by_seed.at(7)));
}

TEST_CASE("any names, bytes and numbers survive recording") {
  std::mt19937 random(1);
  const auto bytes = [&] {
    std::string text(random() % 9, '\0');
    for (char& byte : text) byte = static_cast<char>(random() % 4 == 0 ? " %\n\r"[random() % 4] : random());
    return text;
  };
  for (int round = 0; round < 300; ++round) {
    const double number = std::uniform_real_distribution(0.0, 1e9)(random);
    const Reference cases{{bytes(), {{bytes(), memlings_f64, bytes(), 1 / number}}, {bytes()}, {{bytes(), number}}}};
    const RecordedReference read = parse_recorded(recorded_text({"0", {{UINT64_MAX, cases}}}), "a");
    REQUIRE(to_record(read.by_seed.at(UINT64_MAX)) == to_record(cases));
  }
}

TEST_CASE("a damaged or newer recording is refused by name") {
  for (std::size_t size = 0; size + 1 < first_format.size(); ++size) {
    CHECK_THROWS_WITH_AS(parse_recorded(first_format.substr(0, size), "a.reference"),
                         doctest::Contains("a.reference is damaged"), UsageError);
  }
  std::string newer(first_format);
  newer[newer.find("1\n")] = '2';
  CHECK_THROWS_WITH_AS(parse_recorded(newer, "a"), doctest::Contains("newer format"), UsageError);
}

#include <doctest/doctest.h>

#include "support/files.hpp"
#include "tests/fuzz/targets.hpp"

namespace memlings::fuzz {
namespace {

/// A seed that is refused by mistake would keep the fuzzer out of the code behind the refusal.
void replay(const char* folder, std::string (*target)(std::string_view)) {
  int count = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(std::string(TEST_DATA "/") + folder)) {
    const std::string name = file.filename();
    CAPTURE(name);
    const std::string refusal = target(read_file(file));
    CAPTURE(refusal);
    CHECK(refusal.empty() != name.starts_with("refused-"));
    ++count;
  }
  CHECK(count > 0);
}

TEST_CASE("each kept input is accepted or refused, as its name says") {
  SUBCASE("PTX") {
    replay("ptx", ptx_target);
  }
  SUBCASE("fat binaries") {
    replay("fat_binary", fat_binary_target);
  }
  SUBCASE("the protocol") {
    replay("protocol", protocol_target);
  }
  SUBCASE("submission names") {
    replay("names", names_target);
  }
  SUBCASE("sheets") {
    replay("sheets", sheets_target);
  }
}

}  // namespace
}  // namespace memlings::fuzz

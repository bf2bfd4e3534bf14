#include "support/wording.hpp"

#include <doctest/doctest.h>

using namespace memlings;

TEST_CASE("small sizes are exact and large ones rounded") {
  CHECK(size_text(1) == "1 byte");
  CHECK(size_text(4000) == "4000 bytes");
  CHECK(size_text(3 << 19) == "1.5 MiB");
  CHECK(duration_text(0.0035) == "3.5 ms");
}

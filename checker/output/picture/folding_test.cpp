#include "output/picture/folding.hpp"

#include <doctest/doctest.h>

namespace memlings::picture {
namespace {

std::size_t count_kept(Folding& folding, std::uint32_t calls, std::uint32_t lines, bool has_trouble = false) {
  std::size_t kept = 0;
  for (std::uint32_t call = 0; call < calls; ++call) {
    if (folding.keeps("cudaMemcpy", Place{call % lines}, Place::unknown, has_trouble)) ++kept;
  }
  return kept;
}

TEST_CASE("a short program keeps every call") {
  Folding folding;
  CHECK(count_kept(folding, Folding::always_kept, 1) == Folding::always_kept);
}

TEST_CASE("a long loop is folded, but not its first trouble or the line after it") {
  Folding folding;
  CHECK(count_kept(folding, 100'000, 3) == Folding::always_kept);
  CHECK(count_kept(folding, 100, 1, true) == 1);
  CHECK(folding.keeps("cudaFree", Place{9}, Place::unknown, false));
}

TEST_CASE("calls from very many lines stay within the bound, with room left for trouble") {
  Folding folding;
  CHECK(count_kept(folding, 10'000, 10'000) == Folding::most_kept);
  CHECK(count_kept(folding, 10'000, 10'000, true) == Folding::most_kept_for_trouble);
}

}  // namespace
}  // namespace memlings::picture

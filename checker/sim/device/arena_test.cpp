#include "sim/device/arena.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <vector>

#include "guest/protocol/layout.hpp"

using namespace memlings;

TEST_CASE("a process can use more arenas than fit into its addresses") {
  constexpr std::uint64_t offset = 5 << 20;
  const std::vector<Arena> arenas(64);
  for (const Arena& arena : arenas) {
    std::byte* const data = arena.map(layout::arena_begin + offset, 100);
    REQUIRE(data != nullptr);
    data[99] = std::byte{7};
    arena.unmap(data, 100);
    char stored = 0;
    REQUIRE(::pread(arena.descriptor(), &stored, 1, offset + 99) == 1);
    CHECK(stored == 7);
  }
}

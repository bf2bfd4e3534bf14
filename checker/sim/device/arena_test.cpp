#include "sim/device/arena.hpp"

#include <doctest/doctest.h>

#include <chrono>
#include <future>
#include <thread>
#include <vector>

#include "guest/protocol/layout.hpp"

using namespace memlings;

TEST_CASE("more threads than arenas fit into a process take turns") {
  const auto use_an_arena = [] {
    const Arena arena;
    arena.poison(layout::arena_begin, 8);
    std::this_thread::sleep_for(std::chrono::milliseconds(20));  // So that the others want theirs meanwhile.
    return arena.holds_poison(layout::arena_begin);
  };
  std::vector<std::future<bool>> threads(64);
  for (std::future<bool>& thread : threads) thread = std::async(std::launch::async, use_an_arena);
  for (std::future<bool>& thread : threads) CHECK(thread.get());
}

#include "guest/runtime/variable_bounds.hpp"

#include <algorithm>

#include "guest/runtime/link.hpp"

namespace memlings::runtime {
namespace {

/// After these, a site asks only about a larger size than it has had.
constexpr std::uint32_t free_questions_of_a_site = 8;
constexpr std::uint32_t most_questions_of_a_site = 64;
/// For all threads together, since a program may start any number.
constexpr std::uint32_t most_questions = 4096;

struct Site {
  std::uint64_t key;
  std::array<std::uint64_t, 2> settled;  ///< A range within these bounds needs no question.
  std::uint64_t largest_size;
  std::uint32_t questions;
};

constinit thread_local std::array<Site, 128> sites{};
constinit thread_local bool is_asking = false;
std::atomic<std::uint32_t> question_count = 0;

[[gnu::noinline]] void ask(Site& site, std::uint64_t address, std::uint64_t size, bool is_write) {
  if (is_asking || is_mid_message || is_logging()) return;
  ++question_count;
  ++site.questions;
  site.largest_size = std::max(site.largest_size, size);
  is_asking = true;
  const bool had_been_put_off = was_put_off;
  call("memlingsVariableRange", {address, size, word(is_write), word(&site.settled)});
  was_put_off = had_been_put_off;
  is_asking = false;
}

}  // namespace

void check_variable_range(std::uint64_t address, std::uint64_t size, bool is_write, std::uint64_t instruction) {
  if (question_count.load(std::memory_order_relaxed) >= most_questions) return;
  const std::uint64_t key = 2 * instruction + word(is_write);
  std::size_t index = (key * 0x9e37'79b9'7f4a'7c15 >> 40) % sites.size();
  // Two sites of one loop must not keep pushing each other out.
  for (int step = 0; step < 4 && sites[index].key != key && sites[index].key != 0; ++step)
    index = (index + 1) % sites.size();
  Site& site = sites[index];
  if (site.key != key) site = {.key = key};
  if (address >= site.settled[0] && address < site.settled[1] && size <= site.settled[1] - address) return;
  if (site.questions < (size > site.largest_size ? most_questions_of_a_site : free_questions_of_a_site))
    ask(site, address, size, is_write);
}

}  // namespace memlings::runtime

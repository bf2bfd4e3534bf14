#include <doctest/doctest.h>
#include <fmt/format.h>

#include <random>

#include "random_arithmetic.hpp"
#include "sim/ptx/testing/fake_card.hpp"
#include "support/files.hpp"

namespace memlings::ptx {
namespace {

Variables random_variables(std::mt19937_64& random) {
  constexpr double edges[] = {0.0, -0.0, 0.5, -2.5, 1e-40, 1e-310, 3e38, 1e308, INFINITY, NAN};
  const auto integer = [&] { return random() % 4 == 0 ? (wide{1} << random() % 64) - random() % 3 : random(); };
  const auto real = [&] {
    if (random() % 8 == 0) return edges[random() % std::size(edges)];
    const auto digits = static_cast<double>(static_cast<long long>(random()));
    return ldexp(digits, static_cast<int>(random() % 24) - 72);
  };
  Variables variables{};
  for (int i = 0; i < 3; ++i) {
    variables.u[i] = integer();
    variables.w[i] = integer();
    variables.f[i] = static_cast<float>(real());
    variables.d[i] = real();
  }
  return variables;
}

std::string all_bits(const Variables& v) {
  std::string text;
  for (int i = 0; i < 3; ++i) text += fmt::format("{:x} {:x} {:x} {:x}; ", v.u[i], v.w[i], bits(v.f[i]), bits(v.d[i]));
  return text;
}

TEST_CASE("random arithmetic kernels agree bit for bit with the same functions on the host") {
  constexpr unsigned threads = 200;
  FakeCard card(read_file(PTX_DIR "/random_arithmetic.ptx"));
  std::mt19937_64 random(7);
  for (std::size_t function = 0; function < std::size(computations); ++function) {
    CAPTURE(function);
    std::vector<Variables> inputs(threads);
    for (Variables& input : inputs) input = random_variables(random);
    const auto address = card.upload(inputs);
    REQUIRE(card.run("run_compute_" + std::to_string(function), {1}, {threads}, address).ending == Ending::finished);
    const std::vector<Variables> results = card.download<Variables>(address, threads);
    for (unsigned thread = 0; thread < threads; ++thread) {
      CAPTURE(thread);
      REQUIRE(all_bits(results[thread]) == all_bits(computations[function](inputs[thread])));
    }
    // Whatever the branches were, the last warp's eight lanes are together again at the end.
    CHECK(card.accesses.back().lanes.mask == 0xff);
  }
}

}  // namespace
}  // namespace memlings::ptx

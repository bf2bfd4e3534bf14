// What libFuzzer calls.
#include <algorithm>
#include <cctype>
#include <cstdint>
#include <fstream>
#include <random>
#include <vector>

#include "tests/fuzz/targets.hpp"

// The fuzzers' build chooses one; the linter reads this file without that build.
#ifndef FUZZ_TARGET
#define FUZZ_TARGET ptx_target
#endif

namespace {

std::vector<std::string> dictionary;

/// Numbers at which sizes, counts and sums go wrong.
std::string edge_number(std::minstd_rand& random) {
  const std::uint64_t number = (std::uint64_t{1} << random() % 64) + random() % 3 - 1;
  return random() % 4 == 0 ? "-" + std::to_string(number) : std::to_string(number);
}

/// The run of characters around a random place that all pass the test.
template <typename Test>
std::string_view random_run(std::string_view text, std::minstd_rand& random, Test belongs) {
  const auto* const middle = std::find_if(text.begin() + random() % text.size(), text.end(), belongs);
  return {std::find_if_not(std::reverse_iterator(middle), text.rend(), belongs).base(),
          std::find_if_not(middle, text.end(), belongs)};
}

/// Swaps a whole word or repeats a line, which passes a parser far more often than a changed byte does.
std::string with_other_words(std::string_view text, std::minstd_rand& random) {
  const auto word = [&] {
    return random_run(text, random, [](unsigned char c) { return std::isalnum(c) || c == '_'; });
  };
  const auto line = [&] { return random_run(text, random, [](char c) { return c != '\n'; }); };
  const auto replaced = [&](std::string_view part, std::string_view by) {
    return std::string(text).replace(part.data() - text.data(), part.size(), by);
  };
  const auto choice = random() % 8;
  if (choice == 0) return replaced(line().substr(0, 0), std::string(line()) + '\n');
  if (choice == 1) return replaced(line(), "");
  if (choice <= 3) return replaced(word(), word());
  if (choice <= 5 && !dictionary.empty()) return replaced(word(), dictionary[random() % dictionary.size()]);
  return replaced(word(), edge_number(random));
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" {

std::size_t LLVMFuzzerMutate(char* data, std::size_t size, std::size_t most_size);

int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  constexpr std::string_view option = "-dict=";
  for (const std::string argument : std::vector(*arguments, *arguments + *count)) {
    if (!argument.starts_with(option)) continue;
    std::ifstream file(argument.substr(option.size()));
    for (std::string quoted; std::getline(file, quoted);) dictionary.push_back(quoted.substr(1, quoted.size() - 2));
  }
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(char* data, std::size_t size, std::size_t most_size, unsigned seed) {
  std::minstd_rand random(seed);
  if (size == 0 || random() % 4 == 0) return LLVMFuzzerMutate(data, size, most_size);
  return with_other_words({data, size}, random).copy(data, most_size);
}

int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  memlings::fuzz::FUZZ_TARGET({data, size});
  return 0;
}
}
// NOLINTEND(readability-identifier-naming)

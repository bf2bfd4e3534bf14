#include "sim/ptx/testing/fake_card.hpp"
#include "tests/fuzz/targets.hpp"

namespace memlings::fuzz {
namespace {

constexpr std::uint32_t most_shared_bytes = 48 << 10;  // The device refuses more before any launch.

std::string run(ptx::FakeCard& card, const ptx::Kernel& kernel) {
  if (kernel.static_shared_bytes > most_shared_bytes) return "too much shared memory";
  const std::uint64_t buffer = card.upload(std::vector<std::uint32_t>(256, 1));
  // Pointers get the buffer, and numbers are small.
  std::vector<std::byte> parameters(kernel.parameter_bytes);
  for (const ptx::Parameter& parameter : kernel.parameters) {
    if (parameter.size == sizeof buffer) {
      std::memcpy(&parameters.at(parameter.offset), &buffer, sizeof buffer);
    } else if (parameter.size > 0) {
      parameters.at(parameter.offset) = std::byte{3};
    }
  }
  // A whole warp and a single lane take different paths.
  return card.launch(kernel, {2}, {ptx::warp_size + 1}, parameters).unsupported;
}

}  // namespace

std::string ptx_target(std::string_view input) {
  try {
    ptx::FakeCard card(input.starts_with(".version") ? std::string(input) : ptx::kernel_text(input));
    card.budget = 1;
    card.dynamic_shared_bytes = 256;
    std::string refusals;
    for (const ptx::Kernel& kernel : card.program->kernels()) refusals += run(card, kernel);
    return refusals;
  } catch (const ptx::SyntaxError& error) {
    return error.what();
  }
}

}  // namespace memlings::fuzz

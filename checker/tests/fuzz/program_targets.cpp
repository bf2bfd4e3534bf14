// The two targets that play a whole program to the card, its rules and the judge.
#include "judge/comparison.hpp"
#include "judge/run_verdict.hpp"
#include "tests/fuzz/scripted_program.hpp"
#include "tests/fuzz/targets.hpp"

namespace memlings::fuzz {
namespace {

/// Registers the kernel `test` at the address &1010, and the variable `table` at &1016.
constexpr std::string_view registration = R"(set 1000 0 @
__cudaRegisterFatBinary &1000
text 1004 test
__cudaRegisterFunction &1000 &1010 0 &1004
text 1004 table
__cudaRegisterVar &1000 &1016 0 &1004
)";

/// `test<<<2, 33, 256>>>(memory, memory)`
constexpr std::string_view one_launch = R"(cudaMallocManaged &0 1024 1
cudaMemset $0 1 768
set 1 &0 &0
set 10 &1010 0x100000002 0x2100000001 0x100000001 &1 256 0
cudaLaunchKernel &10
cudaFree $0
cudaDeviceReset
)";

/// `test(to, from)` copies a word for each thread.
constexpr std::string_view copying_module = R"(.version 8.0
.global .u32 table[16];
.entry test(.param .u64 to, .param .u64 from) {
  .reg .b32 %r<2>; .reg .b64 %rd<2>;
  ld.param.u64 %rd0, [to]; ld.param.u64 %rd1, [from]; mov.u32 %r0, %tid.x;
  mad.wide.u32 %rd0, %r0, 4, %rd0; mad.wide.u32 %rd1, %r0, 4, %rd1;
  ld.u32 %r1, [%rd1]; st.u32 [%rd0], %r1;
})";

std::string fat_binary_of(std::string_view ptx) {
  // Magic, version and header size; the entries' size; a PTX entry with its header size; its text's size.
  const std::array<std::uint64_t, 4> headers{0x0010'0001'BA55'ED50, 16 + ptx.size(), 0x0000'0010'0000'0001, ptx.size()};
  return std::string(reinterpret_cast<const char*>(headers.data()), sizeof headers).append(ptx);
}

std::string play(std::string_view script, std::string_view fat_binary, ExecutionRequest request) {
  static const std::map<std::string, double> no_calls_of_the_driver;
  request.limits.work = 150'000;
  request.driver_file = "driver.cpp";
  request.counts_measures = true;
  request.reference_measures = &no_calls_of_the_driver;
  const Arena arena;
  ScriptedProgram program(script, fat_binary, arena);
  Execution execution;
  simulate(request, program, arena, execution);

  const std::vector<Output> expected{{"out", memlings_f32, std::string(64, '\0'), 0.01, 4}};
  const std::optional<Finding> difference = compare_outputs(expected, execution.outputs);
  if (difference && !execution.outputs.empty()) execution.findings.push_back(*difference);
  std::string refusals = execution.reason;
  for (const Finding& finding : verdict_of_run(execution, 1).findings) refusals += "[" + finding.message + "]";
  return refusals;
}

}  // namespace

std::string fat_binary_target(std::string_view input) {
  return play(std::string(registration).append(one_launch), input, {});
}

std::string protocol_target(std::string_view input) {
  // A remark on the first line chooses how the card works.
  const auto asks_for = [&](std::string_view word) {
    return input.substr(0, input.find('\n')).find(word) != input.npos;
  };
  return play(std::string(registration).append(input), fat_binary_of(copying_module),
              {.card = {asks_for("windows") ? "windows" : "linux"},
               .holds_work_back = asks_for("held"),
               .scramble = asks_for("scrambled") ? Scramble::all_stores : Scramble::nothing});
}

}  // namespace memlings::fuzz

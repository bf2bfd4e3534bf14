#include <doctest/doctest.h>

#include "sim/ptx/testing/fake_card.hpp"

namespace memlings::ptx {
namespace {

/// Runs `body` in one warp, and keeps each lane's `%r0`.
struct WarpRun {
  explicit WarpRun(const std::string& body, const std::string& declarations = "")
      : card(kernel_text(body + "st.u32 [%mine], %r0; ret;", declarations)) {
    const auto out = card.upload(std::vector<std::uint64_t>(warp_size));
    card.budget = 5'000'000;
    outcome = card.run("test", {1}, {warp_size}, out);
    results = card.download<std::uint64_t>(out, warp_size);
  }

  FakeCard card;
  Outcome outcome;
  std::vector<std::uint64_t> results;
};

const std::string odd_lanes = "and.b32 %r1, %lane, 1; setp.eq.u32 %p0, %r1, 1;";

TEST_CASE("lanes reconverge although a branch's block comes after the join") {
  const WarpRun run(odd_lanes + "@%p0 bra far; join: st.u32 [%mine], %r0; ret; far: mov.u32 %r0, 7; bra join;");
  REQUIRE(run.card.accesses.size() == 1);
  CHECK(run.results[0] == 0);
  CHECK(run.results[1] == 7);
}

TEST_CASE("lanes that continue a loop early wait for the others") {
  const WarpRun run(odd_lanes + R"(
    top: st.u32 [%mine], 0; add.u32 %r0, %r0, 1; setp.eq.u32 %p1, %r0, 3; @%p1 bra end;
    @%p0 bra top; add.u32 %r2, %r2, 1; bra top; end:)");
  CHECK(run.card.accesses.size() == 4);
}

TEST_CASE("a jump table sends each lane its own way") {
  const WarpRun run(R"(rem.u32 %r1, %lane, 3; ways: .branchtargets a, b, end; brx.idx %r1, ways;
                   a: add.u32 %r0, %r0, 10; b: add.u32 %r0, %r0, 1; end:)");
  CHECK(std::vector(run.results.begin(), run.results.begin() + 4) == std::vector<std::uint64_t>{11, 1, 0, 11});
  CHECK(run.card.accesses.size() == 1);
}

TEST_CASE("shuffles respect segments, and votes their members") {
  CHECK(WarpRun("shfl.sync.up.b32 %r0, %lane, 2, 0x1800, -1;").results[9] == 9);
  CHECK(WarpRun("shfl.sync.up.b32 %r0, %lane, 2, 0x1800, -1;").results[10] == 8);
  CHECK(WarpRun("shfl.sync.idx.b32 %r0, %lane, 3, 0x101f, -1;").results[20] == 19);
  CHECK(WarpRun("shfl.sync.down.b32 %r1|%p1, %lane, 4, 31, -1; selp.u32 %r0, %r1, 99, %p1;").results[28] == 99);
  const WarpRun halves(odd_lanes +
                       "and.b32 %r1, %lane, 16; shl.b32 %r1, 0xffff, %r1; vote.ballot.sync.b32 %r0, !%p0, %r1;");
  CHECK(halves.results[31] == 0x5555'0000);
  CHECK(halves.card.warp_barriers == std::vector<LaneMask>{0xffff, 0xffff'0000});
  CHECK(WarpRun("shr.u32 %r1, %lane, 2; match.any.sync.b32 %r0, %r1, -1;").results[5] == 0xf0);
  CHECK(WarpRun(odd_lanes + "@%p0 activemask.b32 %r0;").results[1] == 0xaaaa'aaaa);
}

TEST_CASE("lanes meet at shuffles in different branches") {
  const WarpRun run(odd_lanes +
                    "@%p0 bra other; shfl.sync.bfly.b32 %r0, 100, 1, 31, -1; bra end;"
                    "other: shfl.sync.bfly.b32 %r0, %lane, 1, 31, -1; end:");
  CHECK(run.results[4] == 5);
  CHECK(run.results[5] == 100);
  CHECK(run.card.warp_barriers == std::vector{all_lanes});
}

TEST_CASE("a warp barrier does not wait for lanes that exit, and cannot open for lanes at a block barrier") {
  CHECK(WarpRun(odd_lanes + "@%p0 bar.warp.sync -1;").outcome.ending == Ending::finished);
  CHECK(WarpRun(odd_lanes + "@%p0 bar.warp.sync -1; bar.sync 0;").outcome.ending == Ending::deadlock);
}

TEST_CASE("lanes meet only at the same kind of call, and must be in their own mask") {
  CHECK(WarpRun(odd_lanes + "@%p0 shfl.sync.idx.b32 %r0, 1, 1, 31, -1; bar.warp.sync -1;").outcome.ending ==
        Ending::deadlock);
  CHECK(WarpRun("bar.warp.sync 0xffff;").card.lanes_outside_own_mask == 0xffff'0000);
  CHECK(WarpRun(odd_lanes + "@%p0 bar.warp.sync 0xaaaaaaaa;").card.lanes_outside_own_mask == 0);
}

TEST_CASE("lanes that wait with plain loads let the others run in the end") {
  const WarpRun run(odd_lanes +
                    "@%p0 bra set; wait: ld.u32 %r0, [%out+4]; setp.eq.u32 %p1, %r0, 0; @%p1 bra wait; bra end;"
                    "set: st.u32 [%out+4], 6; end:");
  CHECK(run.results[2] == 6);
}

TEST_CASE("an endless loop, endless recursion and a wild call each end the launch") {
  CHECK(WarpRun("again: bra again;").outcome.ending == Ending::stopped);
  CHECK(WarpRun("call deeper;", ".func deeper() { call deeper; ret; }").outcome.ending == Ending::stack_overflow);
  CHECK(WarpRun("call %out, (), prototype;").outcome.ending == Ending::bad_call);
}

TEST_CASE("a function may take its parameter's address, and alloca's memory has bounds") {
  const WarpRun run(
      R"(.param .b64 pair; .param .b32 picked; st.param.v2.b32 [pair], {8, 9}; call (picked), pick, (pair);
                   ld.param.b32 %r0, [picked];
                   alloca.u64 %rd0, 16, 8; st.local.u32 [%rd0+12], 0; st.local.u32 [%rd0+16], 0; st.local.u32 [%rd0+2], 0;)",
      R"(.func (.param .b32 result) pick(.param .align 4 .b8 both[8]) {
                     .reg .b64 a; .reg .b32 v; mov.b64 a, both; ld.local.u32 v, [a+4]; st.param.b32 [result], v; ret; })");
  CHECK(run.results[3] == 9);
  REQUIRE(run.card.local_faults.size() == 2);
  CHECK(run.card.local_faults[0].offset == 16);
  CHECK(run.card.local_faults[1].is_misaligned);
}

TEST_CASE("a generic access is split by space, and a 32-bit shared address wraps") {
  const WarpRun run(odd_lanes + R"(.shared .b32 cell; cvta.shared.u64 %rd0, cell; selp.b64 %rd0, %rd0, %mine, %p0;
                               st.u32 [%rd0], 4; mov.u32 %r1, cell; sub.u32 %r1, %r1, 0x7000000;
                               ld.shared.u32 %r0, [%r1+0x7000000];)");
  CHECK(run.results[0] == 4);
  CHECK(run.card.accesses.at(0).space == Space::shared);
  CHECK(run.card.accesses.at(0).lanes.mask == 0xaaaa'aaaa);
  CHECK(run.card.accesses.at(1).lanes.mask == 0x5555'5555);
}

}  // namespace
}  // namespace memlings::ptx

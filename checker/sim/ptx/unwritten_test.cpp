#include <doctest/doctest.h>

#include "sim/ptx/testing/fake_card.hpp"

namespace memlings::ptx {
namespace {

/// Runs `body` in two lanes. Of `%r0`, which was loaded from `out`, only the lowest byte was ever written.
struct Run {
  explicit Run(const std::string& body)
      : card(kernel_text("st.global.u8 [%mine], 1; ld.global.u32 %r0, [%mine];" + body)), out(card.allocate(16)) {
    REQUIRE(card.run("test", {1}, {2}, out).ending == Ending::finished);
  }

  FakeCard card;
  std::uint64_t out;
};

const std::string decide = "; setp.eq.u32 %p0, %r1, 1; @%p0 ret;";

TEST_CASE("unwritten bits that are masked, shifted or selected away are no mistake") {
  for (const std::string text :
       {"and.b32 %r1, %r0, 255", "or.b32 %r1, %r0, 0xffffff00", "shl.b32 %r1, %r0, 24", "bfe.s32 %r1, %r0, 0, 8",
        "bfi.b32 %r1, 0, %r0, 8, 24", "prmt.b32 %r1, %r0, 0, 0x4440", "cvt.s32.s8 %r1, %r0", "cvt.rn.f32.u8 %r1, %r0",
        "mov.b32 {%h0, %h1}, %r0; and.b16 %h0, %h0, 255; cvt.u32.u16 %r1, %h0",
        "add.u32 %r2, %r0, 1; mov.pred %p1, 0; selp.b32 %r1, %r2, 5, %p1",
        "setp.eq.u32 %p1, %r0, 1; mov.pred %p2, 0; and.pred %p1, %p1, %p2; selp.b32 %r1, 1, 2, %p1",
        "shfl.sync.bfly.b32 %r2, %r0, 1, 31, 3; and.b32 %r1, %r2, 255", "mov.b32 %r1, %r0; mov.b32 %r1, 3"}) {
    CAPTURE(text);
    CHECK(Run(text + decide).card.uses.empty());
  }
}

TEST_CASE("unwritten bits that decide a branch are reported once, with where they were loaded") {
  for (const std::string text : {"and.b32 %r1, %r0, 256", "shr.u32 %r1, %r0, 8",
                                 "add.u32 %r2, %r0, 1; and.b32 %r1, %r2, 1", "mov.b32 %r2, %r0; xor.b32 %r1, %r0, %r2",
                                 "shl.b32 %r1, 1, %r0", "setp.eq.u32 %p1, %r0, 1; selp.b32 %r1, 1, 2, %p1",
                                 ".local .b32 spill; st.local.u32 [spill], %r0; ld.local.u32 %r1, [spill]"}) {
    CAPTURE(text);
    const Run run(text + decide + "@%p0 ret;");
    REQUIRE(run.card.uses.size() == 1);
    CHECK(run.card.uses.front().use.mask == 3);
    CHECK(run.card.uses.front().origin.address == run.out);
  }
}

TEST_CASE("an address or an atomic's operand must be written") {
  CHECK(Run("and.b32 %r1, %r0, 0x400; mad.wide.u32 %rd0, %r1, 0, %out; st.u8 [%rd0], 0;").card.uses.size() == 1);
  CHECK(Run("red.add.u32 [%out], %r0;").card.uses.size() == 1);
}

TEST_CASE("a shuffle carries the state to the lane that receives it") {
  const Run run("setp.eq.u32 %p1, %lane, 0; @%p1 mov.b32 %r0, 0; shfl.sync.bfly.b32 %r1, %r0, 1, 31, 3" + decide);
  CHECK(run.card.uses.at(0).use.mask == 1);
  CHECK(run.card.uses.at(0).origin.address == run.out + 8);
}

TEST_CASE("a moved value is stored unwritten and in silence") {
  const Run run("mov.b32 %r1, %r0; st.global.u32 [%mine+4], %r1;");
  CHECK(run.card.uses.empty());
  CHECK(run.card.is_written(run.out + 4));
  CHECK_FALSE(run.card.is_written(run.out + 5));
  CHECK(run.card.accesses.back().only_moves);
}

TEST_CASE("a computed value is reported when stored, and is written from then on") {
  const Run run("add.u32 %r1, %r0, 1; st.global.u32 [%mine+4], %r1;");
  CHECK(run.card.uses.size() == 1);
  CHECK(run.card.is_written(run.out + 5));
  CHECK_FALSE(run.card.accesses.back().only_moves);
}

}  // namespace
}  // namespace memlings::ptx

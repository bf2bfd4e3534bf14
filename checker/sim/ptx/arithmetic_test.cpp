#include <doctest/doctest.h>

#include "sim/ptx/testing/fake_card.hpp"

namespace memlings::ptx {
namespace {

/// The text leaves its result in `%r0`, or in `%rd0` if it names that.
struct Example {
  std::string text;
  std::uint64_t expected;
};

void check(const std::vector<Example>& examples) {
  for (const Example& example : examples) {
    CAPTURE(example.text);
    const bool is_wide = example.text.find("%rd0") != std::string::npos;
    FakeCard card(kernel_text(example.text + (is_wide ? "; st.u64 [%mine], %rd0;" : "; st.u32 [%mine], %r0;")));
    const auto out = card.upload(std::vector<std::uint64_t>(33));
    REQUIRE(card.run("test", {1}, {33}, out).unsupported == "");
    // A whole warp and a single lane take different paths.
    CHECK(card.download<std::uint64_t>(out, 33) == std::vector(33, example.expected));
  }
}

TEST_CASE("integer edges give the card's results and never trap the host") {
  check({{"div.s32 %r0, -2147483648, -1", 0x8000'0000},
         {"rem.s64 %rd0, 0x8000000000000000, -1", 0},
         {"div.u32 %r0, 7, 0", 0xffff'ffff},
         {"rem.s32 %r0, -7, 2", 0xffff'ffff},
         {"shl.b32 %r0, 1, 32", 0},
         {"shr.u64 %rd0, -1, 64", 0},
         {"shr.s32 %r0, -8, 200", 0xffff'ffff},
         {"shr.s16 %h0, -8, 1; cvt.u32.u16 %r0, %h0", 0xfffc},
         {"abs.s32 %r0, -2147483648", 0x8000'0000},
         {"add.sat.s32 %r0, 2147483647, 5", 0x7fff'ffff},
         {"mul.hi.s64 %rd0, -2, 3", ~0ULL},
         {"mul.hi.u64 %rd0, -2, 3", 2},
         {"mul.wide.s16 %r0, -2, 3", 0xffff'fffa},
         {"mul24.lo.s32 %r0, 0x7fffffff, 3", 0xffff'fffd},
         {"sad.s32 %r0, -3, 4, 10", 17},
         {"dp4a.s32.u32 %r0, 0xff020304, 0xff010101, 1000", 1000 + 9 - 255},
         {"dp2a.hi.u32.s32 %r0, 0x00020003, 0xff040000, 0", 10},
         {"vabsdiff4.u32.u32.u32 %r0, 0x01ff0510, 0x02000720, 0", 0x01ff'0210},
         {"vabsdiff2.u32.u32.u32.add %r0, 0x00010009, 0x00040002, 100", 110},
         {"vadd4.s32.s32.s32.sat %r0, 0x7f80ff01, 0x01ff0101, 0", 0x7f80'0002}});
}

TEST_CASE("carries and borrows pass along a chain") {
  check({{"add.cc.u32 %r1, -1, 1; addc.cc.u32 %r2, -1, 0; addc.u32 %r0, 5, 0", 6},
         {"sub.cc.u64 %rd1, 0, 1; subc.u64 %rd0, 5, 0", 4},
         {"sub.cc.u32 %r1, 7, 7; addc.u32 %r0, 0, 0", 1},
         {"mad.lo.cc.u32 %r1, -1, -1, -1; madc.hi.u32 %r0, -1, -1, 0", 0xffff'ffff}});
}

TEST_CASE("bit instructions follow their definitions") {
  check({{"clz.b64 %r0, 0", 64},
         {"popc.b64 %r0, -1", 64},
         {"brev.b32 %r0, 6", 0x6000'0000},
         {"bfind.s32 %r0, -1", 0xffff'ffff},
         {"bfind.shiftamt.u32 %r0, 0x100", 23},
         {"fns.b32 %r0, 0xaaaaaaaa, 2, 2", 5},
         {"fns.b32 %r0, 0xaaaaaaaa, 2, -1", 1},
         {"bfe.s32 %r0, 0xf00, 8, 4", 0xffff'ffff},
         {"bfe.u32 %r0, 0xf0000000, 28, 9", 15},
         {"bfi.b32 %r0, 0xab, 0xffffffff, 28, 8", 0xbfff'ffff},
         {"prmt.b32 %r0, 0x33221180, 0x77665544, 0x8471", 0xff44'7711},
         {"lop3.b32 %r0, 0xf0, 0xcc, 0xaa, 0x1a", 0x1a},
         {"shf.l.wrap.b32 %r0, 0x80000000, 1, 33", 3},
         {"shf.r.clamp.b32 %r0, 1, 2, 40", 2},
         {"bmsk.clamp.b32 %r0, 30, 40", 0xc000'0000},
         {"mov.b64 %rd1, {1, 2}; mov.b64 {%h0, %h1, %h2, _}, %rd1; mov.b32 %r0, {%h2, %h0}", 0x1'0002}});
}

TEST_CASE("floats honour rounding, flushing and saturation, and have the card's NaNs") {
  check({{"add.rp.f32 %r0, 1.0, 1e-20", 0x3f80'0001},
         {"add.rz.f32 %r0, 1.0, -1e-20", 0x3f7f'ffff},
         {"fma.rm.f32 %r0, 1.0, -1.0, -1e-20", 0xbf80'0001},
         {"div.rp.f64 %rd0, 1.0, 3.0", 0x3fd5'5555'5555'5556},
         {"fma.rn.f32 %r0, 0f3F800001, 0f3F800001, 0fBF800002", 0x2880'0000},
         {"mul.f32 %r0, 0f00800000, 0.5", 0x0040'0000},
         {"mul.ftz.f32 %r0, 0f80800000, 0.5", 0x8000'0000},
         {"add.sat.f32 %r0, 0f7FC00000, 1.0", 0},
         {"div.rn.f32 %r0, 0.0, 0.0", 0x7fff'ffff},
         {"sqrt.rn.f64 %rd0, -1.0", 0xfff8'0000'0000'0000},
         {"min.f32 %r0, 0f7FC00000, 2.0", 0x4000'0000},
         {"min.f32 %r0, 0.0, -0.0", 0x8000'0000},
         {"max.f64 %rd0, -0.0, 0.0", 0},
         {"copysign.f32 %r0, -1.0, 2.0", 0xc000'0000},
         {"rcp.approx.ftz.f64 %rd0, 3.0", 0x3fd5'5555'0000'0000},
         {"mov.b32 %r1, 0x3c004000; fma.rn.f16x2 %r0, %r1, %r1, %r1", 0x4000'4600}});
}

TEST_CASE("conversions round once and saturate") {
  check({{"cvt.rzi.s32.f32 %r0, 3e9", 0x7fff'ffff},
         {"cvt.rzi.s32.f32 %r0, 0f7FC00000", 0},
         {"cvt.rzi.s32.f64 %r0, 0d7FF8000000000000", 0x8000'0000},
         {"cvt.rzi.u32.f32 %r0, -5.0", 0},
         {"cvt.rzi.u64.f64 %rd0, 1e30", ~0ULL},
         {"cvt.rni.s32.f32 %r0, 2.5", 2},
         {"cvt.rni.f32.f32 %r0, -0.5", 0x8000'0000},
         {"cvt.rmi.s8.f32 %r0, -300.0", 0xffff'ff80},
         {"cvt.rp.f32.u64 %r0, 0x8000000000000001", 0x5f00'0001},
         {"cvt.rm.f64.u64 %rd0, 0", 0},
         {"cvt.rz.f32.f64 %r0, 1e300", 0x7f7f'ffff},
         {"cvt.sat.u8.s32 %r0, 300", 255},
         {"mov.b64 %rd1, 0x1ffffff80; cvt.s64.s8 %rd0, %rd1", ~0x7fULL},
         {"cvt.rn.f16.f32 %r0, 65520.0", 0x7c00},
         {"cvt.rz.f16.f32 %r0, 1e9", 0x7bff},
         {"cvt.rn.f16.f32 %r0, 1e-7", 2}});
}

TEST_CASE("comparisons know ordered from unordered") {
  const std::string keep = "; selp.u32 %r0, 1, 0, %p0";
  check({{"setp.ne.f32 %p0, 0f7FC00000, 1.0" + keep, 0},
         {"setp.ltu.f64 %p0, 0d7FF8000000000000, 1.0" + keep, 1},
         {"setp.lt.s16 %p0, -1, 1" + keep, 1},
         {"setp.lo.u16 %p0, -1, 1" + keep, 0},
         {"setp.eq.ftz.f32 %p0, 0f00000001, 0.0" + keep, 1},
         {"mov.pred %p2, 0; setp.gt.and.s32 %p1|%p0, 1, 2, !%p2" + keep, 1},
         {"testp.subnormal.f32 %p0, 0f00000001" + keep, 1},
         {"testp.finite.f64 %p0, 0d7FF0000000000000" + keep, 0},
         {"set.le.f32.s32 %r0, 2, 2", 0x3f80'0000},
         {"slct.u32.f32 %r0, 4, 5, -0.0", 4},
         {"isspacep.global %p0, %out" + keep, 1},
         {"cvta.shared.u64 %rd1, 64; isspacep.global %p0, %rd1" + keep, 0}});
}

TEST_CASE("each atomic changes memory as defined, one lane after another") {
  const std::vector<Example> examples{{"atom.inc.u32 %r0, [%out], 9", 7},
                                      {"atom.global.dec.u32 %r0, [%out], 9", 3},
                                      {"red.global.min.s32 [%out], -3", 0xffff'fffd},
                                      {"atom.max.u32 %r0, [%out], %lane", 31},
                                      {"atom.exch.b32 %r0, [%out], %lane", 31},
                                      {"add.u32 %r1, %lane, 1; atom.cas.b32 %r0, [%out], %lane, %r1", 32},
                                      {"red.add.release.gpu.f32 [%out], 0.5", 0x4180'0000}};
  for (const Example& example : examples) {
    CAPTURE(example.text);
    FakeCard card(kernel_text(example.text + ";"));
    const auto out = card.upload(std::vector{5U});
    card.run("test", {1}, {32}, out);
    CHECK(card.download<unsigned>(out, 1).front() == example.expected);
    CHECK_FALSE(card.accesses.at(0).result_is_used);
  }
}

}  // namespace
}  // namespace memlings::ptx

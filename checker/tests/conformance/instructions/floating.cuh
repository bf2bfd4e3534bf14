// Floating-point arithmetic, comparisons and conversions.
#pragma once
#include "sheet.cuh"

// clang-format off
#define EACH_ROUNDING(Macro, opcode) \
  EACH_REAL(Macro, opcode ".rn") EACH_REAL(Macro, opcode ".rz") EACH_REAL(Macro, opcode ".rm") \
  EACH_REAL(Macro, opcode ".rp") Macro(32, f32, opcode ".rn.ftz.f32")

__global__ void reals(Sheet* sheet) {
  BEGIN_SHEET;
  EACH_ROUNDING(BINARY, "add") EACH_ROUNDING(BINARY, "mul") EACH_ROUNDING(BINARY, "div") EACH_ROUNDING(TERNARY, "fma")
  EACH_ROUNDING(UNARY, "sqrt") EACH_ROUNDING(UNARY, "rcp")
  EACH_REAL(BINARY, "sub.rn") EACH_REAL(BINARY, "sub.rm") EACH_REAL(TERNARY, "mad.rn")
  BINARY(32, f32, "add.rn.sat.f32") BINARY(32, f32, "mul.rn.sat.f32") TERNARY(32, f32, "fma.rn.ftz.sat.f32")
  EACH_REAL(BINARY, "min") EACH_REAL(BINARY, "max") BINARY(32, f32, "min.ftz.f32") BINARY(32, f32, "max.ftz.f32")
  EACH_REAL(UNARY, "neg") EACH_REAL(UNARY, "abs") UNARY(32, f32, "neg.ftz.f32") UNARY(32, f32, "abs.ftz.f32")
  EACH_REAL(BINARY, "copysign")
  EACH_HALF(BINARY, "add.rn") EACH_HALF(BINARY, "sub.rn") EACH_HALF(BINARY, "mul.rn") EACH_HALF(TERNARY, "fma.rn")
  EACH_HALF(BINARY, "add.rn.ftz") EACH_HALF(BINARY, "mul.rn.sat") EACH_HALF(UNARY, "neg") EACH_HALF(UNARY, "abs")
}

#define TEST(width, table, opcode) ON_PAIRS(32, table, opcode " p, %1, %2; selp.u32 %0, 1, 0, p")
#define CLASSIFY(width, table, opcode) ON_EDGES(32, table, opcode " p, %1; selp.u32 %0, 1, 0, p")
#define COMBINE(text) ON_PAIRS(32, i32, "setp.lt.s32 q, %3, 0; " text "; selp.u32 t, 2, 0, q; selp.u32 %0, 1, t, p")

__global__ void comparisons(Sheet* sheet) {
  BEGIN_SHEET;
  EACH_SIZE(TEST, "setp.eq.b") EACH_SIZE(TEST, "setp.ne.b") EACH_INTEGER(TEST, "setp.lt") EACH_INTEGER(TEST, "setp.le")
  EACH_INTEGER(TEST, "setp.gt") EACH_INTEGER(TEST, "setp.ge")
  TEST(32, i32, "setp.lo.u32") TEST(32, i32, "setp.ls.u32") TEST(32, i32, "setp.hi.u32") TEST(32, i32, "setp.hs.u32")
  EACH_REAL(TEST, "setp.eq") EACH_REAL(TEST, "setp.ne") EACH_REAL(TEST, "setp.lt") EACH_REAL(TEST, "setp.le")
  EACH_REAL(TEST, "setp.gt") EACH_REAL(TEST, "setp.ge") EACH_REAL(TEST, "setp.equ") EACH_REAL(TEST, "setp.neu")
  EACH_REAL(TEST, "setp.ltu") EACH_REAL(TEST, "setp.leu") EACH_REAL(TEST, "setp.gtu") EACH_REAL(TEST, "setp.geu")
  EACH_REAL(TEST, "setp.num") EACH_REAL(TEST, "setp.nan") TEST(32, f32, "setp.eq.ftz.f32") TEST(16, f16, "setp.lt.f16")
  ON_PAIRS(32, f16x2, "setp.geu.f16x2 p|q, %1, %2; selp.u32 t, 2, 0, q; selp.u32 u, 1, 0, p; or.b32 %0, t, u")
  COMBINE("setp.lt.and.s32 p, %1, %2, q") COMBINE("setp.lt.or.s32 p, %1, %2, !q")
  COMBINE("setp.lt.xor.s32 p|q, %1, %2, q") COMBINE("setp.eq.s32 p, %1, %2; xor.pred p, p, q; not.pred q, q")
  BINARY(32, i32, "set.lt.u32.s32") BINARY(32, f32, "set.gtu.f32.f32") BINARY(32, f64, "set.eq.s32.f64")
  BINARY(16, f16, "set.le.f16.f16") BINARY(32, f16x2, "set.ne.f16x2.f16x2") BINARY(32, f16x2, "set.lt.u32.f16x2")
  TERNARY(32, i32, "slct.b32.s32") TERNARY(32, f32, "slct.b32.f32") TERNARY(32, f32, "slct.ftz.b32.f32")
  EACH_REAL(CLASSIFY, "testp.finite") EACH_REAL(CLASSIFY, "testp.infinite") EACH_REAL(CLASSIFY, "testp.number")
  EACH_REAL(CLASSIFY, "testp.notanumber") EACH_REAL(CLASSIFY, "testp.normal") EACH_REAL(CLASSIFY, "testp.subnormal")
}

#define ROUNDED(width, table, types) \
  UNARY(width, table, "cvt.rn" types) UNARY(width, table, "cvt.rz" types) \
  UNARY(width, table, "cvt.rm" types) UNARY(width, table, "cvt.rp" types)
#define WHOLE(width, table, types) \
  UNARY(width, table, "cvt.rni" types) UNARY(width, table, "cvt.rzi" types) \
  UNARY(width, table, "cvt.rmi" types) UNARY(width, table, "cvt.rpi" types)
#define TO_INTEGERS(from) \
  WHOLE(32, from, ".s32." #from) WHOLE(32, from, ".u32." #from) WHOLE(64, from, ".s64." #from) \
  UNARY(64, from, "cvt.rzi.u64." #from) UNARY(16, from, "cvt.rzi.s16." #from) UNARY(16, from, "cvt.rni.u16." #from) \
  UNARY(32, from, "cvt.rzi.s8." #from) UNARY(32, from, "cvt.rzi.u8." #from)

__global__ void conversions(Sheet* sheet) {
  BEGIN_SHEET;
  TO_INTEGERS(f16) TO_INTEGERS(f32) TO_INTEGERS(f64) UNARY(32, f32, "cvt.rpi.ftz.s32.f32")
  ROUNDED(32, i32, ".f32.s32") ROUNDED(32, i32, ".f32.u32") ROUNDED(32, i64, ".f32.s64") ROUNDED(32, i64, ".f32.u64")
  ROUNDED(64, i64, ".f64.s64") ROUNDED(64, i64, ".f64.u64") ROUNDED(16, i32, ".f16.s32") ROUNDED(16, i16, ".f16.u16")
  UNARY(64, i32, "cvt.rn.f64.s32") UNARY(64, i32, "cvt.rn.f64.u32") UNARY(32, i16, "cvt.rn.f32.s16")
  UNARY(32, i16, "cvt.rn.f32.u8")
  ROUNDED(32, f64, ".f32.f64") ROUNDED(16, f32, ".f16.f32") ROUNDED(16, f64, ".f16.f64")
  UNARY(64, f32, "cvt.f64.f32") UNARY(64, f32, "cvt.ftz.f64.f32") UNARY(32, f64, "cvt.rn.ftz.f32.f64")
  UNARY(32, f16, "cvt.f32.f16") UNARY(64, f16, "cvt.f64.f16")
  WHOLE(16, f16, ".f16.f16") WHOLE(32, f32, ".f32.f32") WHOLE(64, f64, ".f64.f64")
  UNARY(32, f32, "cvt.sat.f32.f32") UNARY(64, f64, "cvt.sat.f64.f64") UNARY(32, f32, "cvt.ftz.f32.f32")
  UNARY(64, i32, "cvt.s64.s32") UNARY(64, i32, "cvt.u64.u32") UNARY(64, i32, "cvt.u64.s32") UNARY(32, i64, "cvt.u32.u64")
  UNARY(32, i16, "cvt.s32.s16") UNARY(32, i16, "cvt.u32.u16") UNARY(32, i32, "cvt.s32.s8") UNARY(32, i32, "cvt.u32.u8")
  UNARY(16, i32, "cvt.u16.u32") UNARY(32, i32, "cvt.s8.s32") UNARY(64, i16, "cvt.s64.s16")
  UNARY(32, i32, "cvt.sat.s8.s32") UNARY(32, i32, "cvt.sat.u8.s32") UNARY(16, i32, "cvt.sat.s16.s32")
  UNARY(16, i32, "cvt.sat.u16.u32") UNARY(32, i32, "cvt.sat.u32.s32") UNARY(32, i32, "cvt.sat.s32.u32")
  UNARY(32, i64, "cvt.sat.s32.s64") UNARY(32, i64, "cvt.sat.u32.s64") UNARY(64, i64, "cvt.sat.s64.u64")
}

/// The test holds these to NVIDIA's error bounds, and all others to the bit.
__global__ void approximate(Sheet* sheet) {
  BEGIN_SHEET;
  UNARY(32, f32, "rcp.approx.f32") UNARY(32, f32, "rcp.approx.ftz.f32")
  UNARY(32, f32, "sqrt.approx.f32") UNARY(32, f32, "sqrt.approx.ftz.f32")
  UNARY(32, f32, "rsqrt.approx.f32") UNARY(32, f32, "rsqrt.approx.ftz.f32")
  UNARY(32, f32, "ex2.approx.f32") UNARY(32, f32, "ex2.approx.ftz.f32")
  UNARY(32, f32, "lg2.approx.f32") UNARY(32, f32, "lg2.approx.ftz.f32")
  UNARY(32, angle, "sin.approx.f32") UNARY(32, angle, "sin.approx.ftz.f32")
  UNARY(32, angle, "cos.approx.f32") UNARY(32, angle, "cos.approx.ftz.f32")
  UNARY(32, f32, "tanh.approx.f32") UNARY(16, f16, "tanh.approx.f16") UNARY(16, f16, "ex2.approx.f16")
  BINARY(32, f32, "div.approx.f32") BINARY(32, f32, "div.approx.ftz.f32")
  BINARY(32, f32, "div.full.f32") BINARY(32, f32, "div.full.ftz.f32")
  UNARY(64, f64, "rcp.approx.ftz.f64") UNARY(64, f64, "rsqrt.approx.ftz.f64") UNARY(64, f64, "rsqrt.approx.f64")
}
// clang-format on

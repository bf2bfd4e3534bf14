// Integer arithmetic and operations on bits.
#pragma once
#include "sheet.cuh"

// clang-format off
#define SHIFT(width, table, opcode) ON_PAIRS(width, table, opcode " %0, %1, %4")
#define EXTRACT(width, table, opcode) ON_PAIRS(width, table, opcode " %0, %1, %4, %5")
#define INSERT(width, table, opcode) ON_PAIRS(width, table, opcode " %0, %1, %2, %4, %5")
#define FUNNEL(opcode) ON_PAIRS(32, i32, opcode " %0, %1, %3, %4")
#define PACKED(stem) \
  TERNARY(32, i32, stem "4.u32.u32.u32") TERNARY(32, i32, stem "4.s32.s32.s32.sat") \
  TERNARY(32, i32, stem "2.u32.u32.u32.sat") TERNARY(32, i32, stem "2.s32.s32.s32.add")

__global__ void integers(Sheet* sheet) {
  BEGIN_SHEET;
  EACH_SIZE(BINARY, "add.s") EACH_SIZE(BINARY, "sub.s") EACH_SIZE(BINARY, "mul.lo.s") EACH_SIZE(TERNARY, "mad.lo.s")
  BINARY(32, i32, "add.sat.s32") BINARY(32, i32, "sub.sat.s32")
  EACH_INTEGER(BINARY, "mul.hi") EACH_INTEGER(BINARY, "div") EACH_INTEGER(BINARY, "rem")
  EACH_INTEGER(BINARY, "min") EACH_INTEGER(BINARY, "max")
  TERNARY(32, i32, "mad.hi.s32") TERNARY(64, i64, "mad.hi.u64")
  BINARY(32, i16, "mul.wide.s16") BINARY(32, i16, "mul.wide.u16")
  BINARY(64, i32, "mul.wide.s32") BINARY(64, i32, "mul.wide.u32")
  ON_PAIRS(64, i32, "cvt.s64.s32 t, %3; mad.wide.s32 %0, %1, %2, t")
  ON_PAIRS(64, i32, "cvt.s64.s32 t, %3; mad.wide.u32 %0, %1, %2, t")
  EACH_SIZE(UNARY, "neg.s") EACH_SIZE(UNARY, "abs.s")
  BINARY(32, i32, "mul24.lo.s32") BINARY(32, i32, "mul24.lo.u32") BINARY(32, i32, "mul24.hi.s32")
  BINARY(32, i32, "mul24.hi.u32") TERNARY(32, i32, "mad24.lo.s32") TERNARY(32, i32, "mad24.hi.u32")
  TERNARY(32, i32, "sad.s32") TERNARY(32, i32, "sad.u32") TERNARY(64, i64, "sad.s64")
  TERNARY(32, i32, "dp4a.s32.s32") TERNARY(32, i32, "dp4a.u32.s32") TERNARY(32, i32, "dp4a.u32.u32")
  TERNARY(32, i32, "dp2a.lo.s32.u32") TERNARY(32, i32, "dp2a.hi.u32.s32")
  PACKED("vadd") PACKED("vsub") PACKED("vavrg") PACKED("vabsdiff") PACKED("vmin") PACKED("vmax")
  ON_PAIRS(32, i32, "add.cc.u32 t, %1, %2; addc.u32 %0, %3, 0")
  ON_PAIRS(32, i32, "add.cc.u32 t, %1, %2; addc.cc.u32 u, %3, 0; addc.u32 %0, 0, 0")
  ON_PAIRS(64, i64, "add.cc.u64 t, %1, %2; addc.u64 %0, 0, 0")
  ON_PAIRS(32, i32, "sub.cc.u32 t, %1, %2; subc.u32 %0, %3, 0")
  ON_PAIRS(32, i32, "sub.cc.u32 t, %1, %2; subc.cc.u32 u, %3, 0; subc.u32 %0, 0, 0")
  ON_PAIRS(32, i32, "mad.lo.cc.u32 t, %1, %2, %3; madc.hi.u32 %0, %1, %2, 0")
  ON_PAIRS(32, i32, "mad.hi.cc.u32 t, %1, %2, %3; madc.lo.u32 %0, %1, %2, 0")
}

__global__ void bits(Sheet* sheet) {
  BEGIN_SHEET;
  BINARY(16, i16, "and.b16") BINARY(32, i32, "or.b32") BINARY(64, i64, "xor.b64")
  EACH_SIZE(UNARY, "not.b") EACH_SIZE(UNARY, "cnot.b")
  EACH_SIZE(SHIFT, "shl.b") EACH_INTEGER(SHIFT, "shr")
  UNARY(32, i32, "popc.b32") UNARY(32, i64, "popc.b64") UNARY(32, i32, "clz.b32") UNARY(32, i64, "clz.b64")
  UNARY(32, i32, "brev.b32") UNARY(64, i64, "brev.b64")
  UNARY(32, i32, "bfind.u32") UNARY(32, i32, "bfind.s32") UNARY(32, i64, "bfind.u64") UNARY(32, i64, "bfind.s64")
  UNARY(32, i32, "bfind.shiftamt.u32") UNARY(32, i64, "bfind.shiftamt.s64")
  ON_PAIRS(32, i32, "and.b32 t, %4, 31; rem.s32 u, %3, 5; fns.b32 %0, %1, t, u")
  EXTRACT(32, i32, "bfe.u32") EXTRACT(32, i32, "bfe.s32") EXTRACT(64, i64, "bfe.u64") EXTRACT(64, i64, "bfe.s64")
  INSERT(32, i32, "bfi.b32") INSERT(64, i64, "bfi.b64")
  TERNARY(32, i32, "prmt.b32")
  ON_PAIRS(32, i32, "lop3.b32 %0, %1, %2, %3, 0xca") ON_PAIRS(32, i32, "lop3.b32 %0, %1, %2, %3, 0x69")
  FUNNEL("shf.l.wrap.b32") FUNNEL("shf.l.clamp.b32") FUNNEL("shf.r.wrap.b32") FUNNEL("shf.r.clamp.b32")
  BINARY(32, shift, "bmsk.wrap.b32") BINARY(32, shift, "bmsk.clamp.b32")
  SHIFT(32, i32, "szext.wrap.s32") SHIFT(32, i32, "szext.wrap.u32")
  SHIFT(32, i32, "szext.clamp.s32") SHIFT(32, i32, "szext.clamp.u32")
  ON_PAIRS(64, i32, "mov.b64 %0, {%1, %2}") ON_PAIRS(32, i16, "mov.b32 %0, {%1, %2}")
  ON_EDGES(32, i64, "mov.b64 {t, %0}, %1")
}
// clang-format on

// What threads do together, with memory, and to their flow of control.
#pragma once
#include "sheet.cuh"

// clang-format off
// The last warp has 16 lanes, so only the four whole ones take part.
#define IN_WARPS(text) if (threadIdx.x < 128) TRY(32, i32, first, 128, text) else ++row;
#define SHUFFLE(mode, clamp) \
  IN_WARPS("mov.u32 u, %%tid.x; shfl.sync." mode ".b32 t|p, u, %4, " clamp ", -1; selp.b32 u, 0x100, 0, p; or.b32 %0, t, u")
#define VOTE(opcode) IN_WARPS("setp.lt.u32 q, %1, 8; " opcode " p, q, -1; selp.u32 %0, 1, 0, p")
#define SPECIAL(name) ON_PAIRS(32, i32, "mov.u32 %0, %%" name)

__global__ void warps(Sheet* sheet) {
  BEGIN_SHEET;
  SHUFFLE("up", "0") SHUFFLE("up", "0x1800") SHUFFLE("down", "0x1f") SHUFFLE("down", "0x181f")
  SHUFFLE("bfly", "0x1f") SHUFFLE("bfly", "0x181f") SHUFFLE("idx", "0x1f") SHUFFLE("idx", "0x181f") SHUFFLE("idx", "7")
  VOTE("vote.sync.all.pred") VOTE("vote.sync.any.pred") VOTE("vote.sync.uni.pred")
  IN_WARPS("setp.lt.s32 p, %2, 0; vote.sync.ballot.b32 %0, !p, -1")
  IN_WARPS("match.any.sync.b32 %0, %2, -1")
  IN_WARPS("shr.u32 u, %1, 3; match.all.sync.b32 t|p, u, -1; selp.b32 %0, t, 7, p")
  IN_WARPS("bar.warp.sync -1; activemask.b32 %0")
  __syncthreads();
  KEEP(pair_count, __syncthreads_count(i32.second > 7));
  KEEP(pair_count, __syncthreads_and(i32.second > 7) + 2 * __syncthreads_and(1));
  KEEP(pair_count, __syncthreads_or(i32.second > 7) + 2 * __syncthreads_or(0));
  ON_PAIRS(32, i32, "setp.lt.s32 p, %2, 0; barrier.sync 1; barrier.red.popc.u32 %0, 2, p")
  SPECIAL("tid.x") SPECIAL("ntid.x") SPECIAL("ctaid.x") SPECIAL("nctaid.y") SPECIAL("laneid") SPECIAL("lanemask_eq")
  SPECIAL("lanemask_lt") SPECIAL("lanemask_le") SPECIAL("lanemask_gt") SPECIAL("lanemask_ge")
  SPECIAL("dynamic_smem_size")
}

// Each thread has a cell of its own. The result is what the cell holds afterwards, if its old value came back.
#define ATOMIC_AT(cells, space, width, table, opcode, operands) { \
    Bits##width* const cell = reinterpret_cast<Bits##width*>(&cells[threadIdx.x]); \
    Bits##width old; \
    *cell = table.first; \
    asm volatile(opcode " %0, [%1], " operands ";" : "=" REGISTER_##width(old) \
                 : "l"(cell), REGISTER_##width(table.second), REGISTER_##width(table.third) : "memory"); \
    keep(row++, #table ": " opcode " in " space " memory", pair_count, old == table.first ? *cell : 0xbad); \
  }
#define ATOMIC(width, table, opcode) ATOMIC_AT(global_cells, "global", width, table, opcode, "%2")
#define SHARED_ATOMIC(width, table, opcode) ATOMIC_AT(shared_cells, "shared", width, table, opcode, "%2")
#define SWAP(width, table, opcode) ATOMIC_AT(global_cells, "global", width, table, opcode, "%2, %3")

__device__ Bits64 global_cells[pair_count];
__device__ Bits32 total = 0;

__global__ void atomics(Sheet* sheet) {
  BEGIN_SHEET;
  __shared__ Bits64 shared_cells[pair_count];
  ATOMIC(32, i32, "atom.add.u32") ATOMIC(64, i64, "atom.add.u64") SHARED_ATOMIC(32, i32, "atom.add.s32")
  EACH_REAL(ATOMIC, "atom.add") EACH_REAL(SHARED_ATOMIC, "atom.add") EACH_HALF(ATOMIC, "atom.add.noftz")
  ATOMIC(32, i32, "atom.inc.u32") ATOMIC(32, i32, "atom.dec.u32")
  ATOMIC(32, i32, "atom.min.s32") ATOMIC(32, i32, "atom.max.u32") ATOMIC(64, i64, "atom.min.u64")
  SHARED_ATOMIC(64, i64, "atom.max.s64")
  ATOMIC(32, i32, "atom.and.b32") ATOMIC(32, i32, "atom.or.b32") ATOMIC(64, i64, "atom.xor.b64")
  ATOMIC(32, i32, "atom.acq_rel.gpu.exch.b32") EACH_SIZE(SWAP, "atom.cas.b")
  asm volatile("red.add.u32 [%0], %1; membar.gl; fence.acq_rel.cta;" : : "l"(&total), "r"(i32.second) : "memory");
  __syncthreads();
  keep(row++, "red.add.u32 by all threads; membar.gl; fence.acq_rel.cta", 1, total);
}

__constant__ Bits64 constant_cell = 0x8899aabbccddeeff;

// %1 is the address of a cell that holds one of the 64-bit edges.
#define ACCESS(text) { \
    Bits64 result; \
    global_cells[threadIdx.x] = i64.only; \
    asm volatile("{ .reg .b32 t, u; .reg .b64 a; .reg .pred p; " text "; }" \
                 : "=l"(result) : "l"(&global_cells[threadIdx.x]) : "memory"); \
    keep(row++, text, edge_count, result); \
  }

__device__ __noinline__ int spaces_of(const void* pointer) {
  return __isGlobal(pointer) + 2 * __isShared(pointer) + 4 * __isLocal(pointer) + 8 * __isConstant(pointer);
}

__global__ void accesses(Sheet* sheet) {
  BEGIN_SHEET;
  ACCESS("ld.s8 %0, [%1+3]") ACCESS("ld.u8 %0, [%1+3]") ACCESS("ld.s16 %0, [%1+2]") ACCESS("ld.u16 %0, [%1+6]")
  ACCESS("ld.s32 %0, [%1]") ACCESS("ld.volatile.u32 %0, [%1+4]") ACCESS("ld.acquire.gpu.u64 %0, [%1]")
  ACCESS("ld.v2.u32 {t, u}, [%1]; mov.b64 %0, {u, t}")
  ACCESS("cvta.to.global.u64 a, %1; prefetch.global.L2 [a]; prefetchu.L1 [%1]; ld.global.cg.u64 %0, [a]")
  ACCESS("ld.weak.u32 t, [%1]; st.release.gpu.u32 [%1+4], t; ld.relaxed.cta.u64 %0, [%1]")
  ACCESS("st.u8 [%1+1], 0x5a; st.u16 [%1+6], 0x1234; ld.u64 %0, [%1]")
  ACCESS("ld.u32 t, [%1]; st.v2.u32 [%1], {7, t}; ld.u64 %0, [%1]")
  Bits64 uniform;
  asm volatile("ldu.global.u64 %0, [%1];" : "=l"(uniform) : "l"(__cvta_generic_to_global(&i64_edges[11])));
  keep(row++, "ldu.global.u64", 1, uniform);
  keep(row++, "ld.global.nc.u64", edge_count, __ldg(&i64_edges[threadIdx.x % edge_count]));
  KEEP(8, reinterpret_cast<const signed char*>(&constant_cell)[threadIdx.x % 8]);
  __shared__ Bits32 tile[pair_count];
  tile[threadIdx.x] = i32.second;
  Bits32 local[4] = {i32.only, i32.first, i32.second, i32.third};
  __syncthreads();
  KEEP(pair_count, tile[pair_count - 1 - threadIdx.x]);
  KEEP(pair_count, local[shift.second % 4]);
  keep(row++, "isspacep of global, shared, local and constant memory", 1,
       spaces_of(sheet) << 12 | spaces_of(tile) << 8 | spaces_of(local) << 4 | spaces_of(&constant_cell));
}

__device__ __noinline__ Bits32 fibonacci(Bits32 n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }
__device__ __noinline__ Bits32 doubled(Bits32 n) { return 2 * n; }
__device__ Bits32 (*functions[2])(Bits32) = {fibonacci, doubled};

__device__ __noinline__ Bits32 through_the_stack(Bits32 value) {
  Bits32 result;
  asm volatile("{ .reg .b64 top, a; stacksave.u64 top; alloca.u64 a, 16, 8; st.local.u32 [a+4], %1;"
               "ld.local.u32 %0, [a+4]; stackrestore.u64 top; }" : "=r"(result) : "r"(value) : "memory");
  return result;
}

__device__ __noinline__ Bits32 through_the_heap(Bits32 value) {
  auto* const cell = static_cast<volatile Bits32*>(malloc(20));
  *cell = value;
  const Bits32 result = *cell + reinterpret_cast<Bits64>(cell) % 16;
  free(const_cast<Bits32*>(cell));
  return result;
}

__global__ void control(Sheet* sheet) {
  BEGIN_SHEET;
  KEEP(edge_count, fibonacci(i32.only % 7));
  KEEP(edge_count, functions[threadIdx.x % 2](i32.only % 7));
  ON_EDGES(32, i32, "mov.u32 t, 0; and.b32 u, %1, 7; L: add.u32 t, t, 3; setp.lt.u32 p, t, u; @p bra L; mov.u32 %0, t")
  ON_EDGES(32, i32, "and.b32 u, %1, 1; mov.u32 t, 5; T: .branchtargets A, B; brx.idx u, T; A: mov.u32 t, 9; B: mov.u32 %0, t")
  ON_EDGES(32, i32, "nanosleep.u32 20; pmevent 1; mov.u32 %0, %1")
  keep(row++, "stacksave, alloca and stackrestore", edge_count, through_the_stack(i32.only));
  KEEP(edge_count, through_the_heap(i32.only));
  if (threadIdx.x % 3 == 1) asm volatile("exit;");
  keep(row++, "every third thread has left by exit", edge_count, 1);
}
// clang-format on

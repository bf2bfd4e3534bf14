// What g++ calls at each load, store and atomic under -fsanitize=thread. No sanitizer library is linked.
#include "guest/runtime/access_log.hpp"

using memlings::runtime::observe;
using Kind = memlings::protocol::HostAccessKind;

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming): g++'s names.
#define ACCESS(name, size, kind)                    \
  extern "C" void __tsan_##name##size(void* data) { \
    observe(data, size, Kind::kind);                \
  }

#define ACCESSES(size)                 \
  ACCESS(read, size, read)             \
  ACCESS(write, size, write)           \
  ACCESS(unaligned_read, size, read)   \
  ACCESS(unaligned_write, size, write) \
  ACCESS(volatile_read, size, poll)    \
  ACCESS(volatile_write, size, signal)

#define UPDATE(bits, name, builtin)                                                             \
  extern "C" Bits##bits __tsan_atomic##bits##_##name(Bits##bits* data, Bits##bits value, int) { \
    observe(data, sizeof value, Kind::poll, true);                                              \
    observe(data, sizeof value, Kind::signal);                                                  \
    return builtin(data, value, __ATOMIC_SEQ_CST);                                              \
  }

#define COMPARE(bits, name)                                                                                          \
  extern "C" bool __tsan_atomic##bits##_##name(Bits##bits* data, Bits##bits* expected, Bits##bits value, int, int) { \
    observe(data, sizeof value, Kind::poll, true);                                                                   \
    observe(data, sizeof value, Kind::signal);                                                                       \
    return __atomic_compare_exchange_n(data, expected, value, false, __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);            \
  }

#define ATOMICS(bits)                                                                    \
  using Bits##bits = std::uint##bits##_t;                                                \
  extern "C" Bits##bits __tsan_atomic##bits##_load(const Bits##bits* data, int) {        \
    observe(data, sizeof *data, Kind::poll);                                             \
    return __atomic_load_n(data, __ATOMIC_SEQ_CST);                                      \
  }                                                                                      \
  extern "C" void __tsan_atomic##bits##_store(Bits##bits* data, Bits##bits value, int) { \
    observe(data, sizeof value, Kind::signal);                                           \
    __atomic_store_n(data, value, __ATOMIC_SEQ_CST);                                     \
  }                                                                                      \
  UPDATE(bits, exchange, __atomic_exchange_n)                                            \
  UPDATE(bits, fetch_add, __atomic_fetch_add)                                            \
  UPDATE(bits, fetch_sub, __atomic_fetch_sub)                                            \
  UPDATE(bits, fetch_and, __atomic_fetch_and)                                            \
  UPDATE(bits, fetch_or, __atomic_fetch_or)                                              \
  UPDATE(bits, fetch_xor, __atomic_fetch_xor)                                            \
  UPDATE(bits, fetch_nand, __atomic_fetch_nand)                                          \
  COMPARE(bits, compare_exchange_strong)                                                 \
  COMPARE(bits, compare_exchange_weak)

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)
ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

extern "C" {

void __tsan_init() {}
void __tsan_func_entry(void*) {}
void __tsan_func_exit(void*) {}

void __tsan_read_range(void* data, std::size_t size) {
  observe(data, size, Kind::read);
}

void __tsan_write_range(void* data, std::size_t size) {
  observe(data, size, Kind::write);
}

void __tsan_vptr_update(void** slot, void*) {
  observe(slot, sizeof *slot, Kind::write);
}

void __tsan_atomic_thread_fence(int) {
  __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

void __tsan_atomic_signal_fence(int) {
  __atomic_signal_fence(__ATOMIC_SEQ_CST);
}
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)

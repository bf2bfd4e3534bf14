// The functions of protocol/wrapped_functions.hpp that order threads. The linker sends the program's calls here first.
#include <linux/futex.h>
#include <semaphore.h>
#include <sys/syscall.h>

#include <condition_variable>
#include <memory>
#include <thread>

#include "guest/runtime/host_functions.hpp"
#include "guest/runtime/real_calls.hpp"
#include "guest/runtime/thread_clocks.hpp"

namespace memlings::runtime {
namespace {

using ThreadState = std::thread::_State;

class StateWithClock final : public ThreadState {
 public:
  explicit StateWithClock(std::unique_ptr<ThreadState> state) : state_(std::move(state)) {}

  void _M_run() override {
    adopt(clock_);
    state_->_M_run();
    note_end_of_thread();
  }

 private:
  std::unique_ptr<ThreadState> state_;
  ThreadClock& clock_ = clock_for_new_thread();
};

struct ThreadStart {
  void* (*function)(void*);
  void* argument;
  ThreadClock& clock;
};

void* run_with_clock(void* start) {
  const ThreadStart own = *std::unique_ptr<ThreadStart>(static_cast<ThreadStart*>(start));
  adopt(own.clock);
  void* const result = own.function(own.argument);
  note_end_of_thread();
  return result;
}

template <typename Lock>
int try_to_take(Lock* lock, int (*try_lock)(Lock*)) {
  const int result = try_lock(lock);
  note_acquire(lock);
  return result;
}

/// A host function tries first, since a lock that is free does not hold it up.
template <typename Lock>
int take(Lock* lock, int (*try_lock)(Lock*), int (*wait_for_lock)(Lock*)) {
  if (is_in_host_function && try_to_take(lock, try_lock) == 0) return 0;
  note_blocking();
  return try_to_take(lock, wait_for_lock);
}

/// Spans a wait that gives up `mutex` meanwhile, however the wait ends.
class Waiting {
 public:
  Waiting(const void* object, const void* mutex) : object_(object), mutex_(mutex) {
    note_release(mutex);
    note_blocking();
  }
  Waiting(const Waiting&) = delete;
  Waiting& operator=(const Waiting&) = delete;
  ~Waiting() {
    note_acquire(object_);
    note_acquire(mutex_);
  }

 private:
  const void* object_;
  const void* mutex_;
};

struct Once {
  pthread_once_t* control;
  void (*function)();
};
thread_local Once next_once;

void run_once_and_release() {
  const Once once = next_once;
  once.function();
  note_release(once.control);
}

}  // namespace
}  // namespace memlings::runtime

using namespace memlings::runtime;

// NOLINTBEGIN(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming): the linker's
// names.
#define WRAP(Result, name, ...)      \
  Result __real_##name(__VA_ARGS__); \
  Result __wrap_##name(__VA_ARGS__)

#define RELEASES(Result, name, Object) \
  WRAP(Result, name, Object* object) { \
    note_release(object);              \
    return __real_##name(object);      \
  }

#define ACQUIRES(name, try_name, Lock)                   \
  WRAP(int, try_name, Lock* lock) {                      \
    return try_to_take(lock, __real_##try_name);         \
  }                                                      \
  WRAP(int, name, Lock* lock) {                          \
    return take(lock, __real_##try_name, __real_##name); \
  }

// The C++ library's.
#define THREAD_START _ZNSt6thread15_M_start_threadESt10unique_ptrINS_6_StateESt14default_deleteIS1_EEPFvvE
#define THREAD_JOIN _ZNSt6thread4joinEv
#define CONDITION_WAIT _ZNSt18condition_variable4waitERSt11unique_lockISt5mutexE
#define FUTURE_WAIT \
  _ZNSt28__atomic_futex_unsigned_base19_M_futex_wait_untilEPjjbNSt6chrono8durationIlSt5ratioILl1ELl1EEEENS2_IlS3_ILl1ELl1000000000EEEE
#define READY_AT_EXIT _ZNSt13__future_base13_State_baseV211_Make_ready6_M_setEv
#define WRAP_CPP(...) WRAP(__VA_ARGS__)
#define JOINED(prefix, name) prefix##name
#define REAL(name) JOINED(__real_, name)

extern "C" {

ACQUIRES(pthread_mutex_lock, pthread_mutex_trylock, pthread_mutex_t)
ACQUIRES(pthread_rwlock_rdlock, pthread_rwlock_tryrdlock, pthread_rwlock_t)
ACQUIRES(pthread_rwlock_wrlock, pthread_rwlock_trywrlock, pthread_rwlock_t)
ACQUIRES(sem_wait, sem_trywait, sem_t)
RELEASES(int, pthread_mutex_unlock, pthread_mutex_t)
RELEASES(int, pthread_rwlock_unlock, pthread_rwlock_t)
RELEASES(int, sem_post, sem_t)
RELEASES(int, pthread_cond_signal, pthread_cond_t)
RELEASES(int, pthread_cond_broadcast, pthread_cond_t)
RELEASES(void, _ZNSt18condition_variable10notify_oneEv, std::condition_variable)
RELEASES(void, _ZNSt18condition_variable10notify_allEv, std::condition_variable)
RELEASES(void, __cxa_guard_release, std::int64_t)

WRAP(int, __cxa_guard_acquire, std::int64_t* guard) {
  return try_to_take(guard, __real___cxa_guard_acquire);
}

WRAP(int, pthread_once, pthread_once_t* control, void (*function)()) {
  next_once = {control, function};
  const int result = __real_pthread_once(control, run_once_and_release);
  note_acquire(control);
  return result;
}

WRAP(int, pthread_create, pthread_t* thread, const pthread_attr_t* attributes, void* (*function)(void*),
     void* argument) {
  auto* start = new ThreadStart{function, argument, clock_for_new_thread()};
  const int result = __real_pthread_create(thread, attributes, run_with_clock, start);
  if (result != 0) delete start;
  return result;
}

WRAP(int, pthread_join, pthread_t thread, void** value) {
  note_blocking();
  const int result = __real_pthread_join(thread, value);
  if (result == 0) note_join(thread);
  return result;
}

WRAP_CPP(void, THREAD_START, std::thread* thread, std::unique_ptr<ThreadState> state, void (*dependency)()) {
  REAL(THREAD_START)(thread, std::make_unique<StateWithClock>(std::move(state)), dependency);
}

WRAP_CPP(void, THREAD_JOIN, std::thread* thread) {
  const pthread_t joined = thread->native_handle();
  note_blocking();
  REAL(THREAD_JOIN)(thread);
  note_join(joined);
}

WRAP(int, pthread_barrier_wait, pthread_barrier_t* barrier) {
  const Waiting waiting(barrier, barrier);
  return __real_pthread_barrier_wait(barrier);
}

WRAP(int, pthread_cond_wait, pthread_cond_t* condition, pthread_mutex_t* mutex) {
  const Waiting waiting(condition, mutex);
  return __real_pthread_cond_wait(condition, mutex);
}

WRAP(int, pthread_cond_timedwait, pthread_cond_t* condition, pthread_mutex_t* mutex, const timespec* time) {
  const Waiting waiting(condition, mutex);
  return __real_pthread_cond_timedwait(condition, mutex, time);
}

// Weak, since glibc has it only from 2.30 on.
[[gnu::weak]] WRAP(int, pthread_cond_clockwait, pthread_cond_t* condition, pthread_mutex_t* mutex, clockid_t clock,
                   const timespec* time) {
  const Waiting waiting(condition, mutex);
  return __real_pthread_cond_clockwait(condition, mutex, clock, time);
}

WRAP_CPP(void, CONDITION_WAIT, std::condition_variable* condition, std::unique_lock<std::mutex>& lock) {
  const Waiting waiting(condition, lock.mutex());
  REAL(CONDITION_WAIT)(condition, lock);
}

WRAP_CPP(bool, FUTURE_WAIT, void* base, unsigned* word, unsigned value, bool has_timeout, long seconds, long rest) {
  note_blocking();
  return REAL(FUTURE_WAIT)(base, word, value, has_timeout, seconds, rest);
}

WRAP_CPP(void, READY_AT_EXIT, void* state) {
  note_unknown_order();
  REAL(READY_AT_EXIT)(state);
}

/// `std::latch`, `std::barrier` and `std::atomic::wait` come here for their futex.
long __wrap_syscall(long number, long first, long second, long third, long fourth, long fifth, long sixth) {
  const auto* word = reinterpret_cast<const void*>(first);
  const long operation = second & FUTEX_CMD_MASK;
  if (number == SYS_futex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET)) {
    const Waiting waiting(word, word);
    return __real_syscall(number, first, second, third, fourth, fifth, sixth);
  }
  if (number == SYS_futex && operation == FUTEX_WAKE) {
    note_release(word);
  } else if (number != SYS_gettid) {
    note_unknown_order();
  }
  return __real_syscall(number, first, second, third, fourth, fifth, sixth);
}
}
// NOLINTEND(bugprone-reserved-identifier,bugprone-macro-parentheses,readability-identifier-naming)

#include "sim/execution/unseen_order.hpp"

#include <elfutils/libdw.h>
#include <gelf.h>

#include <algorithm>
#include <string_view>

namespace memlings {
namespace {

/// How their names begin.
// clang-format off
constexpr std::string_view unseen_functions[] = {
    // Through the system
    "pipe", "socket", "eventfd", "mkfifo", "flock", "lockf", "semget", "msgget", "mq_", "inotify_", "aio_",
    "pthread_kill", "pthread_sigqueue", "sigqueue", "sigwait", "sigtimedwait", "sigsuspend", "signalfd", "pause",
    // The rarer locks and joins
    "pthread_spin_", "pthread_mutex_timed", "pthread_mutex_clock", "pthread_rwlock_timed", "pthread_rwlock_clock",
    "pthread_tryjoin", "pthread_timedjoin", "pthread_clockjoin", "sem_timedwait", "sem_clockwait", "sem_getvalue",
    // C's threads, OpenMP, TBB and libatomic
    "thrd_", "mtx_", "cnd_", "call_once", "GOMP_", "omp_", "_ZN3tbb", "__atomic_",
    // Atomic functions of `std::shared_ptr`, and `std::notify_all_at_thread_exit`
    "_ZNSt10_Sp_locker", "_ZSt25notify_all_at_thread_exit",
};
// clang-format on

bool is_unseen(std::string_view name) {
  return std::any_of(std::begin(unseen_functions), std::end(unseen_functions),
                     [&](std::string_view start) { return name.starts_with(start); });
}

}  // namespace

bool may_order_threads_unseen(Dwarf* program) {
  Elf* const file = ::dwarf_getelf(program);
  if (file == nullptr) return true;
  for (Elf_Scn* section = nullptr; (section = ::elf_nextscn(file, section)) != nullptr;) {
    GElf_Shdr header{};
    if (::gelf_getshdr(section, &header) == nullptr || header.sh_type != SHT_DYNSYM) continue;
    Elf_Data* const symbols = ::elf_getdata(section, nullptr);
    GElf_Sym symbol{};
    for (int index = 0; ::gelf_getsym(symbols, index, &symbol) != nullptr; ++index) {
      const char* const name = ::elf_strptr(file, header.sh_link, symbol.st_name);
      if (symbol.st_shndx == SHN_UNDEF && name != nullptr && is_unseen(name)) return true;
    }
  }
  return false;
}

}  // namespace memlings

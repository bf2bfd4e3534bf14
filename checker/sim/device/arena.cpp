#include "sim/device/arena.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <cerrno>
#include <condition_variable>
#include <cstring>
#include <mutex>

#include "guest/protocol/layout.hpp"
#include "guest/protocol/poison.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

/// Fewer than 32 arenas fit into a process, and a machine with many cores runs more cases than that at once.
class Places {
 public:
  void take() {
    std::unique_lock lock(mutex_);
    has_changed_.wait(lock, [&] { return free_count_ > 0; });
    --free_count_;
  }
  void give_back() {
    const std::lock_guard lock(mutex_);
    ++free_count_;
    has_changed_.notify_one();
  }

 private:
  std::mutex mutex_;
  std::condition_variable has_changed_;
  int free_count_ = 16;
} places;

}  // namespace

Arena::Arena() : file_(::memfd_create("memlings-arena", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
  places.take();
  void* mapping = MAP_FAILED;
  if (file_.is_open() && ::ftruncate(file_.get(), layout::arena_size) == 0 &&
      ::fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0) {
    mapping = ::mmap(nullptr, layout::arena_size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file_.get(), 0);
  }
  if (mapping == MAP_FAILED) {
    places.give_back();
    throw ToolError(std::string("cannot reserve addresses for the simulated card (") + std::strerror(errno) +
                    "); if `ulimit -v` or `ulimit -f` is set, lift it. On Arm, use a kernel with addresses of 47 bits "
                    "or more");
  }
  mapping_ = static_cast<std::byte*>(mapping);
}

Arena::~Arena() {
  ::munmap(mapping_, layout::arena_size);
  places.give_back();
}

std::byte* Arena::at(std::uint64_t address) const {
  return mapping_ + (address - layout::arena_begin);
}

void Arena::discard(std::uint64_t address, std::uint64_t size) const {
  const auto page = static_cast<std::uint64_t>(::getpagesize());
  ::fallocate(file_.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
              static_cast<off_t>(address - layout::arena_begin), static_cast<off_t>((size + page - 1) / page * page));
}

std::uint64_t Arena::next_untouched(std::uint64_t address) const {
  const off_t hole = ::lseek(file_.get(), static_cast<off_t>(address - layout::arena_begin), SEEK_HOLE);
  return layout::arena_begin + (hole >= 0 ? static_cast<std::uint64_t>(hole) : layout::arena_size);
}

void Arena::poison(std::uint64_t address, std::uint64_t size) const {
  for (const std::uint64_t end = address + size; address < end; address += 8) {
    const std::uint64_t pattern = poison_at(address);
    std::memcpy(at(address), &pattern, sizeof pattern);
  }
}

bool Arena::holds_poison(std::uint64_t address) const {
  address -= address % 8;
  const std::uint64_t pattern = poison_at(address);
  return std::memcmp(at(address), &pattern, sizeof pattern) == 0;
}

}  // namespace memlings

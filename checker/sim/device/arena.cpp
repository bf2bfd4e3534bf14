#include "sim/device/arena.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <cstring>

#include "guest/protocol/layout.hpp"
#include "support/errors.hpp"

namespace memlings {
namespace {

/// Fewer than 32 whole arenas fit into a process, and a machine with many cores runs more cases than that at once.
constexpr int most_whole_arenas = 16;
std::atomic<int> whole_arenas = 0;

std::byte* map_file(int file, std::uint64_t offset, std::uint64_t size) {
  void* data =
      ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, file, static_cast<off_t>(offset));
  return data != MAP_FAILED ? static_cast<std::byte*>(data) : nullptr;
}

}  // namespace

Arena::Arena() : file_(::memfd_create("memlings-arena", MFD_CLOEXEC | MFD_ALLOW_SEALING)) {
  if (!file_.is_open() || ::ftruncate(file_.get(), layout::arena_size) != 0 ||
      ::fcntl(file_.get(), F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) != 0) {
    throw ToolError(std::string("cannot make the simulated card's memory (") + std::strerror(errno) +
                    "); if `ulimit -f` is set, lift it");
  }
  if (++whole_arenas <= most_whole_arenas) whole_ = map_file(file_.get(), 0, layout::arena_size);
  if (whole_ == nullptr) --whole_arenas;
}

Arena::~Arena() {
  if (whole_ == nullptr) return;
  ::munmap(whole_, layout::arena_size);
  --whole_arenas;
}

std::byte* Arena::map(std::uint64_t address, std::uint64_t size) const {
  const std::uint64_t offset = address - layout::arena_begin;
  return whole_ != nullptr ? whole_ + offset : map_file(file_.get(), offset, std::max<std::uint64_t>(size, 1));
}

void Arena::unmap(std::byte* data, std::uint64_t size) const {
  if (whole_ == nullptr) ::munmap(data, std::max<std::uint64_t>(size, 1));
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

}  // namespace memlings

#include "sim/rules/races/page_pool.hpp"

#include <new>

#include "guest/protocol/huge_pages.hpp"

namespace memlings {

std::byte* PagePool::take(std::size_t size_in_bytes) {
  const std::size_t size = (size_in_bytes + cache_line_bytes - 1) / cache_line_bytes * cache_line_bytes;
  if (size > huge_page_bytes) throw std::bad_alloc();
  if (size > rest_.size()) {
    if (pages_in_use_ == pages_.size()) {
      std::unique_ptr<std::byte, Free> page(
          static_cast<std::byte*>(std::aligned_alloc(huge_page_bytes, huge_page_bytes)));
      if (page == nullptr) throw std::bad_alloc();
      prefer_huge_pages(page.get(), huge_page_bytes);
      pages_.push_back(std::move(page));
    }
    rest_ = {pages_[pages_in_use_++].get(), huge_page_bytes};
  }
  std::byte* taken = rest_.data();
  rest_ = rest_.subspan(size);
  return taken;
}

void PagePool::rewind() {
  pages_in_use_ = 0;
  rest_ = {};
}

}  // namespace memlings

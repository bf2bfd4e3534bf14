#pragma once
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

namespace memlings {

/// Hands out memory densely, so that huge pages waste next to none, and takes it all back at once.
class PagePool {
 public:
  /// `count` value-initialised objects, which together are at most a huge page. Throws `std::bad_alloc`.
  template <typename T>
  T* make(std::size_t count) {
    static_assert(std::is_trivially_destructible_v<T> && alignof(T) <= cache_line_bytes);
    auto* objects = reinterpret_cast<T*>(take(count * sizeof(T)));
    std::uninitialized_value_construct_n(objects, count);
    return objects;
  }

  /// Ends every object, and keeps the memory for the next ones.
  void rewind();

 private:
  static constexpr std::size_t cache_line_bytes = 64;
  struct Free {
    void operator()(std::byte* page) const { std::free(page); }
  };

  std::byte* take(std::size_t size_in_bytes);

  std::vector<std::unique_ptr<std::byte, Free>> pages_;
  std::size_t pages_in_use_ = 0;
  std::span<std::byte> rest_;
};

}  // namespace memlings

#pragma once
#include <string>
#include <string_view>

#include "sim/execution/execution.hpp"

namespace memlings {

/// Reads an output's bytes as its numbers.
class Elements {
 public:
  explicit Elements(const Output& output);

  std::size_t count() const { return bytes_.size() / element_size_; }
  std::size_t element_size() const { return element_size_; }
  bool are_real() const { return type_ == memlings_f32 || type_ == memlings_f64; }
  std::string_view bytes_at(std::size_t index) const { return bytes_.substr(index * element_size_, element_size_); }
  /// Wide enough for every 64-bit integer.
  long double operator[](std::size_t index) const;
  /// The shortest text that tells it from every other value of its type.
  std::string text_at(std::size_t index) const;
  bool is_filled_with(std::size_t index, unsigned char byte) const;

 private:
  std::string_view bytes_;
  MemlingsElement type_;
  std::size_t element_size_;
};

/// `tolerance` is relative, and absolute where `expected` is below 1. A NaN matches a NaN alone.
bool is_close(long double actual, long double expected, double tolerance);

}  // namespace memlings

#include "sim/ptx/bit_operations.hpp"

#include <algorithm>
#include <bit>
#include <limits>

namespace memlings::ptx::lane {
namespace {

constexpr u64 not_found = 0xffff'ffff;

unsigned bits_of(const Scalars& x) {
  return x.instruction.source_type.bits;
}

s64 extended(const Scalars& x, u64 value) {
  return static_cast<s64>(x.instruction.source_type.extend(value));
}

s64 field(Type type, u64 value, unsigned first_bit, u8 bits) {
  return static_cast<s64>(Type{type.kind, bits}.extend(value >> first_bit));
}

s64 product_24(const Scalars& x) {
  return field(x.instruction.source_type, x.a, 0, 24) * field(x.instruction.source_type, x.b, 0, 24);
}

u64 saturated(s64 value) {
  return std::clamp<s64>(value, std::numeric_limits<s32>::min(), std::numeric_limits<s32>::max());
}

/// A position or length of a field. The manual says that only its low byte counts, but in 64 bits the card reads all.
u64 field_bound(const Scalars& x, u64 bound) {
  return bits_of(x) == 64 ? std::min<u64>(bound, 0xff) : bound & 0xff;
}

u64 clamped_or_wrapped(const Scalars& x, u64 count) {
  return x.instruction.mode != 0 ? std::min<u64>(count, 32) : count % 32;
}

}  // namespace

u64 multiply_high(const Scalars& x) {
  __extension__ using Wide = unsigned __int128;
  const auto widened = [&](u64 value) {
    return x.instruction.source_type.is_signed() ? Wide(extended(x, value)) : value;
  };
  return static_cast<u64>(widened(x.a) * widened(x.b) >> bits_of(x)) + x.c;
}

u64 multiply_24_low(const Scalars& x) {
  return product_24(x) + x.c;
}

u64 multiply_24_high(const Scalars& x) {
  return (product_24(x) >> 16) + x.c;
}

u64 add_saturating(const Scalars& x) {
  return saturated(sign_extended(x.a, 32) + sign_extended(x.b, 32));
}

u64 subtract_saturating(const Scalars& x) {
  return saturated(sign_extended(x.a, 32) - sign_extended(x.b, 32));
}

u64 add_absolute_difference(const Scalars& x) {
  const bool is_less = x.instruction.source_type.is_signed() ? extended(x, x.a) < extended(x, x.b) : x.a < x.b;
  const u64 difference = x.instruction.source_type.extend(x.a) - x.instruction.source_type.extend(x.b);
  return x.c + (is_less ? -difference : difference);
}

u64 count_ones(const Scalars& x) {
  return std::popcount(x.a);
}

u64 count_leading_zeros(const Scalars& x) {
  return bits_of(x) - std::bit_width(x.a);
}

u64 reverse_bits(const Scalars& x) {
  u64 reversed = 0;
  for (unsigned bit = 0; bit < bits_of(x); ++bit) reversed = reversed << 1 | (x.a >> bit & 1);
  return reversed;
}

u64 find_leading_bit(const Scalars& x) {
  const bool is_negative = x.instruction.source_type.is_signed() && extended(x, x.a) < 0;
  return std::bit_width(is_negative ? ~x.a & low_bits(bits_of(x)) : x.a) - u64{1};
}

u64 find_shift_amount(const Scalars& x) {
  const u64 position = find_leading_bit(x);
  return position >= 64 ? not_found : bits_of(x) - 1 - position;
}

u64 find_nth_set(const Scalars& x) {
  const s64 offset = sign_extended(x.c, 32);
  if (offset == 0) return x.b < 32 && (x.a >> x.b & 1) != 0 ? x.b : not_found;
  s64 remaining = offset < 0 ? -offset : offset;
  for (u64 position = x.b; position < 32; position += offset < 0 ? -1 : 1) {
    if ((x.a >> position & 1) != 0 && --remaining == 0) return position;
  }
  return not_found;
}

u64 extract_field(const Scalars& x) {
  const u64 first = field_bound(x, x.b), length = field_bound(x, x.c);
  if (length == 0) return 0;
  if (!x.instruction.source_type.is_signed()) return first < 64 ? x.a >> first & low_bits(length) : 0;
  return sign_extended(extended(x, x.a) >> std::min<u64>(first, 63), std::min<u64>(length, 64));
}

u64 insert_field(const Scalars& x) {
  const u64 first = field_bound(x, x.c);
  if (first >= 64) return x.b;
  const u64 mask = low_bits(field_bound(x, x.d)) << first;
  return (x.b & ~mask) | (x.a << first & mask);
}

u64 permute_bytes(const Scalars& x) {
  const u64 bytes = x.b << 32 | x.a;
  u64 result = 0;
  for (unsigned index = 0; index < 4; ++index) {
    const u64 selector = x.c >> (4 * index);
    const u64 byte = bytes >> (8 * (selector & 7)) & 0xff;
    const bool replicates_sign = (selector & 8) != 0;
    result |= (replicates_sign ? (byte >> 7) * 0xff : byte) << (8 * index);
  }
  return result;
}

u64 look_up_table(const Scalars& x) {
  u64 result = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if ((x.d >> row & 1) != 0) result |= (row & 4 ? x.a : ~x.a) & (row & 2 ? x.b : ~x.b) & (row & 1 ? x.c : ~x.c);
  }
  return result;
}

u64 funnel_left(const Scalars& x) {
  return (x.b << 32 | x.a) << clamped_or_wrapped(x, x.c) >> 32;
}

u64 funnel_right(const Scalars& x) {
  return (x.b << 32 | x.a) >> clamped_or_wrapped(x, x.c);
}

u64 make_mask(const Scalars& x) {
  return low_bits(clamped_or_wrapped(x, x.b)) << clamped_or_wrapped(x, x.a);
}

u64 extend_field(const Scalars& x) {
  const u8 bits = clamped_or_wrapped(x, x.b);
  return bits == 0 ? 0 : field(x.instruction.source_type, x.a, 0, bits);
}

u64 dot_product_4(const Scalars& x) {
  u64 sum = x.c;
  for (unsigned bit = 0; bit < 32; bit += 8) {
    sum += field(x.instruction.source_type, x.a, bit, 8) * field(x.instruction.type, x.b, bit, 8);
  }
  return sum;
}

u64 dot_product_2(const Scalars& x) {
  u64 sum = x.c;
  for (unsigned index = 0; index < 2; ++index) {
    sum += field(x.instruction.source_type, x.a, 16 * index, 16) *
           field(x.instruction.type, x.b, 8 * (x.instruction.mode + index), 8);
  }
  return sum;
}

}  // namespace memlings::ptx::lane

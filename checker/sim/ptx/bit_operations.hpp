#pragma once
#include "sim/ptx/code.hpp"

/// The rarer integer instructions, one lane at a time. The inputs' type is the instruction's `source_type`.
namespace memlings::ptx::lane {

u64 multiply_high(const Scalars& x);
/// `mul24` and `mad24`
u64 multiply_24_low(const Scalars& x);
u64 multiply_24_high(const Scalars& x);
u64 add_saturating(const Scalars& x);
u64 subtract_saturating(const Scalars& x);
u64 add_absolute_difference(const Scalars& x);

u64 count_ones(const Scalars& x);
u64 count_leading_zeros(const Scalars& x);
u64 reverse_bits(const Scalars& x);
u64 find_leading_bit(const Scalars& x);
u64 find_shift_amount(const Scalars& x);
u64 find_nth_set(const Scalars& x);

u64 extract_field(const Scalars& x);
u64 insert_field(const Scalars& x);
u64 permute_bytes(const Scalars& x);
u64 look_up_table(const Scalars& x);
/// In these, `mode` is 1 for `.clamp`.
u64 funnel_left(const Scalars& x);
u64 funnel_right(const Scalars& x);
u64 make_mask(const Scalars& x);
u64 extend_field(const Scalars& x);

/// `dp4a` and `dp2a`. `type` is the second input's, and `mode` the first byte of it that `dp2a` uses.
u64 dot_product_4(const Scalars& x);
u64 dot_product_2(const Scalars& x);

}  // namespace memlings::ptx::lane

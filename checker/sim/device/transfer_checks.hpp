#pragma once
#include "sim/device/transfer.hpp"

namespace memlings {

/// Locates both sides and refuses what a card would. False if the copy is let through but must not take place.
bool check_copy(const Call& call, Transfer& transfer);
void check_fill(const Call& call, Transfer& transfer);

}  // namespace memlings

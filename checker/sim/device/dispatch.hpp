#pragma once
// The door to the simulated card.
#include <set>

#include "sim/device/context.hpp"

namespace memlings {

/// Does one runtime call by its name, and returns what a card would. Throws `Halt` for a call that we lack.
cudaError_t serve_call(Context& context, const CallSite& site, std::uint32_t thread, const protocol::Words& words);

/// The runtime functions that `serve_call` knows.
std::set<std::string_view> supported_calls();

}  // namespace memlings

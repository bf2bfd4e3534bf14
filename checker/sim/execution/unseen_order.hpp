#pragma once

struct Dwarf;

namespace memlings {

/// Whether the program links to a function with which threads can order each other behind the runtime's back, such as
/// `pipe`. `program` is its debug information.
bool may_order_threads_unseen(Dwarf* program);

}  // namespace memlings

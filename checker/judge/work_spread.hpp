// Judges how an answer's kernels spread their work over threads and blocks, by what the reference's do.
#pragma once
#include "judge/case_result.hpp"

namespace memlings {

/// What the reference keeps of its kernels' work, among its measures.
std::map<std::string, double> work_measures(const std::vector<KernelWork>& kernels);

/// How many accesses the reference's kernels make in a case.
double reference_accesses(const ReferenceCase& reference);

/// How many threads would do the work if each did as much as the busiest.
struct Sharing {
  bool did_the_work = false;  ///< Kernels that leave most of it undone say nothing about their sharing.
  double threads = 0;
  double needed_threads = 0;
  std::uint64_t busiest_threads_accesses = 0;
  bool is_left_to_lone_threads = false;  ///< As when thread 0 of each block loops over the block's elements.
};

Sharing sharing_of(const ReferenceCase& reference, const std::vector<KernelWork>& kernels);

/// Adds a `repeated-work` error to each case in which several warps do the same elements. True if there is one.
bool report_repeated_work(const Reference& reference, CaseResults& results);

/// Adds a `fixed-grid` error for each kernel whose grid is the same for small and large input, with no loop to cover
/// more.
void report_fixed_grids(const Reference& reference, CaseResults& results);

}  // namespace memlings

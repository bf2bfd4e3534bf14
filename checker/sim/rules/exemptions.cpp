#include "sim/rules/exemptions.hpp"

#include <algorithm>

namespace memlings {
namespace {

struct Exemption {
  Concern concern;
  Author author;
  Treatment treatment;
};

/// What has no row is reported where it happens.
constexpr Exemption exemptions[] = {
    // The student cannot change how others allocate, copy and check.
    {Concern::alloc_in_loop, Author::driver, Treatment::silent},
    {Concern::alloc_in_loop, Author::thrust_or_cub, Treatment::silent},
    {Concern::async_pageable, Author::driver, Treatment::silent},
    {Concern::async_pageable, Author::thrust_or_cub, Treatment::silent},
    {Concern::unchecked_error, Author::driver, Treatment::silent},
    {Concern::unchecked_error, Author::thrust_or_cub, Treatment::silent},
    {Concern::leaked_handle, Author::driver, Treatment::silent},
    {Concern::leaked_handle, Author::thrust_or_cub, Treatment::silent},
    {Concern::unwritten_download, Author::thrust_or_cub, Treatment::silent},
    // A vector of Thrust's that is never destroyed is the student's leak.
    {Concern::leaked_memory, Author::driver, Treatment::silent},
    {Concern::lost_allocation, Author::driver, Treatment::silent},
    // Libraries compute with the unused end of a tile, and throw the result away.
    {Concern::unwritten_scratch, Author::thrust_or_cub, Treatment::silent},
    {Concern::unwritten_scratch, Author::libcudacxx, Treatment::silent},
    {Concern::unwritten_scratch, Author::other_library, Treatment::silent},
    // The kernels that Thrust and CUB launch order their blocks in ways of their own.
    {Concern::race_in_library_lines, Author::thrust_or_cub, Treatment::silent},
    // To the call, which was given the wrong ranges.
    {Concern::mistake_in_kernel, Author::thrust_or_cub, Treatment::moved},
    // To what the student did with the same memory before.
    {Concern::bad_release, Author::driver, Treatment::moved},
    {Concern::stream_race, Author::driver, Treatment::moved},
    {Concern::host_access, Author::driver, Treatment::moved},
};

}  // namespace

Treatment treatment_of(Concern concern, Author author) {
  if (author == Author::student) return Treatment::reported;
  for (const Exemption& row : exemptions) {
    if (row.concern == concern && row.author == author) return row.treatment;
  }
  return Treatment::reported;
}

Treatment treatment_of(Concern concern, const CallSite& call) {
  const Treatment own = treatment_of(concern, call.author);
  return call.is_students() ? own : std::max(own, treatment_of(concern, Author::driver));
}

}  // namespace memlings

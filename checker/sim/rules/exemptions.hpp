// Nobody repairs a library's header or an exercise's driver, so some rules treat their code apart.
#pragma once
#include "sim/device/events.hpp"

namespace memlings {

/// A rule, or one of the things that a rule looks for.
enum class Concern : std::uint8_t {
  alloc_in_loop,
  async_pageable,
  unchecked_error,
  leaked_memory,
  leaked_handle,
  lost_allocation,
  unwritten_download,
  unwritten_scratch,
  race_in_library_lines,
  mistake_in_kernel,
  bad_release,
  stream_race,
  host_access,
};

/// `moved` is reported, but at the line of the student's that led to it.
enum class Treatment : std::uint8_t { reported, moved, silent };

Treatment treatment_of(Concern concern, Author author);
/// A library's call at a line of the driver gets the more lenient treatment of the two.
Treatment treatment_of(Concern concern, const CallSite& call);

/// `code` is an `Author` or a `CallSite`.
bool is_silent(Concern concern, const auto& code) {
  return treatment_of(concern, code) == Treatment::silent;
}

bool is_moved(Concern concern, const auto& code) {
  return treatment_of(concern, code) == Treatment::moved;
}

/// Also in a function of the driver, an access stays where it is if the student called that function.
inline bool is_moved(const HostAccess& access) {
  return is_moved(Concern::host_access, access.site.place_author);
}

}  // namespace memlings

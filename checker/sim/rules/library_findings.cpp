#include "sim/rules/library_findings.hpp"

namespace memlings {

void move_to_library_call(Mistake& mistake, Place call, const SourceMap& sources) {
  if (!sources.is_users(call)) return;
  std::erase_if(mistake.notes, [&](const Remark& note) { return !sources.is_users(note.place); });
  if (sources.is_users(mistake.place)) return;
  mistake.place = call;
  std::erase_if(mistake.notes, [&](const Remark& note) { return note.place == call; });
  mistake.help =
      mistake.rule == "data-race"
          ? "this call's output overlaps its input; write the result to a second buffer"
          : "check the ranges that this call is given: each lies in device memory, an input is filled to its end, "
            "and an output is as long as the result";
}

}  // namespace memlings

#include "judge/student_view.hpp"

#include <fmt/core.h>

namespace memlings {

Verdict without_hidden_details(Verdict verdict) {
  if (!verdict.exercise) return verdict;
  int number = 0;
  for (Criterion& criterion : verdict.exercise->cases) {
    if (!criterion.is_hidden) continue;
    criterion.name = fmt::format("hidden case {}", ++number);
    criterion.message.clear();
  }
  return verdict;
}

}  // namespace memlings

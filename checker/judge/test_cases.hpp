// For tests: made-up runs of a case.
#pragma once
#include <string>
#include <vector>

#include "guest/driver/conventions.hpp"
#include "judge/case_result.hpp"

namespace memlings {

template <typename T>
Output output_of(const std::vector<T>& values, MemlingsElement element) {
  return {"result", element, std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T))};
}

/// A case that handed over one number and ran to its end.
inline Execution finished_with(int result) {
  return {.outputs = {output_of<int>({result}, memlings_i32), {case_end_output, memlings_u8, std::string(1, '\0')}}};
}

/// The reference's result is 1.
inline ReferenceCase reference_case(const std::string& name = "small") {
  return {.name = name, .outputs = finished_with(1).outputs};
}

inline Finding finding_of(const std::string& rule, Severity severity, int line = 1) {
  return {.rule = rule, .severity = severity, .where = {"a.cu", line}, .message = rule + " happens"};
}

inline CaseResult result_of(const Execution& execution) {
  return {.was_run = true, .execution = execution, .judgement = judge_case(reference_case(), execution, {})};
}

/// "leak! async-pageable": the rules in order, with errors marked.
inline std::string rules_of(const std::vector<Finding>& findings) {
  std::string text;
  for (const Finding& finding : findings) {
    text += (text.empty() ? "" : " ") + finding.rule + (finding.severity == Severity::error ? "!" : "");
  }
  return text;
}

}  // namespace memlings

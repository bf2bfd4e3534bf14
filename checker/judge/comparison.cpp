#include "judge/comparison.hpp"

#include <fmt/core.h>

#include "guest/driver/conventions.hpp"
#include "judge/judge_rules.hpp"
#include "judge/text_comparison.hpp"
#include "judge/wrong_pattern.hpp"
#include "support/wording.hpp"

namespace memlings {
namespace {

Finding wrong_result(std::string message) {
  return {.rule = wrong_result_rule, .message = std::move(message)};
}

std::vector<std::size_t> wrong_indices(const Elements& expected, const Elements& actual, double tolerance) {
  std::vector<std::size_t> wrong;
  for (std::size_t i = 0; i < expected.count(); ++i) {
    if (expected.bytes_at(i) != actual.bytes_at(i) && !is_close(actual[i], expected[i], tolerance)) wrong.push_back(i);
  }
  return wrong;
}

std::string element_name(const Output& output, std::size_t index) {
  if (Elements(output).count() == 1) return fmt::format("`{}`", output.name);
  if (output.row_length == 0) return fmt::format("`{}[{}]`", output.name, index);
  return fmt::format("row {}, column {} of `{}`", index / output.row_length, index % output.row_length, output.name);
}

/// A single byte holds either pattern often enough by chance, so it is shown as a number.
std::string value_text(const Elements& elements, std::size_t index) {
  if (elements.element_size() > 1 && elements.is_filled_with(index, untouched_byte)) return "untouched";
  if (elements.element_size() > 1 && elements.is_filled_with(index, unwritten_device_byte)) {
    return "unwritten device memory";
  }
  return elements.text_at(index);
}

std::optional<Finding> compare_elements(const Output& expected, const Output& actual) {
  Difference difference{Elements(expected), Elements(actual), expected.tolerance, expected.row_length};
  if (actual.element != expected.element || actual.bytes.size() != expected.bytes.size()) {
    return wrong_result(fmt::format("`{}` has {}, but should have {}", expected.name,
                                    counted(difference.actual.count(), "element"), difference.expected.count()));
  }
  difference.wrong = wrong_indices(difference.expected, difference.actual, expected.tolerance);
  if (difference.wrong.empty()) return std::nullopt;

  const std::size_t first = difference.wrong.front();
  Finding finding =
      wrong_result(fmt::format("{} is {}, but should be {}", element_name(expected, first),
                               value_text(difference.actual, first), value_text(difference.expected, first)));
  WrongPattern pattern = describe_pattern(difference);
  const bool says_more = difference.actual.count() > 1;
  if (says_more) finding.detail = std::move(pattern.description);
  finding.help = std::move(pattern.help);
  return finding;
}

}  // namespace

std::optional<Finding> compare_outputs(const std::vector<Output>& expected, const std::vector<Output>& actual) {
  for (std::size_t i = 0; i < expected.size(); ++i) {
    const bool is_end = expected[i].name == case_end_output;
    if (i == actual.size() || actual[i].name != expected[i].name) {
      if (!is_end) return wrong_result(fmt::format("there is no `{}`, but there should be", expected[i].name));
      return wrong_result(i == actual.size()
                              ? "the case did not run to its end"
                              : fmt::format("there is a `{}`, but there should be none", actual[i].name));
    }
    if (is_end && actual[i].bytes.size() > 1) {
      return wrong_result("the case requires " + actual[i].bytes.substr(1));
    }
    if (actual[i].bytes == expected[i].bytes) continue;
    const bool is_text = expected[i].form != OutputForm::elements;
    auto finding = is_text ? compare_texts(expected[i], actual[i].bytes) : compare_elements(expected[i], actual[i]);
    if (finding) return finding;
  }
  return std::nullopt;
}

bool reached_end_of_case(const Execution& execution) {
  return !execution.outputs.empty() && execution.outputs.back().name == case_end_output;
}

}  // namespace memlings

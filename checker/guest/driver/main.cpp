// The `main` of every exercise: lists the driver's cases, or runs one.
#define DOCTEST_CONFIG_IMPLEMENT
// A crash or an uncaught exception has to reach the checker with its stack, so doctest may catch neither.
#define DOCTEST_CONFIG_NO_POSIX_SIGNALS
#define DOCTEST_CONFIG_NO_EXCEPTIONS_BUT_WITH_ALL_ASSERTS
#define DOCTEST_CONFIG_NO_EXCEPTIONS
#include <doctest/doctest.h>

#include <cstdlib>
#include <string>
#include <string_view>

#include "guest/driver/conventions.hpp"
#include "guest/protocol/case_calls.h"

namespace {

void hand_over_text(const char* name, std::string_view text, unsigned line = 0) {
  memlings_hand_over(name, memlings_u8, text.data(), text.size(), 0, line);
}

/// Speaks to the checker alone, so that all that the program prints is the student's.
class CheckerReporter final : public doctest::IReporter {
 public:
  explicit CheckerReporter(const doctest::ContextOptions&) {}

  void report_query(const doctest::QueryData& cases) override {
    for (unsigned i = 0; i < cases.num_data; ++i) {
      hand_over_text(memlings::case_name_output, cases.data[i]->m_name, cases.data[i]->m_line);
    }
  }

  void log_assert(const doctest::AssertData& assertion) override {
    if (!assertion.m_failed || !failed_assertion_.empty()) return;
    failed_assertion_ = std::string("`") + assertion.m_expr + "`, which is " + assertion.m_decomp.c_str();
  }

  void test_case_end(const doctest::CurrentTestCaseStats&) override {
    hand_over_text(memlings::case_end_output, '\0' + failed_assertion_);
  }

  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats&) override {}
  void test_case_start(const doctest::TestCaseData&) override {}
  void test_case_reenter(const doctest::TestCaseData&) override {}
  void test_case_exception(const doctest::TestCaseException&) override {}
  void test_case_skipped(const doctest::TestCaseData&) override {}
  void subcase_start(const doctest::SubcaseSignature&) override {}
  void subcase_end() override {}
  void log_message(const doctest::MessageData&) override {}

 private:
  std::string failed_assertion_;
};

}  // namespace

int main(int argc, char** argv) {
  doctest::registerReporter<CheckerReporter>("checker", 0, true);
  doctest::Context context;
  context.addFilter("reporters", "checker");
  context.setOption("no-breaks", true);
  if (argc == 2 && std::string_view(argv[1]) == memlings::list_command) {
    const char* const query = "--dt-list-test-cases";
    context.applyCommandLine(1, &query);
  } else if (argc == 4 && std::string_view(argv[1]) == memlings::case_command) {
    const int number = std::atoi(argv[2]) + 1;
    context.setOption("first", number);
    context.setOption("last", number);
    // Each case of one seed draws values of its own.
    memlings::seed_driver(std::strtoull(argv[3], nullptr, 10) ^ static_cast<unsigned long long>(number) << 48);
  } else {
    return EXIT_FAILURE;
  }
  context.run();
  return EXIT_SUCCESS;
}

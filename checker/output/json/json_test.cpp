#include "output/json/json.hpp"

#include <doctest/doctest.h>

using namespace memlings;

TEST_CASE("output that is not UTF-8 still makes a document") {
  const std::string json = verdict_json({.status = Status::compile_error, .standard_output = "a\xFF\033"});
  CHECK(json.find(R"("stdout": "a�\u001b")") != std::string::npos);
  CHECK(json.find(R"("status": "compile-error")") != std::string::npos);
  CHECK(json.find(R"("findings": [])") != std::string::npos);
}

TEST_CASE("a real card's opinion is an object of its own, and other sections are left out") {
  const CardSummary summary{.status = CardSummary::Status::no_verdict, .answer_time = Timing{0.1 + 0.2, 0.25, 2}};
  const std::string json = verdict_json({.sections = {{"pictures", {"a.html"}}, {"card", {"a line"}, summary}}});
  for (const char* part : {R"("gpu": {)", R"("agrees": null)", R"("median": 0.3,)", "\"high\": 2\n", "a line"}) {
    CHECK_MESSAGE(json.find(part) != std::string::npos, part);
  }
  CHECK(json.find("a.html") == std::string::npos);
}

TEST_CASE("a selfcheck that was stopped does not hold") {
  CHECK(proofs_json({}, false).find(R"("holds": false)") != std::string::npos);
}

#include "output/json/json.hpp"

#include <doctest/doctest.h>

using namespace memlings;

TEST_CASE("output that is not UTF-8 still makes a document") {
  const std::string json = verdict_json({.status = Status::compile_error, .standard_output = "a\xFF\033"});
  CHECK(json.find(R"("stdout": "a�\u001b")") != std::string::npos);
  CHECK(json.find(R"("status": "compile-error")") != std::string::npos);
  CHECK(json.find(R"("findings": [])") != std::string::npos);
}

TEST_CASE("a selfcheck that was stopped does not hold") {
  CHECK(proofs_json({}, false).find(R"("holds": false)") != std::string::npos);
}

#include "support/text.hpp"

#include <doctest/doctest.h>

#include "support/base64.hpp"
#include "support/environment.hpp"

using namespace memlings;

TEST_CASE("lines lose either ending, and the last needs none") {
  CHECK(lines_of("a\r\n\nb") == std::vector<std::string_view>{"a", "", "b"});
  CHECK(lines_of("").empty());
}

TEST_CASE("a clipped text keeps whole characters") {
  CHECK(clipped("größe", 7) == "größe");
  CHECK(clipped("größe", 4) == "grö…");
  CHECK(clipped("größe", 3) == "gr…");
  CHECK(clipped("温度", 2, "...") == "...");
}

TEST_CASE("overlong forms, surrogates and cut characters are not UTF-8") {
  CHECK(valid_utf8_size("a温😀") == 8);
  for (const char* text : {"a\xC0\xAF", "a\xED\xA0\x80", "a\xF4\x90\x80\x80", "a\xE6\xB8"}) {
    CHECK(valid_utf8_size(text) == 1);
  }
}

TEST_CASE("case is folded in any script, around bytes that are not UTF-8") {
  CHECK(case_folded("ÜBUNG Я \xFF.CU") == "übung я \xFF.cu");
}

TEST_CASE("fingerprints, which stored files hold, are those of FNV-1a") {
  CHECK(fingerprint("") == "cbf29ce484222325");
  CHECK(fingerprint("a") == "af63dc4c8601ec8c");
}

TEST_CASE("base64 has the usual digits, and gives bytes of every length back") {
  CHECK(to_base64("CUDA") == "Q1VEQQ");
  CHECK_FALSE(from_base64("Q1V?QQ"));
  std::string bytes;
  for (int value = 255; value >= 0; --value) {
    CHECK(from_base64(to_base64(bytes)) == bytes);
    bytes += static_cast<char>(value);
  }
}

TEST_CASE("text stays text in a shell") {
  CHECK(shell_word("a/b.cu") == "a/b.cu");
  CHECK(shell_word("it's $(x)") == R"('it'\''s $(x)')");
  CHECK(shell_word("") == "''");
}

TEST_CASE("a list in the environment is split at its colons, and one that is not set has a fallback") {
  ::setenv("MEMLINGS_TEST_LIST", "/a::b c:", 1);
  CHECK(environment_list("MEMLINGS_TEST_LIST", "/z") == std::vector<std::string>{"/a", "", "b c"});
  ::unsetenv("MEMLINGS_TEST_LIST");
  CHECK(environment_list("MEMLINGS_TEST_LIST", "/y:/z") == std::vector<std::string>{"/y", "/z"});
  CHECK(environment_list("MEMLINGS_TEST_LIST").empty());
  CHECK(environment_value("MEMLINGS_TEST_LIST").empty());
}

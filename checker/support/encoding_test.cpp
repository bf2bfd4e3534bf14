#include "support/encoding.hpp"

#include <doctest/doctest.h>

using namespace memlings;

namespace {

/// `text` after it was saved in `encoding` and read again.
std::string read_back(const std::string& text, const char* encoding, const char* code_page = nullptr) {
  const std::optional<std::string> bytes = recoded(text, "UTF-8", encoding);
  REQUIRE(bytes);
  return decode_text(bytes.value_or(""), code_page).value_or(DecodedText{"(refused)"}).text;
}

}  // namespace

TEST_CASE("UTF-8 reads as itself, though it may be valid in another encoding too") {
  for (const char* text : {"", "é", "// Größe", "// 显存", "\x1B$B$3\x1B(B", "~{<:~}"}) {
    CHECK(read_back(text, "UTF-8") == text);
    CHECK(read_back(text, "UTF-8", "CP437") == text);
  }
}

TEST_CASE("a byte order mark is believed and kept") {
  for (const char* encoding : {"UTF-8", "UTF-16LE", "UTF-16BE", "UTF-32LE", "UTF-32BE"}) {
    CHECK(read_back("\uFEFF数组 a", encoding) == "\uFEFF数组 a");
  }
  CHECK_FALSE(decode_text("\xEF\xBB\xBF// \xCF\xD4\xB4\xE6"));
  CHECK_FALSE(decode_text("\xFF\xFE?"));
}

TEST_CASE("Chinese is read however little there is of it") {
  for (const char* text : {"同步", "a；", "// 释放内存", "// 马克·吐温——著", "// 显存誠"}) {
    CHECK(read_back(text, "GBK") == text);
  }
}

TEST_CASE("a sentence is enough for other encodings") {
  for (const auto& [text, encoding] : {std::pair{"// Die Größe des Speichers wird für die Übung geprüft", "CP1252"},
                                       {"// выделяем память на устройстве и копируем данные", "CP1251"},
                                       {"// 這裡需要傳入指標的位址，否則函式只修改了副本", "BIG5"},
                                       {"puts(\"デバイスのメモリを確保する\\n\");", "CP932"}}) {
    CHECK(read_back(text, encoding) == text);
  }
}

TEST_CASE("with a code page, a name is in that or in GBK") {
  for (const char* name : {"Schüler", "Größe", "Núñez"}) CHECK(read_back(name, "CP437", "CP437") == name);
  for (const char* name : {"学生一", "王喆"}) CHECK(read_back(name, "GBK", "CP437") == name);
}

TEST_CASE("a converter gives up its last letter") {
  CHECK(recoded("a", "WINDOWS-1258", "UTF-8") == "a");
}

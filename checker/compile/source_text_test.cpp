#include "compile/source_text.hpp"

#include <doctest/doctest.h>

#include "support/errors.hpp"
#include "support/text.hpp"

using namespace memlings;

namespace {

std::string decoded(std::string_view bytes) {
  return decode_source(bytes, "a.cu");
}

std::string as_utf16(std::u16string_view text, bool is_big_endian) {
  std::string bytes;
  for (const char16_t unit : text) {
    const auto low = static_cast<char>(unit);
    const auto high = static_cast<char>(unit >> 8);
    bytes += is_big_endian ? std::string{high, low} : std::string{low, high};
  }
  return bytes;
}

}  // namespace

TEST_CASE("every kind of line end gives the same lines") {
  for (const char* bytes : {"a;\n\n\tb;\n", "a;\r\n\r\n\tb;\r\n", "a;\r\r\tb;\r", "a;\r\n\n\tb;",
                            "a;\r\n\r\n\tb;\r\n\x1A", "\uFEFFa;\n\n\tb;\n"}) {
    CHECK(decoded(bytes) == "a;\n\n\tb;\n");
  }
  CHECK(decoded("").empty());
}

TEST_CASE("UTF-16 is read in either byte order, with or without its mark") {
  for (const bool is_big_endian : {false, true}) {
    CHECK(decoded(as_utf16(u"\uFEFFint a;  // 数组\r\n", is_big_endian)) == "int a;  // 数组\n");
    CHECK(decoded(as_utf16(u"int a;  // 一个数组\r\n", is_big_endian)) == "int a;  // 一个数组\n");
  }
}

TEST_CASE("comments in legacy encodings become UTF-8") {
  CHECK(decoded("int a;  // \xCF\xD4\xB4\xE6\n") == "int a;  // 显存\n");
  CHECK(decoded("// \xB7\xD6\xC5\xE4\xC9\xE8\xB1\xB8\xC4\xDA\xB4\xE6\xB2\xA2\xB8\xB4\xD6\xC6\xCA\xFD\xBE\xDD\n") ==
        "// 分配设备内存并复制数据\n");
  CHECK(decoded("// Die Gr\xF6\xDF"
                "e des Speichers wird f\xFCr die \xDC"
                "bung gepr\xFC"
                "ft\n") == "// Die Größe des Speichers wird für die Übung geprüft\n");
}

TEST_CASE("a character whose second byte is a backslash does not join two lines") {
  CHECK(decoded("// \xCF\xD4\xB4\xE6\xD5\x5C\nint a;\n") == "// 显存誠\nint a;\n");
  CHECK(decoded("// \x82\xB1\x82\xEA\x82\xCD\x8C\x8B\x89\xCA\x82\xCC\x95\x5C\nputs(\"\\n\");\n") ==
        "// これは結果の表\nputs(\"\\n\");\n");
}

TEST_CASE("a backslash that may be half of a character is refused, and a certain one is kept") {
  // 可能 in Shift JIS: too little to recognise.
  CHECK_THROWS_WITH_AS(decoded("int b;  // is it the last one?\n// \x89\xC2\x94\x5C\r\nint a;\n"),
                       doctest::Contains("a.cu: it is not UTF-8, and line 2 may end with a backslash"), UsageError);
  CHECK(decoded("// é\\\nint a;\n") == "// é\\\nint a;\n");
  CHECK(decoded("#define A /* \xCF\xD4\xB4\xE6 */ \\\n  \"\xCF\xD4\\n\"\n") ==
        "#define A /* 显存 */ \\\n  \"显\\n\"\n");
}

TEST_CASE("bytes that fit no encoding are refused by their line") {
  CHECK_THROWS_WITH_AS(decoded("\uFEFFint a;\r\n// é \xFF\r\n"), doctest::Contains("a.cu: line 2 is not UTF-8"),
                       UsageError);
}

TEST_CASE("a stored fingerprint matches under any guess of a legacy encoding, and for no other text") {
  const std::string bytes = "// \xB8\xDE\xB8\xF0\xB8\xAE\r\n";
  CHECK(has_source_fingerprint(bytes, "a.cu", fingerprint(decoded(bytes))));
  CHECK(has_source_fingerprint(bytes, "a.cu", fingerprint("// 메모리\n")));
  CHECK_FALSE(has_source_fingerprint(bytes, "a.cu", fingerprint("// 메모\n")));
  CHECK(has_source_fingerprint("// é", "a.cu", fingerprint("// é\n")));
  CHECK_FALSE(has_source_fingerprint("// é", "a.cu", fingerprint("// Ã©\n")));
}

TEST_CASE("a file that is not text is refused by name") {
  const std::string archive("PK\3\4\0\0\0\x08\x80\xFF\0 word/document.xml", 29);
  CHECK_THROWS_WITH_AS(decoded(archive), "cannot read a.cu: it is not plain text; save it from a code editor, as UTF-8",
                       UsageError);
}

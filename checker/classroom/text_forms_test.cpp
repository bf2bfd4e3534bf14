#include "classroom/text_forms.hpp"

#include <doctest/doctest.h>

namespace memlings::classroom {

TEST_CASE("names are read as UTF-8, GBK or CP437") {
  CHECK(decoded_name("学生一") == "学生一");
  CHECK(decoded_name("\xD1\xA7\xC9\xFA\xD2\xBB") == "学生一");
  CHECK(decoded_name("Sch\x81ler") == "Schüler");
  CHECK(decoded_name("Gr\x94\xE1"
                     "e") == "Größe");
}

TEST_CASE("accents and no-break spaces are left out however they are stored, and other scripts are kept") {
  CHECK(plain_letters("M\u00DCller\u00A0B") == "muller b");
  CHECK(plain_letters("Mu\u0308ller B") == "muller b");
  CHECK(plain_letters("学生 A") == "学生 a");
}

TEST_CASE("text stays text in markup and in a file name") {
  CHECK(markup_text("<b a='1'>&\x1B\xFF\xEF\xBF\xBF") == "&#60;b a=&#39;1&#39;&#62;&#38;\\x1b\\xff\xEF\xBF\xBD");
  CHECK(plain_file_name("../-学 a?") == "___-学_a_");
  CHECK(plain_file_name("-rf") == "_rf");
}

}  // namespace memlings::classroom

#include "classroom/text_forms.hpp"

#include <doctest/doctest.h>

namespace memlings::classroom {

TEST_CASE("names are read as UTF-8, GBK or CP437") {
  CHECK(decoded_name("学生一") == "学生一");
  CHECK(decoded_name("\xD1\xA7\xC9\xFA\xD2\xBB") == "学生一");
  CHECK(decoded_name("Sch\x81ler") == "Schüler");
  CHECK(decoded_name("\xEF\xBB\xBF\x81") == "∩╗┐ü");
  CHECK(decoded_name("Gr\x94\xE1"
                     "e") == "Größe");
}

TEST_CASE("accents and no-break spaces are left out however they are stored, and other scripts are kept") {
  CHECK(plain_letters("M\u00DCller\u00A0B") == "muller b");
  CHECK(plain_letters("Mu\u0308ller B") == "muller b");
  CHECK(plain_letters("学生 A") == "学生 a");
  CHECK(plain_letters("Łukasz Søren Weiß") == "lukasz soren weiss");
  CHECK(plain_letters("\u304B\u3099") == plain_letters("\u304C"));
  CHECK(plain_letters("किरण") != plain_letters("करण"));
}

TEST_CASE("text stays text in a file name") {
  CHECK(plain_file_name("../-学 a?") == "___-学_a_");
  CHECK(plain_file_name("-rf") == "_rf");
}

}  // namespace memlings::classroom

#include "model/source_map.hpp"

#include <doctest/doctest.h>

using namespace memlings;

TEST_CASE("a folder whose name merely starts like a library's is the user's") {
  const SourceMap sources({"/opt/cuda"});
  CHECK_FALSE(sources.is_users("/opt/cuda/bin/../include/a.h"));
  CHECK(sources.is_users("/opt/cuda-homework/a.cu"));
}

TEST_CASE("one line has one place") {
  SourceMap sources;
  const Place place = sources.intern({"a.cu", 3});
  CHECK(sources.intern({"a.cu", 3}) == place);
  CHECK(sources.intern({"a.cu", 4}) != place);
  CHECK(sources[place].line == 3);
}

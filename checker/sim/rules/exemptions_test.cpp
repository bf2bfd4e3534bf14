#include "sim/rules/exemptions.hpp"

#include <doctest/doctest.h>

using namespace memlings;

TEST_CASE("a file's path tells its author") {
  const SourceMap sources({"/toolkit", "/usr/include"});
  CHECK(author_of("/home/ada/thrust/sort.cu", sources) == Author::student);
  CHECK(author_of("/toolkit/include/cccl/cub/block/block_scan.cuh", sources) == Author::thrust_or_cub);
  CHECK(author_of("/toolkit/include/thrust/system/cuda/detail/sort.h", sources) == Author::thrust_or_cub);
  CHECK(author_of("/toolkit/include/cccl/cuda/std/array", sources) == Author::libcudacxx);
  CHECK(author_of("/usr/include/c++/12/vector", sources) == Author::other_library);
}

TEST_CASE("what Thrust allocates can leak at the student's line, but not at the driver's") {
  CHECK_FALSE(is_silent(Concern::leaked_memory, CallSite{.author = Author::thrust_or_cub}));
  CHECK(is_silent(Concern::leaked_memory, CallSite{.author = Author::thrust_or_cub, .place_author = Author::driver}));
}

TEST_CASE("an access in a helper of the driver stays at the student's line that called the helper") {
  CHECK_FALSE(is_moved(HostAccess{.site = {.author = Author::driver}}));
  CHECK(is_moved(HostAccess{.site = {.author = Author::driver, .place_author = Author::driver}}));
}

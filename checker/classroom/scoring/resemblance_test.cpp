#include "classroom/scoring/resemblance.hpp"

#include <doctest/doctest.h>

namespace memlings::classroom {

TEST_CASE("the reference is known without its comments, and a small honest repair is no copy") {
  const ReferenceLikeness small("// A story.\n// The size was wrong.\nint size = 2 * n;\n",
                                "// A story.\n// TODO\nint size = n;\n");
  CHECK(small.has_same_code("int size=2*n;"));
  CHECK(small.has_same_code("/* mine */ int\nsize = 2 * n; // twice\n"));
  CHECK_FALSE(small.has_same_code("// A story.\n// TODO\nint size = 2 * n;\n"));
  CHECK_FALSE(small.has_same_code("intsize = 2 * n;"));
  const std::string large = "a;\nb;\nc;\nd;\ne;\nf;\n";
  CHECK(ReferenceLikeness(large, "// TODO\n").has_same_code("// TODO\n" + large));
}

}  // namespace memlings::classroom

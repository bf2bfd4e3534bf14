#include "classroom/intake/walk.hpp"

#include <doctest/doctest.h>
#include <unistd.h>

#include <csignal>

#include "classroom/archives/zip_writer.hpp"
#include "classroom/text_forms.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"

namespace memlings::classroom {
namespace {

/// The answers and the refusals in a download of `first`, as s1.zip, and of a sound s2.zip.
std::string walked(const std::vector<ZipEntry>& first, const ArchiveLimits& limits) {
  const ScratchDir scratch;
  write_file_atomically(scratch.path() / "class.zip",
                        zip_bytes({{"s1.zip", zip_bytes(first)}, {"s2.zip", zip_bytes({{"a.cu", "2"}})}}));
  std::string lines;
  const auto wants_bytes = [](const std::string& name) {
    if (name == "crash") std::raise(SIGKILL);  // This runs where libarchive does.
    while (name == "stall") ::pause();
    return name.ends_with(".cu");
  };
  walk({.download = scratch.path() / "class.zip",
        .limits = limits,
        .wants_bytes = wants_bytes,
        .on_entry = [&](const FoundEntry& entry, const std::string* bytes) {
          if (bytes != nullptr) lines += *bytes + "\n";
          if (entry.may_hide_answer) lines += joined(entry.path, "/") + ": " + entry.problem + "\n";
        }});
  return lines;
}

}  // namespace

TEST_CASE("an archive is read up to each limit, and refused by name just past it") {
  const std::string inner = zip_bytes({{"a.cu", "one"}});
  const std::vector<ZipEntry> work{{"work.zip", inner}, {"notes.txt", "x"}};
  const std::size_t size = zip_bytes(work).size();
  const auto bytes = [](std::size_t count) { return std::to_string(count) + " bytes\n"; };
  CHECK(walked(work, {size, inner.size(), 3, 3, 2}) == "one\n2\n");

  CHECK(walked(work, {.inner_archive_bytes = size - 1}) ==
        "s1.zip: it is larger than the limit of " + bytes(size - 1) + "2\n");
  CHECK(walked(work, {.unpacked_bytes = inner.size() - 1})
            .ends_with("s1.zip: it unpacks to more than the limit of " + bytes(inner.size() - 1) + "2\n"));
  CHECK(walked(work, {.all_answers_bytes = 2}) == "one\ns1.zip: its answers have more than the limit of 2 bytes\n2\n");
  CHECK(walked(work, {.entries = 2}) == "one\ns1.zip: it has more than the limit of 2 entries\n2\n");
  CHECK(walked(work, {.depth = 1}) == "s1.zip/work.zip: archives are opened only 1 deep\n2\n");
}

TEST_CASE("an archive that ends or stalls its reader costs only itself") {
  CHECK(walked({{"crash", "x"}}, {}) == "s1.zip: the process that unpacked it was ended by signal 9\n2\n");
  CHECK(walked({{"stall", "x"}}, {.reader = {.wall_seconds = 0.1}})
            .starts_with("s1.zip: unpacking it takes more than the limit of 100 ms\n"));
}

TEST_CASE("a walk can be cancelled") {
  const std::atomic<bool> cancelled = true;
  CHECK_THROWS_AS(walked({}, {.reader = {.cancelled = &cancelled}}), ToolError);
}

}  // namespace memlings::classroom

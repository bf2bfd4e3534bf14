"""A limit is named when it is passed."""

import tempfile
import unittest
from pathlib import Path

from under_test import PROJECT, memlings

PAST_A_LIMIT = r"""
#include <cstdio>
#include <unistd.h>
__global__ void spin(unsigned* out) {
  unsigned value = 1;
  for (unsigned long step = 0; step != ~0ul; ++step) value = value * value + step;
  *out = value;
}
__global__ void chat() { printf("%999d\n", 1); }
int main(int, char** words) {
  unsigned* out = nullptr;
  const char limit = words[1][0];
  if (limit == 'w' && cudaMalloc(&out, 4) == cudaSuccess) spin<<<1, 32>>>(out);
  if (limit == 'l') chat<<<68, 1000>>>();
  if (limit == 's') sleep(100);
  while (limit == 'o') puts("chatter");
  for (volatile bool goes_on = limit == 'c'; goes_on;) {}
  return cudaDeviceSynchronize();
}
"""


class LimitsTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="memlings-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def memlings(self, *words, status):
        return memlings(*words, status=status, cwd=self.folder)

    def test_a_file_one_byte_too_large_is_refused(self):
        grade = ["grade", PROJECT / "docs/sample-class/download", "--out", "results"]
        for name, mebibytes, words in (("a.cu", 16, ["run"]), ("a.toml", 1, [*grade, "--assignment"]),
                                       ("a.csv", 16, [*grade, "--gradebook"])):
            (self.folder / name).write_bytes(b" " * ((mebibytes << 20) + 1))
            self.assertIn(f"{name}: it is larger than the limit of {mebibytes} MiB", self.memlings(*words, name, status=2).stderr)

    def test_a_run_names_the_limit_that_stopped_it(self):
        (self.folder / "a.cu").write_text(PAST_A_LIMIT)
        for limit, words in (("work", "used up the work budget"), ("cpu", "computed for more than 200 ms"),
                             ("sleep", "slept or waited for more than 240 ms"), ("output", "printed more than 327.7 KiB")):
            self.assertIn(words, self.memlings("run", "a.cu", "--budget", "0.02", "--", limit, status=3).stderr)
        printed = self.memlings("run", "a.cu", "--budget", "10", "--", "launch", status=0).stdout
        self.assertEqual(printed[-100:].splitlines()[-1], "[memlings: what the launch printed past 64 MiB is left out]")


if __name__ == "__main__":
    unittest.main()

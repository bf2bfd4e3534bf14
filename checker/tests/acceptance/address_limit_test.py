"""A cluster's `ulimit -v` changes no verdict of a small program."""

import json
import resource
import unittest

from trial_home import SOLUTION, TrialHome, write

SIXTEEN_GB = 16_000_000 * 1024

EVERY_KIND = r"""#include <fcntl.h>
#include <unistd.h>
#include <cstdio>
__managed__ int total;
__global__ void add(const int* a, const int* b, const int* c) { total = *a + *b + *c; }
int main(int, char** words) {
  int *device, *pinned, *managed;
  for (int round = 0; round < 40; ++round) {
    cudaMallocManaged(&managed, 1 << 30);
    cudaFree(managed);
  }
  cudaMalloc(&device, 4);
  cudaMallocHost(&pinned, 4);
  cudaMallocManaged(&managed, 4);
  if (read(open("/dev/zero", O_RDONLY), pinned, 4) != 4) return 1;
  *managed = 7;
  cudaMemcpy(device, managed, 4, cudaMemcpyDefault);
  add<<<1, 1>>>(device, pinned, managed);
  cudaDeviceSynchronize();
  cudaFreeHost(pinned);
  if (words[1][0] == 's') managed[100000] = *pinned;
  if (words[1][0] == 'l') cudaMallocManaged(&pinned, 20ul << 30);
  std::printf("%d\n", total);
  std::fflush(stdout);
  if (words[1][0] == 's') total = *device;
  cudaFree(managed);
  cudaFree(device);
}
"""


class AddressLimitTest(TrialHome):
    def limit_addresses(self):
        """For this process, and so for all that it starts."""
        before = resource.getrlimit(resource.RLIMIT_AS)
        self.addCleanup(resource.setrlimit, resource.RLIMIT_AS, before)
        resource.setrlimit(resource.RLIMIT_AS, (SIXTEEN_GB, before[1]))

    def test_run(self):
        write(self.home / "a.cu", EVERY_KIND)
        strays = self.memlings("run", "a.cu", "--", "stray", status=1)
        for rule in ("use-after-free", "out-of-bounds", "host-touches-device"):
            self.assertIn(rule, strays[1])
        self.limit_addresses()
        self.assertEqual(self.memlings("run", "a.cu", "--", "right")[0], "14\n")
        self.assertEqual(self.memlings("run", "a.cu", "--", "stray", status=1), strays)
        self.assertIn("no room to simulate an allocation of 20 GiB", self.memlings("run", "a.cu", "--", "large", status=3)[1])

    def test_check_and_grade(self):
        self.limit_addresses()
        self.assertIn("missing-sync", self.memlings("check", "wait_first", status=1)[0])
        write(self.file, SOLUTION)
        self.memlings("check", "wait_first")
        write(self.top / "class/ada/wait_first.cu", SOLUTION)
        self.memlings("grade", str(self.top / "class"), "--out", str(self.top / "out"), "--lessons", "wait_first")
        self.assertEqual(json.loads((self.top / "out/results.json").read_text())["students"][0]["total"], 10)


if __name__ == "__main__":
    unittest.main()

"""A long run ends by counted work, or on a terminal when its user says so."""

import os
import re
import select
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from under_test import ENVIRONMENT, MEMLINGS, memlings

LONG = r"""#include <cstdio>
#include <cstdlib>
__global__ void nothing() {}
__global__ void churn(unsigned* out, bool overruns) {
  unsigned value = *out + blockIdx.x;
  for (int step = 0; step < 2000; ++step) value = value * value + step;
  if (value == 12345 && threadIdx.x == 99) out[blockIdx.x % 2] = value;
  if (overruns && blockIdx.x == gridDim.x - 1) out[2] = 0;
}
int counts[2];
int main(int, char** words) {
  if (words[1][0] == 'h') {
    for (long round = std::atol(words[2]); round != 0; --round) counts[round % 2] = 1;
    return 0;
  }
  unsigned* out = nullptr;
  cudaMalloc(&out, 8);
  cudaMemset(out, 0, 8);
  if (words[1][0] == 'e') cudaFree(out + 1);
  nothing<<<1, 1>>>();
  churn<<<2'000'000'000, 64>>>(out, words[1][0] == 'e');
}
"""


class LongRunsTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = tempfile.TemporaryDirectory(prefix="memlings-test-")
        cls.addClassCleanup(scratch.cleanup)
        cls.folder = Path(scratch.name)
        (cls.folder / "a.cu").write_text(LONG)

    def on_terminal(self, *words, stop_at=None):
        """Presses Ctrl-C once `stop_at` is shown. Returns the exit status and all that was shown."""
        screen, terminal = os.openpty()
        self.addCleanup(os.close, screen)
        with subprocess.Popen([MEMLINGS, "run", "a.cu", *words], cwd=self.folder, stdin=terminal, stderr=terminal,
                              env={**ENVIRONMENT, "TERM": "xterm", "NO_COLOR": "1"}, start_new_session=True,
                              preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
            self.addCleanup(run.kill)
            os.close(terminal)
            shown = ""
            while select.select([screen], [], [], 300)[0]:
                try:
                    shown += os.read(screen, 4096).decode()
                except OSError:  # The run has closed its terminal.
                    return run.wait(60), shown
                if stop_at and re.search(stop_at, shown):
                    stop_at = None
                    run.send_signal(signal.SIGINT)
            run.kill()
        self.fail(f"the run went silent after: {shown}")

    def test_host_code_is_stopped_by_its_count_of_accesses(self):
        budget = ["run", "a.cu", "--budget", "0.00125", "--", "host"]  # 100 million accesses, and 75 ms for a hang.
        memlings(*budget, 95_000_000, status=0, cwd=self.folder)
        stopped = memlings(*budget, 105_000_000, status=3, cwd=self.folder)
        self.assertIn("the host code used up its work budget, at a.cu:13", stopped.stderr)

    def test_on_a_terminal_a_launch_far_past_the_budget_goes_on_until_ctrl_c(self):
        progress = r"launch 2, about \d+ \w+ left: churn, \d+ of 2000000000 blocks; Ctrl-C"
        status, shown = self.on_terminal("--", "kernel", stop_at=progress)
        self.assertEqual(status, -signal.SIGINT)
        self.assertRegex(shown, r"no verdict.*the run was stopped")

        status, shown = self.on_terminal("--", "error", stop_at=progress)
        self.assertIn("a.cu:19: error[wrong-free]", shown)
        self.assertIn("a.cu:8: error[out-of-bounds]", shown)
        self.assertNotIn("no verdict", shown)

    def test_on_a_terminal_host_code_goes_on_too(self):
        _, shown = self.on_terminal("--", "host", str(2**62), stop_at="running host code")
        self.assertRegex(shown, r"no verdict.*the run was stopped")

    def test_a_budget_that_was_asked_for_holds_on_a_terminal(self):
        status, shown = self.on_terminal("--budget", "0.001", "--", "kernel")
        self.assertEqual(status, 3)
        self.assertIn("--budget 0.01", shown)


if __name__ == "__main__":
    unittest.main()

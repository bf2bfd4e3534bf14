"""docs/limits.md gives the code's figures, and a limit is named when it is passed."""

import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
MEMLINGS = os.environ["MEMLINGS_UNDER_TEST"]

# How each row starts, and for each of its figures the file under checker/ and the name that the value is given to.
CONSTANTS = {
    "Work": "execution.hpp:default_work_budget case_judgement.cpp:times_the_reference case_judgement.cpp:work_floor",
    "CPU time of the simulator": "run_verdict.cpp:simulator_cpu_seconds",
    "CPU time of host code": "execution.hpp:host_cpu_seconds case_judgement.cpp:host_cpu_seconds",
    "Time asleep": "execution.hpp:idle_seconds case_judgement.cpp:idle_seconds",
    "Output": "execution.hpp:output_bytes case_judgement.cpp:output_bytes",
    "Host memory": "execution.hpp:host_memory_bytes case_judgement.cpp:host_memory_bytes",
    "CUDA memory": "execute.cpp:touched_bytes_limit execute.cpp:touched_bytes_limit",
    "The race check": "race_shadow.cpp:largest_shadow_bytes race_shadow.cpp:largest_shadow_bytes",
    "What one launch prints": "kernel_run.cpp:most_printed_bytes",
    "Uses of one allocation": "history.cpp:most_uses_in_a_stream",
    "Depth of calls": "call_ops.cpp:deepest_call",
    "Device code": "module_calls.cpp:largest_fat_binary",
    "What a driver": "conversation.cpp:most_outputs conversation.cpp:most_handed_over_bytes",
    "One run on": "card_program.cpp:seconds_a_run card_program.cpp:output_bytes",
    "CPU time of a step": "toolchain.cpp:cpu_seconds_a_step sandbox.hpp:compiler_cpu_seconds",
    "Memory of a step": "toolchain.cpp:memory_bytes sandbox.hpp:compiler_memory_bytes",
    "A file that a step": "toolchain.cpp:file_bytes compiler_limits.hpp:largest_untrusted_file_bytes",
    "Its messages": "capture.hpp:output_bytes capture.hpp:output_bytes",
    "Its wall time": "toolchain.cpp:wall_seconds toolchain.cpp:wall_seconds",
    "A program's threads": "connection.cpp:most_threads",
    "The files that it writes": "connection.cpp:most_files connection.cpp:largest_file_bytes",
    "Its open files": "connection.cpp:most_open_files connection.cpp:most_reserved_bytes",
    "Wall time of its host code": "connection.cpp:longest_wait_seconds",
    "The simulator,": "worker.hpp:cpu_seconds worker.hpp:memory_bytes",
    "Wall time of one check": "worker.hpp:wall_seconds",
    "An archive inside": "walk.hpp:inner_archive_bytes",
    "What must be unpacked": "walk.hpp:unpacked_bytes",
    "Entries": "walk.hpp:entries",
    "The files that are named": "walk.hpp:all_answers_bytes",
    "Archives within": "walk.hpp:depth",
    "An entry's path": "walk.cpp:longest_name",
    "Unpacking": "walk.hpp:cpu_seconds worker.hpp:memory_bytes worker.hpp:wall_seconds",
    "A source file": "source_text.hpp:max_source_bytes",
    "`lesson.toml`": "toml_table.cpp:largest_file_in_bytes",
    "A gradebook": "sheet.cpp:largest_sheet_bytes",
    "Rows in which": "sheet.cpp:rows_searched",
    "An exercise's points": "lesson_reader.cpp:most_points assignment.cpp:most_points",
    "A page of": "book.py:MAX_PAGE_BYTES",
    "Any other file": "files.hpp:max_bytes",
    "The cache": "cache.?pp:default_limit_bytes",
}
UNITS = {"": 1, " million": 10**6, " MiB": 1 << 20, " GiB": 1 << 30}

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


def value_in_code(constant):
    file, name = constant.split(":")
    text = "".join(path.read_text() for path in (ROOT / "checker").rglob(file))
    found = re.search(rf"\b{name} = (?:std::\w+\{{)?([\d']+)\}}?(?: << (\d+))?", text)
    return found and int(found[1].replace("'", "")) << int(found[2] or 0)


def figures_in(text):
    figures = re.findall(r"(\d(?:[\d,.]*\d)?)( million| MiB| GiB|)", text)
    return [float(number.replace(",", "")) * UNITS[unit] for number, unit in figures]


class LimitsTest(unittest.TestCase):
    def setUp(self):
        scratch = tempfile.TemporaryDirectory(prefix="memlings-test-")
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def memlings(self, *words, status):
        environment = {**os.environ, "MEMLINGS_HOME": str(ROOT), "MEMLINGS_CACHE": str(self.folder / "cache")}
        ended = subprocess.run([MEMLINGS, *words], env=environment, cwd=self.folder, stdin=subprocess.DEVNULL,
                               capture_output=True, text=True, timeout=600, check=False)
        self.assertEqual(ended.returncode, status, ended.stderr)
        return ended

    def test_the_page_gives_the_figures_of_the_code(self):
        rows = dict(re.findall(r"^\| (?!limit |---)(.*?) \|(.*)$", (ROOT / "docs/limits.md").read_text(), re.MULTILINE))
        self.assertEqual(len(rows), len(CONSTANTS))
        for start, constants in CONSTANTS.items():
            with self.subTest(start):
                (cells,) = [cells for limit, cells in rows.items() if limit.startswith(start)]
                self.assertEqual(figures_in(cells), [value_in_code(constant) for constant in constants.split()])

    def test_a_file_one_byte_too_large_is_refused(self):
        grade = ["grade", ROOT / "docs/sample-class/download", "--out", "results"]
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

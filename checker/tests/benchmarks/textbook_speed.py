#!/usr/bin/env python3
"""Times whole textbook programs under `memlings run`, with no flag, beside the same work as serial loops at -O2.

Times are wall seconds, with the build cached. The two take turns, so that a drift of the machine's speed hits both. The
exit status is 1 if a target is missed.
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

FOLDER = Path(__file__).resolve().parent / "textbook"
LEAST_GAIN_OF_TWO_CORES = 1.7


@dataclass(frozen=True)
class Program:
    title: str
    name: str
    size: int
    repeats: int = 1
    most_times_loops: float = 6


PROGRAMS = [
    Program("add two vectors of 2^26", "add", 1 << 26),
    Program("naive product of 1024 x 1024", "naive", 1024),
    Program("tiled product of 1024 x 1024", "tiled", 1024),
    Program("sum of 2^24 through shared memory", "sum", 1 << 24),
    Program("histogram of 2^24 with global atomics", "histogram", 1 << 24),
    Program("200 steps of a stencil on 1024 x 1024", "stencil", 1024, 200, most_times_loops=15),
    Program("one add of 2^22, launched 200 times", "add", 1 << 22, 200),
]


def median_seconds(commands: list[list[object]], rounds: int) -> list[float]:
    """For each command. They must all succeed, and print the same."""
    seconds: list[list[float]] = [[] for _ in commands]
    outputs = set()
    for _ in range(rounds):
        for command, times in zip(commands, seconds):
            start = time.perf_counter()
            done = subprocess.run([str(word) for word in command], capture_output=True, text=True, check=False)
            times.append(time.perf_counter() - start)
            if done.returncode != 0:
                sys.exit(f"{command} ended with status {done.returncode}: {done.stderr}")
            outputs.add(done.stdout)
    if len(outputs) != 1:
        sys.exit(f"the checksums of {commands} differ: {outputs}")
    return [statistics.median(times) for times in seconds]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memlings", default=str(FOLDER.parents[3] / "memlings"))
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    run: list[object] = [options.memlings, "run", FOLDER / "programs.cu"]
    median_seconds([[*run, "--", "add", 1, 1]], 1)
    is_met = True

    with tempfile.TemporaryDirectory() as folder:
        loops = Path(folder) / "loops"
        subprocess.run(["g++", "-std=c++20", "-O2", str(FOLDER / "loops.cpp"), "-o", str(loops)], check=True)
        for program in PROGRAMS:
            arguments = [program.name, program.size, program.repeats]
            ours, plain = median_seconds([[*run, "--", *arguments], [loops, *arguments]], options.rounds)
            print(f"{program.title}: {ours:.2f} s, loops {plain:.3f} s, {ours / plain:.1f} times"
                  f" (at most {program.most_times_loops})", flush=True)
            is_met &= ours / plain <= program.most_times_loops

    for name in ("naive", "tiled"):
        one, two = median_seconds([[*run, "--cores", cores, "--", name, 1024, 1] for cores in (1, 2)], options.rounds)
        print(f"{name} product, one core over two: {one / two:.2f} (at least {LEAST_GAIN_OF_TWO_CORES})", flush=True)
        is_met &= one / two >= LEAST_GAIN_OF_TWO_CORES
    return 0 if is_met else 1


if __name__ == "__main__":
    sys.exit(main())

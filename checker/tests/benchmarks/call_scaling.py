#!/usr/bin/env python3
"""Times programs that make many CUDA calls, and the same with ten times as many.

Times are CPU seconds of whole commands, with the build cached. The exit status is 1 if a target is missed.
"""

import argparse
import sys

from simulator_speed import KERNELS, MIB, cost_of

KINDS = ["launches", "streams", "events", "allocations", "chunks"]
TARGET = 12


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memlings", default=str(KERNELS.parents[3] / "memlings"))
    parser.add_argument("--count", type=int, default=1000, help="the smaller of the two")
    parser.add_argument("--kinds", nargs="+", choices=KINDS, default=KINDS)
    options = parser.parse_args()
    worst = 0.0
    print(f"{'':12}  {options.count:7} s  {10 * options.count:7} s  ratio    MiB     MiB  ratio")
    for kind in options.kinds:
        few, many = (cost_of([options.memlings, "run", KERNELS / "calls.cu", "--budget", 10, "--", kind, count], repeats=3)
                     for count in (options.count, 10 * options.count))
        time_ratio, memory_ratio = many.seconds / few.seconds, many.peak_bytes / few.peak_bytes
        print(
            f"{kind:12}  {few.seconds:9.3f}  {many.seconds:9.3f}  {time_ratio:5.1f}"
            f"  {few.peak_bytes / MIB:5.0f}  {many.peak_bytes / MIB:6.0f}  {memory_ratio:5.1f}",
            flush=True,
        )
        worst = max(worst, time_ratio, memory_ratio)
    return 0 if worst <= TARGET else 1


if __name__ == "__main__":
    sys.exit(main())

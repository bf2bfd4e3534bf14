#!/usr/bin/env python3
"""Times the simulator, with every rule on, beside Oclgrind and plain C++ loops; also its scaling and its memory.

Times are CPU seconds of whole commands, children included, so that a second core helps nobody. Needs Debian's oclgrind
and ocl-icd-opencl-dev. Oclgrind takes minutes. The exit status is 1 if a target is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

KERNELS = Path(__file__).resolve().parent / "kernels"
SIZES = {"saxpy": 1 << 20, "matmul": 256, "transpose": 1024}
REPEATS = 7
MIB = 1 << 20


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_bytes: int
    output: str


def cost_of(command: list[object], repeats: int = REPEATS) -> Cost:
    """The median of `repeats` runs, after one that fills the caches unless there is to be only one."""
    costs = []
    for _ in range(repeats + (repeats > 1)):
        with subprocess.Popen([str(word) for word in command], stdout=subprocess.PIPE, text=True) as child:
            assert child.stdout is not None
            output = child.stdout.read()
            _, status, usage = os.wait4(child.pid, 0)
            child.returncode = os.waitstatus_to_exitcode(status)
        if child.returncode != 0:
            sys.exit(f"{command} ended with status {child.returncode}")
        costs.append(Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, output))
    costs = costs[-repeats:]
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.peak_bytes for cost in costs), output)


def build(scratch: Path, source: str, *flags: str) -> Path:
    program = scratch / (source + flags[0])
    subprocess.run(["g++", "-std=c++20", KERNELS / source, *flags, "-o", program], check=True)
    return program


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--memlings", default=str(KERNELS.parents[3] / "memlings"))
    parser.add_argument("--without-oclgrind", action="store_true")
    options = parser.parse_args()
    simulated: list[object] = [options.memlings, "run", KERNELS / "cuda.cu", "--"]
    missed = []

    def judge(name: str, figure: float, is_met: bool, target: str) -> None:
        print(f"{name}: {figure:.1f} ({target})", flush=True)
        if not is_met:
            missed.append(name)

    with tempfile.TemporaryDirectory() as folder:
        loops = build(Path(folder), "loops.cpp", "-O2")
        for name, size in SIZES.items():
            ours, plain = cost_of([*simulated, name, size]), cost_of([loops, name, size])
            print(f"{name} {size}: memlings {ours.seconds:.3f} s, C++ loops {plain.seconds:.4f} s", flush=True)
            outputs = {ours.output, plain.output}
            if not options.without_oclgrind:
                opencl = build(Path(folder), "opencl.cpp", "-O2", "-lOpenCL")
                checks = ["--num-threads", 1, "--data-races", "--uninitialized"]
                peer = cost_of(["oclgrind", *checks, opencl, name, size], repeats=1)
                outputs.add(peer.output)
                # The machine's speed drifts during the peer's long run, so ours is taken on both sides of it.
                seconds = (ours.seconds + cost_of([*simulated, name, size]).seconds) / 2
                ratio = peer.seconds / seconds
                judge(f"  Oclgrind {peer.seconds:.1f} s over {seconds:.3f} s", ratio, ratio >= 100, "at least 100")
            if len(outputs) != 1:
                sys.exit(f"the checksums of {name} differ: {outputs}")

        for name, small, large, arrays in (("saxpy", 1 << 20, 10 << 20, 3), ("transpose", 1024, 3232, 2)):
            before, after = cost_of([*simulated, name, small]), cost_of([*simulated, name, large], repeats=3)
            ratio = after.seconds / before.seconds
            judge(f"{name}, ten times the elements, times the time", ratio, ratio <= 12, "at most 12")
            touched = arrays * 4 * (large if name == "saxpy" else large * large)
            is_small = after.peak_bytes <= 12 * touched + 64 * MIB
            judge("  peak memory, times the bytes touched", after.peak_bytes / touched, is_small, "at most 12")

        host_only = cost_of([options.memlings, "run", KERNELS / "loops.cpp", "--", "matmul", 384], repeats=3)
        ratio = host_only.seconds / cost_of([build(Path(folder), "loops.cpp", "-O0"), "matmul", 384], repeats=3).seconds
        judge("host code, times the same without instrumentation", ratio, ratio <= 5, "at most 5")
    return 1 if missed else 0


if __name__ == "__main__":
    sys.exit(main())

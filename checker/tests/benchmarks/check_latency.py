#!/usr/bin/env python3
"""Times the way from a saved file to its verdict, against nvcc alone compiling and linking that file.

Each exercise's reference solution is the file, as a pass makes the most runs. Its driver and the reference's results are
cached, as they are after a student's first check. The exit status is 1 if a target is missed.
"""

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
import uuid
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
CHANGED_TARGET = 1.0
UNCHANGED_TARGET = 0.1


@dataclass(frozen=True)
class Exercise:
    name: str
    solution: Path


@dataclass(frozen=True)
class Timing:
    nvcc_seconds: float
    changed_seconds: float
    unchanged_seconds: float


def run(command: list[str]) -> str:
    finished = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False)
    if finished.returncode != 0:
        sys.exit(f"{' '.join(command)} ended with status {finished.returncode}:\n{finished.stdout}{finished.stderr}")
    return finished.stdout


def seconds_of(command: list[str]) -> float:
    start = time.perf_counter()
    run(command)
    return time.perf_counter() - start


def list_exercises(memlings: str) -> list[Exercise]:
    listed = json.loads(run([memlings, "list", "--json"]))["exercises"]
    return [Exercise(entry["name"], ROOT / entry["solution"]) for entry in listed]


def compile_empty_main(nvcc: str, scratch: Path) -> Path:
    """An exercise has no `main`, so nvcc gets one ready-made, as the checker gets its driver."""
    source = scratch / "main.cpp"
    source.write_text("int main() {}\n")
    run([nvcc, "-c", str(source), "-o", str(source.with_suffix(".o"))])
    return source.with_suffix(".o")


def time_exercise(exercise: Exercise, memlings: str, nvcc: str, main_object: Path, rounds: int) -> Timing:
    answer = main_object.parent / exercise.solution.name
    check = [memlings, "check", exercise.name, "--file", str(answer), "--json"]
    build = [nvcc, "-I", str(ROOT / "common"), str(answer), str(main_object), "-o", str(answer.with_suffix(""))]
    build += ["-Xlinker", "--unresolved-symbols=ignore-all"]  # Some exercises call functions of their driver.
    run([memlings, "check", exercise.name, "--solution", "--json"])

    timings = []
    for _ in range(rounds):
        # A change that no cache has seen, and that reaches the object code.
        answer.write_text(f'{exercise.solution.read_text()}\nconst char* edit = "{uuid.uuid4()}";\n')
        timings.append(Timing(seconds_of(build), seconds_of(check), seconds_of(check)))
    return Timing(
        statistics.median(timing.nvcc_seconds for timing in timings),
        statistics.median(timing.changed_seconds for timing in timings),
        statistics.median(timing.unchanged_seconds for timing in timings),
    )


def report_ratio(label: str, seconds: list[float], nvcc_seconds: list[float], target: float) -> bool:
    ratios = [ours / peer for ours, peer in zip(seconds, nvcc_seconds)]
    median = statistics.median(ratios)
    print(
        f"{label}: median {statistics.median(seconds):.3f} s, {median:.3f} times nvcc, worst {max(ratios):.3f};"
        f" the target is a median of {target}"
    )
    return median <= target


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", help="names of exercises; all if none is given")
    parser.add_argument("--memlings", default=str(ROOT / "memlings"), help="the checker to time")
    parser.add_argument("--nvcc", default="nvcc", help="the compiler that the checker uses")
    parser.add_argument("--rounds", type=int, default=3, help="edits an exercise, of which the median counts")
    arguments = parser.parse_args()

    exercises = list_exercises(arguments.memlings)
    if unknown := set(arguments.exercises) - {exercise.name for exercise in exercises}:
        parser.error(f"there is no exercise {', '.join(sorted(unknown))}")
    if arguments.rounds < 1:
        parser.error("--rounds must be at least 1")

    timings = []
    print(f"{'exercise':24}{'nvcc':>10}{'changed':>10}{'unchanged':>10}")
    with tempfile.TemporaryDirectory() as scratch:
        main_object = compile_empty_main(arguments.nvcc, Path(scratch))
        for exercise in exercises:
            if arguments.exercises and exercise.name not in arguments.exercises:
                continue
            timing = time_exercise(exercise, arguments.memlings, arguments.nvcc, main_object, arguments.rounds)
            timings.append(timing)
            figures = (timing.nvcc_seconds, timing.changed_seconds, timing.unchanged_seconds)
            print(f"{exercise.name:24}" + "".join(f"{seconds:8.3f} s" for seconds in figures), flush=True)

    peer = [timing.nvcc_seconds for timing in timings]
    print(f"nvcc: median {statistics.median(peer):.3f} s")
    targets_met = [
        report_ratio("changed file", [timing.changed_seconds for timing in timings], peer, CHANGED_TARGET),
        report_ratio("unchanged file", [timing.unchanged_seconds for timing in timings], peer, UNCHANGED_TARGET),
    ]
    return 0 if all(targets_met) else 1


if __name__ == "__main__":
    sys.exit(main())

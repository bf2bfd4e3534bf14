#!/usr/bin/env python3
"""Times the first start in a fresh clone, up to the first verdict, and what the launcher adds to each later start.

The clone is of the last commit. ccache is off. The exit status is 1 if a target is missed.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[3]
FIRST_TARGET_SECONDS = 180
LAUNCHER_TARGET_SECONDS = 0.05
REPEATS = 21


def seconds_of(command: list[object], clone: Path, environment: dict[str, str], status: int = 0) -> float:
    start = time.perf_counter()
    words = [str(word) for word in command]
    ended = subprocess.run(words, cwd=clone, env=environment, capture_output=True, text=True, check=False)
    if ended.returncode != status:
        sys.exit(f"{' '.join(words)} ended with status {ended.returncode}:\n{ended.stdout}{ended.stderr}")
    return time.perf_counter() - start


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--toolchain", choices=["conda", "system"], default="conda")
    toolchain = parser.parse_args().toolchain

    with tempfile.TemporaryDirectory() as folder:
        clone = Path(folder) / "memlings"
        subprocess.run(["git", "clone", "--quiet", ROOT, clone], check=True)
        settings = {"MEMLINGS_TOOLCHAIN": toolchain, "MEMLINGS_CACHE": f"{folder}/cache", "CCACHE_DISABLE": "1"}
        environment = {**os.environ, **settings}
        # The first exercise is still broken, so its verdict is "failed".
        first = seconds_of([clone / "memlings"], clone, environment, status=1)
        launched, direct = (
            statistics.median(seconds_of([program, "--version"], clone, environment) for _ in range(REPEATS))
            for program in (clone / "memlings", clone / ".memlings/build/checker/cli/memlings-student")
        )
    print(f"first start with the {toolchain} toolchain: {first:.0f} s; the target is {FIRST_TARGET_SECONDS} s")
    print(f"later starts: the launcher adds {launched - direct:.3f} s; the target is {LAUNCHER_TARGET_SECONDS} s")
    return 0 if first <= FIRST_TARGET_SECONDS and launched - direct <= LAUNCHER_TARGET_SECONDS else 1


if __name__ == "__main__":
    sys.exit(main())

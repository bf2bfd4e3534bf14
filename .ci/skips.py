#!/usr/bin/env python3
"""Usage: skips.py TESTLOG

Prints what the tests in Meson's JSON log left out for lack of a right, and fails if one was skipped without saying so.
"""

import json
import re
import sys
from pathlib import Path


def main(log: Path) -> int:
    silent = 0
    for test in map(json.loads, log.read_text(encoding="utf-8").splitlines()):
        output = test.get("stdout", "") + test.get("stderr", "")
        reasons = re.findall(r"not tested: .*", output)
        skips = sum(map(int, re.findall(r"skipped=(\d+)", output) + re.findall(r"\| (\d+) skipped", output)))
        for reason in sorted(set(reasons)):
            print(f"{test['name']}: {reason}")
        if skips > len(reasons):
            print(f"{test['name']}: {skips - len(reasons)} skipped without a reason")
            silent += 1
    return 1 if silent else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))

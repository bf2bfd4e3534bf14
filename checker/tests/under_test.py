"""How every test finds and starts the checker. Meson sets MEMLINGS_UNDER_TEST, and puts this folder on PYTHONPATH."""

import os
import shutil
import subprocess
import sys
import unittest
from collections.abc import Mapping
from pathlib import Path
from typing import TypeVar

PROJECT = Path(__file__).resolve().parents[2]
MEMLINGS = os.path.abspath(os.environ["MEMLINGS_UNDER_TEST"])
BUILD = Path(MEMLINGS).parents[2]
ENVIRONMENT = {**os.environ, "MEMLINGS_HOME": str(PROJECT), "MEMLINGS_CACHE": str(BUILD / "cache")}
IS_THOROUGH = "MEMLINGS_THOROUGH" in os.environ
Test = TypeVar("Test")


def thorough(test: Test) -> Test | None:
    """Leaves a slow test, or a class of them, to `./memlings test --setup thorough`."""
    return test if IS_THOROUGH else None


def memlings(*words: object, status: int | None = None, typed: str = "", cwd: Path | None = None,
             environment: Mapping[str, str] = ENVIRONMENT, seconds: float = 600) -> subprocess.CompletedProcess[str]:
    """Fails unless the exit status is `status`, if that is given."""
    ended = subprocess.run([MEMLINGS, *map(str, words)], cwd=cwd, env=environment, input=typed, capture_output=True,
                           encoding="utf-8", errors="surrogateescape", timeout=seconds, check=False)
    if status not in (None, ended.returncode):
        raise AssertionError(f"exit status {ended.returncode}, not {status}\n{ended.stdout}{ended.stderr}")
    return ended


def need(is_met: object, what: str) -> None:
    """Skips a test without `what`, but fails in CI, which has to supply it."""
    if not is_met and os.environ.get("CI") == "true":
        raise AssertionError(f"CI lacks {what}")
    need_from_machine(is_met, what)


def need_program(name: str) -> None:
    need(shutil.which(name), f"the program {name}")


def need_from_machine(is_met: object, what: str) -> None:
    """Skips a test without a right that no package gives. .ci/run repeats the line, and fails any other skip."""
    if not is_met:
        print(f"\nnot tested: this needs {what}", file=sys.stderr)
        raise unittest.SkipTest(what)

"""What the tests of abuse share: a workspace with work in it, and a look at what a command has left behind."""

import atexit
import ctypes
import json
import os
import random
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from trial_home import SKELETON, SOLUTION, TrialHome, write
from under_test import MEMLINGS, PROJECT

SEED = os.environ.get("MEMLINGS_ABUSE_SEED", "1")
ROUNDS = int(os.environ.get("MEMLINGS_ABUSE_ROUNDS", "1"))
LIBC = ctypes.CDLL(None, use_errno=True)
PR_SET_CHILD_SUBREAPER = 36
PATIENCE_SECONDS = 120

# One path for all tests, so that they share their compilations.
SCRATCH = Path(tempfile.mkdtemp(prefix="memlings-test-")).resolve()
atexit.register(shutil.rmtree, SCRATCH)
# Whatever outlives a checker becomes our child, however it hides.
LIBC.prctl(PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)


def has_children() -> bool:
    try:
        while os.waitpid(-1, os.WNOHANG)[0] != 0:
            pass
    except ChildProcessError:
        return False
    return True


class AbusedHome(TrialHome):
    @classmethod
    def setUpClass(cls) -> None:
        cls.scratch = SCRATCH

    def setUp(self) -> None:
        super().setUp()
        (self.home / "common").unlink()
        shutil.copytree(PROJECT / "common", self.home / "common")
        self.random = random.Random(f"{SEED} {self.id()}")
        self.cache = self.scratch / "cache"
        self.temporary = self.scratch / "tmp"
        self.temporary.mkdir(exist_ok=True)
        self.environment["TMPDIR"] = str(self.temporary)
        self.out = self.top / "out"
        write(self.top / "class/right/wait_first.cu", SOLUTION)
        write(self.top / "class/lazy/wait_first.cu", SKELETON)
        self.grade = ["grade", str(self.top / "class"), "--out", str(self.out), "--lessons", "wait_first"]
        self.grade += ["--seed", "1"]
        self.memlings("list")
        write(self.file, SOLUTION)

    def fresh(self, text: str) -> str:
        """The same code, in a form that is not in the cache yet."""
        return f"{text}// {self.random.random()}\n"

    def start(self, *words: str, **streams: Any) -> "subprocess.Popen[bytes]":
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL, **streams}
        process = subprocess.Popen(
            [MEMLINGS, *words], cwd=self.home, env=self.environment, start_new_session=True, **streams
        )
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def outcome(self, process: "subprocess.Popen[bytes]") -> tuple[int, Any]:
        """The exit status and the JSON of a command that was started with a pipe for its output."""
        output = process.communicate(timeout=PATIENCE_SECONDS)[0]
        return process.returncode, json.loads(output)

    def totals(self) -> dict[str, str]:
        rows = (self.out / "grades.csv").read_text(encoding="utf-8-sig").splitlines()[1:]
        return {row.split(",")[0]: row.split(",")[1] for row in rows}

    def assert_graded_rightly(self) -> None:
        self.memlings(*self.grade)
        self.assertEqual(self.totals(), {"lazy": "0", "right": "10"})

    def wait_until(self, holds: Callable[[], object], what: str) -> None:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not holds():
            self.assertLess(time.monotonic(), deadline, what)
            time.sleep(0.005)

    def assert_nothing_stays(self) -> None:
        self.wait_until(lambda: not has_children(), "a process stays")
        self.assertEqual(list(self.temporary.iterdir()), [])
        self.assertEqual(list(self.scratch.rglob("*.draft")) + list(self.cache.rglob("*.lock")), [])

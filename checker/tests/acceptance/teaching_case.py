"""A throw-away course with a hidden case and an assignment, beside the real checker's sources."""

from __future__ import annotations

from pathlib import Path

from trial_home import SOLUTION, TrialHome, write
from under_test import PROJECT

HIDDEN_CASE = 'TEST_CASE("a hidden value") { driver::hand_over_value("result", doubled(-5)); }\n'
POSITIVE_ONLY = SOLUTION.replace("*value *= 2", "*value = 2 * fabsf(*value)")
ASSIGNMENT = """format = 1
title = "Lab <1> @DUE@"
exercises = ["01"]
hints = 1
[points]
wait_first = 6
"""


def contents_of(folder: Path) -> dict[Path, bytes | bool]:
    paths = (path for path in folder.rglob("*") if ".memlings" not in path.parts)
    return {path: path.is_file() and path.read_bytes() for path in paths}


class TeachingCase(TrialHome):
    def setUp(self) -> None:
        super().setUp()
        for name in ("checker", "memlings", "meson.build", "meson_options.txt", ".gitignore"):
            (self.home / name).symlink_to(PROJECT / name)
        self.private = self.top / "private"
        write(self.private / "hidden/01-waiting/wait_first.cpp", HIDDEN_CASE)
        write(self.top / "lab.toml", ASSIGNMENT)
        self.lab = ["--assignment", str(self.top / "lab.toml"), "--course", str(self.private)]

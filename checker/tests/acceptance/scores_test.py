"""An instructor's own exercise, graded for a class with one answer of each kind."""

import json
import shutil
import tempfile
import unittest
from pathlib import Path

from under_test import memlings

HERE = Path(__file__).resolve().parent


class ScoresTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        scratch = Path(tempfile.mkdtemp(prefix="memlings-test-")).resolve()
        cls.addClassCleanup(shutil.rmtree, scratch)
        lab = shutil.copytree(HERE / "test_data/matmul", scratch / "lab")
        # memlings first sees the working version, as when an author writes that first.
        kept = lab / "course/.memlings/skeletons"
        kept.mkdir(parents=True, exist_ok=True)
        shutil.copy(lab / "course/solutions/20-labs/tiled_matmul.cu", kept)
        graded = memlings("grade", lab / "class", "--out", scratch / "out", "--json", "--course", lab / "course",
                          "--assignment", lab / "assignment.toml", status=0)
        cls.marks = {it["student"]: it["exercises"][0] for it in json.loads(graded.stdout)["students"]}

    def test_each_kind_of_answer_earns_its_share(self):
        self.assertEqual({student: mark["points"] for student, mark in self.marks.items()},
                         {"own_main": 100, "forgot_one_free": 80, "naive_no_tiles": 60, "grid_swapped": 18,
                          "no_second_barrier": 9, "cpu_only_no_cuda": 0, "only_1x1": 0})

    def test_an_explanation_adds_up_and_gives_the_reason(self):
        for student, reason in [("forgot_one_free", "never released"), ("naive_no_tiles", "does not meet"),
                                ("grid_swapped", "rectangular multiples of the tile")]:
            with self.subTest(student=student):
                mark = self.marks[student]
                *steps, total = mark["explanation"].splitlines()
                self.assertAlmostEqual(sum(float(step.split()[-1]) for step in steps), mark["points"])
                self.assertEqual(total, f"total: {mark['points']:g} of 100")
                self.assertIn(reason, mark["explanation"])
        self.assertIn("no kernel ran", self.marks["cpu_only_no_cuda"]["explanation"])


if __name__ == "__main__":
    unittest.main()

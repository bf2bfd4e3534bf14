"""The autograder zip, on a throw-away course and the real checker's sources."""

import json
import os
import shutil
import struct
import subprocess
import sys
import unittest
import zipfile
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli/tests"))
from trial_home import MEMLINGS, SKELETON, SOLUTION, SOURCE_ROOT, WAIT, TrialHome, write
from teaching_case import POSITIVE_ONLY, TeachingCase


class GradescopeTest(TeachingCase):
    """Both scripts run in Gradescope's layout. Only the build is left out: the launcher links the built checker."""

    def set_up_autograder(self, *options):
        micromamba = self.top / "micromamba"
        micromamba.write_bytes(b"\x7fELF".ljust(18, b"\0") + struct.pack("<H", 62).ljust(64, b"\0"))
        self.memlings("gradescope", "--out", "a.zip", "--seed", "7", "--micromamba", str(micromamba), *self.lab, *options)
        self.root = self.top / "autograder"
        with zipfile.ZipFile(self.home / "a.zip") as archive:
            archive.extractall(self.root / "source")
            self.assertLess({"setup.sh", "run_autograder", "bin/micromamba"}, set(archive.namelist()))
        write(self.root / "source/memlings/memlings",
              f'mkdir -p .memlings/build/checker/cli && ln -s "{os.path.abspath(MEMLINGS)}" .memlings/build/checker/cli')
        self.run_script("setup.sh")

    def run_script(self, name, **settings):
        ended = subprocess.run(["bash", self.root / "source" / name], cwd=self.root, capture_output=True, text=True,
                               env={**os.environ, "AUTOGRADER_ROOT": str(self.root), **settings}, check=False)
        self.assertEqual(ended.returncode, 0, ended.stdout + ended.stderr)
        self.assertNotIn("WARNING", ended.stdout)

    def grade(self, files, **settings):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        for name, text in files.items():
            write(self.root / "submission" / name, text)
        self.run_script("run_autograder", **settings)
        return json.loads((self.root / "results/results.json").read_text())

    def test_submissions_are_scored_with_the_hidden_cases(self):
        self.set_up_autograder("--no-sandbox")
        results = self.grade({"lab/Wait_First (1).cu": POSITIVE_ONLY, "lab/wait_again.cu": SOLUTION, "notes.cu": "x"})
        self.assertEqual([(test["name"], test["score"], test["max_score"], test["status"]) for test in results["tests"]],
                         [("wait_first", 3, 6, "failed"), ("wait_again", 10, 10, "passed")])
        self.assertEqual((results["score"], results["output_format"]), (13, "text"))
        self.assertEqual(results["extra_data"], {"format": 1, "seed": "7", "no_verdict": []})
        self.assertIn("a hidden value", results["tests"][0]["output"])
        self.assertIn("notes.cu", results["output"])

        results = self.grade({"wait_first.cu": SOLUTION.replace(WAIT, "")})
        self.assertEqual((results["score"], results["extra_data"]["no_verdict"]), (0, []))
        self.assertRegex(results["tests"][0]["output"], r"error\[missing-sync\](.|\n)*twice<<<1, 1>>>")
        self.assertIn("no file wait_again.cu", results["tests"][1]["output"])

        results = self.grade({"work.tar.gz": "cut short"})
        self.assertEqual(results["extra_data"]["no_verdict"], ["wait_first", "wait_again"])
        self.assertIn("work.tar.gz: it is damaged", results["tests"][0]["output"])

        (self.root / "source/memlings/solutions/01-waiting/wait_first.cu").write_text("broken")
        results = self.grade({"wait_first.cu": SOLUTION})
        self.assertEqual(results["extra_data"]["no_verdict"], ["wait_first"])
        self.assertTrue(results["output"].startswith("NOT GRADED"))

        (self.root / "source/memlings/.memlings/build/checker/cli/memlings").unlink()
        self.assertIn("did not start", self.grade({"wait_first.cu": SOLUTION})["output"])

    def test_a_package_manager_that_cannot_run_there_is_refused(self):
        self.assertIn("x86-64", self.memlings("gradescope", "--micromamba", str(self.file), status=2)[1])
        self.assertFalse((self.home / "autograder.zip").exists())


if __name__ == "__main__":
    unittest.main()

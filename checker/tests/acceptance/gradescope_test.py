"""The autograder zip, on a throw-away course and the real checker's sources."""

import csv
import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zipfile

from trial_home import SKELETON, SOLUTION, WAIT, write
from other_user import CHECKER, DROP_ROOT, can_read_toolchain
from small_container import hide_landlock, hold_to_memory
from teaching_case import POSITIVE_ONLY, TeachingCase
from under_test import MEMLINGS, need_from_machine, thorough

GRADESCOPE_BYTES = 768_000_000
SEED = "7654321"
LEAKING = SOLUTION.replace("CUDA_CHECK(cudaFree(shared));", "")


def doing_first(statement):
    headers = "".join(f"#include <{name}>\n" for name in ("cstring", "fcntl.h", "unistd.h"))
    return headers + SOLUTION.replace("float* shared =", statement + "\nfloat* shared =")


def hand_in(folder, files):
    """Each file is newer than the one before."""
    folder.mkdir(parents=True)
    for age, (name, text) in enumerate(files.items()):
        write(folder / name, text)
        os.utime(folder / name, (age, age))


class GradescopeTest(TeachingCase):
    """Both scripts run in Gradescope's layout. Only the build is left out: the launcher links the built checker."""

    def set_up_autograder(self, *options):
        micromamba = self.top / "micromamba"
        micromamba.write_bytes(b"\x7fELF".ljust(18, b"\0") + struct.pack("<H", 62).ljust(64, b"\0"))
        self.memlings("gradescope", "--out", "a.zip", "--seed", SEED, "--micromamba", str(micromamba), *self.lab, *options)
        self.root = self.top / "autograder"
        with zipfile.ZipFile(self.home / "a.zip") as archive:
            archive.extractall(self.root / "source")
            self.assertLess({"setup.sh", "run_autograder", "bin/micromamba"}, set(archive.namelist()))
        write(self.root / "source/memlings/memlings",
              f'mkdir -p .memlings/build/checker/cli && ln -s "{os.path.abspath(MEMLINGS)}" .memlings/build/checker/cli')
        self.run_script("setup.sh", memory_bytes=sys.maxsize)

    def run_script(self, name, memory_bytes=GRADESCOPE_BYTES, before=None, **settings):
        with tempfile.TemporaryFile("w+") as output, subprocess.Popen(
                ["bash", self.root / "source" / name], cwd=self.root, stdout=output, stderr=output, preexec_fn=before,
                env={**os.environ, "AUTOGRADER_ROOT": str(self.root), **settings}) as script:
            hold_to_memory(script, memory_bytes)
            output.seek(0)
            self.printed = output.read()
        self.assertEqual(script.returncode, 0, self.printed)
        self.assertNotIn("WARNING: the solutions", self.printed)

    def grade(self, files, **how):
        shutil.rmtree(self.root / "submission", ignore_errors=True)
        hand_in(self.root / "submission", files)
        self.run_script("run_autograder", **how)
        return json.loads((self.root / "results/results.json").read_text())

    def test_submissions_are_scored_with_the_hidden_cases(self):
        self.set_up_autograder("--no-sandbox")
        results = self.grade({"lab/Wait_First (1).cu": POSITIVE_ONLY, "lab/wait_again.cu": LEAKING, "notes.cu": "x"})
        self.assertEqual([(test["name"], test["score"], test["max_score"], test["status"]) for test in results["tests"]],
                         [("wait_first", 0, 6, "failed"), ("wait_again", 8, 10, "failed")])
        self.assertEqual((results["score"], results["output_format"]), (8, "text"))
        self.assertEqual(results["extra_data"], {"format": 1, "seed": SEED, "no_verdict": []})
        for secret in ("a hidden value", "should be -10"):
            self.assertNotIn(secret, json.dumps(results))
            self.assertIn(secret, self.printed)
        self.assertEqual((results["visibility"], results["stdout_visibility"]), ("visible", "hidden"))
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

    @thorough
    def test_grade_gives_the_same_scores_and_a_small_container_none(self):
        self.set_up_autograder()
        submissions = {
            "side_by_side": {"a/wait_first.cu": POSITIVE_ONLY, "b/wait_first.cu": SOLUTION, "c/wait_again.cu": SKELETON},
            "prefixed": {"my_wait_first.cu": SOLUTION, "wait_first (2).cu": LEAKING, "wait_again.cu": " "},
            "clone": {"lessons/01-waiting/wait_first.cu": SKELETON, "solutions/01-waiting/wait_first.cu": SOLUTION},
            "forks": {"wait_first.cu": doing_first("fork();"), "wait_again.cu": "no program"},
            "nothing": {},
        }
        for student, files in submissions.items():
            hand_in(self.top / "class" / student, files)
        self.memlings("grade", str(self.top / "class"), "--out", str(self.top / "out"), "--seed", SEED, *self.lab)
        with open(self.top / "out/grades.csv", encoding="utf-8-sig") as sheet:
            rows = {row["student"]: row for row in csv.DictReader(sheet)}
        self.assertEqual([rows[student]["total"] for student in submissions], ["6", "4.8", "0", "0", "0"])
        for student, files in submissions.items():
            with self.subTest(student):
                results = self.grade(files)
                scores = {"total": results["score"], **{test["name"]: test["score"] for test in results["tests"]}}
                self.assertEqual(scores, {name: float(rows[student][name]) for name in ("total", "wait_first", "wait_again")})

        large = {"wait_first.cu": "#include <cooperative_groups.h>\n#include <bits/stdc++.h>\n" + SOLUTION}
        hoarding = {"wait_first.cu": doing_first("memset(malloc(400 << 20), 1, 400 << 20); sleep(2);")}
        for files, memory_bytes, words in ((large, 100 << 20, "compiler"), (hoarding, 300 << 20, "program was killed")):
            results = self.grade({**files, "wait_again.cu": SOLUTION}, memory_bytes=memory_bytes)
            self.assertEqual((results["score"], results["extra_data"]["no_verdict"]), (10, ["wait_first"]))
            self.assertRegex(results["tests"][0]["output"], "^NOT GRADED.*" + words)
        self.assertEqual(self.grade(large)["score"], 6)

    @thorough
    def test_without_landlock_and_bubblewrap_file_permissions_keep_the_secrets(self):
        self.scratch.chmod(0o755)
        need_from_machine(can_read_toolchain(DROP_ROOT, CHECKER, self.top), "root, and a build that other users can reach")
        self.set_up_autograder()
        write(self.top / "bin/bwrap", "#!/bin/sh\nexit 1\n")
        (self.top / "bin/bwrap").chmod(0o755)
        bare = {"before": hide_landlock, "PATH": f"{self.top}/bin:{os.environ['PATH']}"}
        write(self.root / "submission_metadata.json", "{}")
        secrets = [path for path in self.root.rglob("*") if path.is_file() and not path.is_symlink() and
                   not {"checker", "common", "docs"} & set(path.relative_to(self.root).parts)]
        solution = self.root / "source/memlings/solutions/01-waiting/wait_again.cu"
        self.assertLess({solution, self.root / "source/seed", self.root / "submission_metadata.json"}, set(secrets))
        prying = "".join(f'if (open("{path}", O_RDONLY) >= 0) exit(1);\n' for path in secrets) + f"""
            if (getuid() == 0 || open("{self.root}/results/results.json", O_WRONLY) >= 0) exit(1);
            if (creat("{self.root}/results/new", 0600) >= 0 || creat("{self.root}/new", 0600) >= 0) exit(1);"""
        results = self.grade({"wait_first.cu": doing_first(prying), "wait_again.cu": f'#include "{solution}"'}, **bare)
        self.assertIn("sandbox: permissions", self.printed)
        self.assertEqual((results["score"], results["extra_data"]["no_verdict"]), (6, []))
        self.assertIn("Permission denied", results["tests"][1]["output"])

        # Only what lies under the root is closed.
        outside = shutil.move(self.root / "source/cache", self.top / "cache")
        (self.root / "source/cache").symlink_to(outside)
        outside.chmod(0o755)
        results = self.grade({"wait_first.cu": SOLUTION}, **bare)
        self.assertRegex(results["tests"][0]["output"], "^NOT GRADED: .*cache is open to other users")

    def test_a_package_manager_that_cannot_run_there_is_refused(self):
        self.assertIn("x86-64", self.memlings("gradescope", "--micromamba", str(self.file), status=2)[1])
        self.assertFalse((self.home / "autograder.zip").exists())


if __name__ == "__main__":
    unittest.main()

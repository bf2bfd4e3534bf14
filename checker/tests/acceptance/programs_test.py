"""A lab that is a whole program, and a task for each student, from the instructor's folder to the grades."""

import csv
import json
import shutil
import unittest
import zipfile
from pathlib import Path

from teaching_case import TeachingCase
from trial_home import write

LAB = Path(__file__).parent / "test_data/lab"
SECRET = "a secret of some length"

# In C++ alone, which compiles in a fraction of the time.
SCALE = """#include <cstdio>
#include <ctime>
int scaled(int value);
int main(int count, char** words) {
  if (count < 2) return 2;
  timespec now;
  clock_gettime(CLOCK_REALTIME, &now);
  std::printf("started at %ld\\n", now.tv_nsec);
  FILE* file = std::fopen(words[1], "w");
  for (int value = 0; std::scanf("%d", &value) == 1;) std::fprintf(file, "%d\\n", scaled(value));
  return std::fclose(file);
}
"""
SCALE_LESSON = """format = 1
title = "Scales"
[[exercise]]
name = "scale"
kind = "program"
points = 10
sources = ["main.cpp", "scaled.cpp"]
submit = ["scaled.cpp"]
ignore = ["started"]
[[exercise.case]]
name = "two values"
args = ["out/scaled.txt"]
stdin_text = "1 2"
outputs = ["out/scaled.txt"]
[[exercise.case]]
name = "no argument"
exit_status = 2
[[exercise.parameter]]
text = "3"
becomes = "@N@"
from = 4
to = 99999
"""


def totals_in(results):
    with open(results / "grades.csv", encoding="utf-8-sig", newline="") as sheet:
        return {row["student"]: row["total"] for row in csv.DictReader(sheet)}


class ProgramsTest(TeachingCase):
    def test_a_working_program_becomes_a_lab_and_its_class_is_graded(self):
        working = self.top / "working"
        shutil.copytree(LAB / "course/lessons/20-labs/smooth", working)
        shutil.copy(LAB / "course/solutions/20-labs/smooth/kernels.cu", working)
        write(working / "Makefile", "lab: main.cu kernels.cu io.cpp\n\ttouch ran && nvcc -O2 -o $@ $^\n")
        course = ["--course", str(self.private)]
        said, _ = self.memlings("new", "20-labs/smooth", "--from", str(working), *course)
        self.assertIn("sources: io.cpp, kernels.cu, main.cu", said)
        self.assertIn("flags left out: -O2", said)
        self.assertFalse((working / "ran").exists())
        write(self.private / "hidden/20-labs/smooth/cases.toml", 'format = 1\n[[case]]\nname = "private"\nargs = ["a.txt"]\n')
        write(self.private / "hidden/20-labs/smooth/a.txt", "70707 1\n")

        results = self.top / "results"
        self.memlings("grade", str(LAB / "class"), "--lessons", "smooth", "--out", str(results), *course)
        totals = totals_in(results)
        self.assertEqual([totals[name] for name in ("right", "own_header", "cpu_only", "untouched")], ["10", "10", "0", "0"])
        self.assertLess(float(totals["no_guard"]), 10)
        self.assertRegex((results / "feedback/no_guard.html").read_text(), r"kernels.cu:5: error\[out-of-bounds\]")
        self.assertTrue((results / "sources/own_header/smooth/sizes.cuh").exists())
        for page in (results / "feedback").iterdir():
            self.assertNotRegex(page.read_text(), "7070|private")

    def add_scale(self):
        write(self.private / "lessons/21-scales/lesson.toml", SCALE_LESSON)
        write(self.private / "lessons/21-scales/scale/main.cpp", SCALE)
        write(self.private / "lessons/21-scales/scale/scaled.cpp", "int scaled(int value) { return value + 3; }\n")
        write(self.private / "solutions/21-scales/scale/scaled.cpp", "int scaled(int value) { return value * 3; }\n")
        return ["--course", str(self.private)]

    def test_output_files_are_compared_and_a_time_must_be_ignored(self):
        course = self.add_scale()
        self.assertIn("6 of 6 claims hold", self.memlings("selfcheck", "scale", *course)[0])
        said, _ = self.memlings("check", "scale", *course, status=1)
        self.assertIn("line 1 of `out/scaled.txt` is `4`, but should be `3`", said)

        write(self.private / "lessons/21-scales/lesson.toml", SCALE_LESSON.replace('ignore = ["started"]', ""))
        self.assertIn("changes from run to run", self.memlings("check", "scale", *course, status=3)[0])

        write(self.private / "lessons/21-scales/scale/two.out", "\ufeff3\r\n7\r\n")
        expecting = SCALE_LESSON.replace('outputs = ["out/scaled.txt"]', 'expect_outputs = {"out/scaled.txt" = "two.out"}')
        write(self.private / "lessons/21-scales/lesson.toml", expecting)
        said, _ = self.memlings("check", "scale", "--solution", *course, status=3)
        self.assertIn("line 2 of `out/scaled.txt` is `6`, but should be `7`", said)

    def test_each_student_is_checked_against_their_own_task(self):
        write(self.top / "lab.toml", f'format = 1\nexercises = ["scale"]\nsecret = "{SECRET}"\n')
        write(self.top / "roster.csv", "ID,Email\n" + "".join(f"s{n},student{n}@example.edu\n" for n in (1, 2, 3)))
        lab = ["--assignment", str(self.top / "lab.toml"), *self.add_scale()]
        self.assertIn("--roster", self.memlings("handout", str(self.top / "out"), *lab, status=2)[1])
        lab += ["--roster", str(self.top / "roster.csv")]
        self.memlings("handout", str(self.top / "out"), *lab)
        handout, download = self.top / "out/s1", self.top / "download"
        for path in [handout / "handout.toml", *(handout / "lessons").rglob("*.*")]:
            self.assertNotRegex(path.read_text(), f"{SECRET}|example.edu|value \\* |@N@")

        answer = handout / "lessons/21-scales/scale/scaled.cpp"
        self.memlings("check", "scale", cwd=handout, status=1)
        write(answer, answer.read_text().replace("+", "*"))
        self.memlings("check", "scale", cwd=handout)
        self.memlings("submit", cwd=handout)
        write(answer.with_name("main.cpp"), "// edited\n" + SCALE)
        self.assertIn("main.cpp has changed", self.memlings("check", "scale", cwd=handout, status=2)[1])

        write(download / "s3/scaled.cpp", (self.private / "solutions/21-scales/scale/scaled.cpp").read_text())
        for student in ("s1", "s2"):
            shutil.copy(handout / "submission.zip", download / f"{student}.zip")
        self.memlings("grade", str(download), "--out", str(self.top / "results"), *lab)
        self.assertEqual(totals_in(self.top / "results"), {"s1": "10", "s2": "0", "s3": "0"})

        root = self.top / "autograder"
        self.memlings("gradescope", "--out", str(self.top / "a.zip"), *lab)
        zipfile.ZipFile(self.top / "a.zip").extractall(root / "source")
        zipfile.ZipFile(handout / "submission.zip").extractall(root / "submission")
        self.environment["MEMLINGS_HOME"] = str(root / "source/memlings")
        for email, score, status in (("student1", 10, 0), ("student2", 0, 0), ("nobody", 0, 3)):
            write(root / "submission_metadata.json", json.dumps({"users": [{"email": f"{email}@example.edu", "sid": None}]}))
            self.memlings("gradescope", "--grade", str(root), "--assignment", str(root / "source/assignment.toml"),
                          cwd=root, status=status)
            self.assertEqual(json.loads((root / "results/results.json").read_text())["tests"][0]["score"], score)


if __name__ == "__main__":
    unittest.main()

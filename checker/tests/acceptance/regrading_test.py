"""A second `memlings grade` in the same results folder loses nothing, and leaks nothing."""

import csv
import json
import shlex
import shutil
import tarfile
import unittest
import zipfile
from pathlib import Path

from teaching_case import POSITIVE_ONLY, SOLUTION, TeachingCase, write

# What the first release wrote for `ann` (POSITIVE_ONLY, with a total of 3 in overrides.csv), `bo` and `gone` (SOLUTION),
# with the seed 7, a gradebook, and the hidden case of `TeachingCase` in /tmp/private.
FIRST_RELEASE = Path(__file__).parent / "test_data/first_release_results.tar.gz"
GRADEBOOK = "name,login,quiz,grade\nAnn,ann,4,{}\nBo,bo,5,{}\n"

SBATCH = """#!/bin/sh
for word; do case $word in --chdir=*) cd "${word#--chdir=}";; esac; done
echo "$PWD" >>"$0.queue"
echo 1
"""
# As in a hidden partition, only `--all` shows the job. It runs after it was seen once.
SQUEUE = """#!/bin/sh
queue=${0%/*}/sbatch.queue
case " $* " in *" --all "*) ;; *) exit 0;; esac
[ -z "$SQUEUE_PARTITION" ] && [ -s "$queue" ] || exit 0
cd "$(cat "$queue")" && SLURM_ARRAY_TASK_ID=0 sh task.sh >/dev/null && : >"$queue" && echo "queued 1_0"
"""


class RegradingTest(TeachingCase):
    def setUp(self):
        super().setUp()
        self.download = self.top / "class"
        self.out = self.top / "out"
        self.course = ["--course", str(self.private)]
        self.hand_in("ann", POSITIVE_ONLY)
        self.hand_in("bo", SOLUTION)

    def hand_in(self, student, text, name="wait_first.cu"):
        write(self.download / student / name, text)

    def words(self, *more):
        return ["grade", str(self.download), "--out", str(self.out), "--lessons", "wait_first", *more]

    def grade(self, *more, status=0):
        seed = [] if (self.out / "state").exists() else ["--seed", "7"]
        return self.document(*self.words(*seed, *more), status=status)

    def totals(self, *more, status=0):
        return {each["student"]: each["total"] for each in self.grade(*more, status=status)["students"]}

    def gradebook(self, *scores):
        write(self.top / "export.csv", GRADEBOOK.format(*scores))
        return ["--gradebook", str(self.top / "export.csv")]

    def upload(self):
        return list(csv.reader((self.out / "upload.csv").read_text().splitlines()))

    def test_what_a_person_put_or_typed_survives(self):
        self.hand_in("gone", SOLUTION)
        self.grade(*self.gradebook("", ""))
        shutil.rmtree(self.download / "gone")
        self.download = self.download.rename(self.out / "sources/late")
        self.hand_in("ann", SOLUTION + "// again\n")
        typed = ["feedback/notes.txt", "feedback/ann.html", "feedback/bo.html", "sources/bo/notes.txt", "grades.csv", "upload.csv"]
        for name in typed:
            write(self.out / name, "typed in " + name)
        self.hand_in("ann", "", "main.cu")

        results = self.grade()
        moved = ["upload.csv", "feedback/ann.html", "grades.csv"]
        self.assertEqual(results["moved"], [f"{name} is now kept/1/{name}" for name in moved])
        self.assertEqual(results["left"], ["feedback/bo.html"])
        for name in typed:
            self.assertEqual((self.out / ("kept/1" if name in moved else "") / name).read_text(), "typed in " + name)
        self.assertEqual(len([*self.download.glob("*/*")]), 3)
        self.assertEqual([*self.out.glob("*/gone*")], [])
        self.download = self.out / "sources"
        self.assertIn("where results are written", self.memlings(*self.words(), status=2)[1])

    def test_a_score_that_a_person_entered_stays_out_of_the_upload(self):
        self.grade(*self.gradebook("", ""))
        self.hand_in("ann", "no C++")
        held = self.grade(*self.gradebook("10.00", "0"))["gradebook"]["held_back"]
        self.assertEqual(held, ["bo (the gradebook has 0, and memlings gives 10)"])
        self.assertEqual(self.upload(), [["name", "login", "grade"], ["Ann", "ann", "0"]])
        self.grade(*self.gradebook("10.00", ""))
        self.assertEqual(self.upload()[2], ["Bo", "bo", "10"])

    def test_each_member_of_a_moodle_group_gets_its_score(self):
        shutil.rmtree(self.download)
        self.hand_in("Team 1_7_assignsubmission_file", "")
        self.hand_in("Team 12_45_assignsubmission_file", SOLUTION)
        self.hand_in("Default group_assignsubmission_file", SOLUTION)
        rows = [f"Participant {45 + index},s-{index},{team},,100.00,-,Well done\n"
                for index, team in enumerate(["Team 1", "Team 1", "Team 12", "Default group"])]
        top = "Identifier,Full name,Group,Grade,Maximum grade,Last modified (grade),Feedback comments\n"
        write(self.top / "worksheet.csv", top + "".join(rows))
        self.grade("--gradebook", str(self.top / "worksheet.csv"))
        self.assertEqual([row[3:] for row in self.upload()[1:]], [["0", "-"], ["0", "-"], ["100", "-"], ["100", "-"]])

    def test_an_override_stops_the_upload_once_its_files_change(self):
        def hand_in_misnamed(text):
            with zipfile.ZipFile(self.download / "cy.zip", "w") as archive:
                archive.writestr("main.cu", text)

        hand_in_misnamed("// first")
        self.grade()
        rows = "student,exercise,points,reason\nann,total,3,{}\ncy,wait_first,9,misnamed\n"
        write(self.out / "overrides.csv", rows.format("late"))
        self.assertEqual(self.totals(), {"ann": 3, "bo": 10, "cy": 9})
        self.hand_in("ann", SOLUTION)
        hand_in_misnamed("// other")
        self.assertIn("files changed after the override", self.memlings(*self.words(*self.gradebook("", "")), status=3)[0])
        self.assertEqual(self.upload()[1:], [["Bo", "bo", "10"]])
        self.assertEqual((self.out / "overrides.csv").read_text(), rows.format("late"))
        write(self.out / "overrides.csv", rows.format("still late"))
        self.assertEqual(self.totals(status=3), {"ann": 3, "bo": 10, "cy": None})

    def test_courses_are_remembered_and_never_dropped_silently(self):
        totals = self.totals(*self.course)
        self.assertLess(totals["ann"], 10)
        self.assertEqual(self.totals(), totals)
        (self.top / "other/lessons").mkdir(parents=True)
        self.assertIn("give that too", self.memlings(*self.words("--course", str(self.top / "other")), status=2)[1])
        (self.private / "hidden").rename(self.private / "lessons")
        (self.private / "lessons/01-waiting").rename(self.top / "away")
        self.assertIn("wait_first.cpp, which are gone", self.memlings(*self.words(), status=2)[1])
        self.private.rename(self.top / "moved")
        self.assertIn(f"{self.private}, which is gone", self.memlings(*self.words(), status=2)[1])
        self.assertEqual(self.totals("--forget-courses")["ann"], 10)
        self.assertEqual(self.totals()["ann"], 10)

    def test_only_the_instructor_sees_hidden_cases(self):
        self.hand_in("ann", POSITIVE_ONLY.replace("*shared = value;", '*shared = value; printf("got %g", value);'))
        mark = self.grade(*self.course)["students"][0]["exercises"][0]
        self.assertEqual(mark["unmet"][0]["name"], "a hidden value")
        feedback = (self.out / "feedback/ann.html").read_text()
        for secret in ("a hidden value", "-10"):
            self.assertIn(secret, (self.out / "for-instructors/ann.html").read_text())
            self.assertNotIn(secret, feedback)
        self.assertNotRegex(feedback, r"got -?\d")
        self.assertEqual(feedback.count("<br>"), mark["explanation"].count("\n"))

    def test_a_folder_of_the_first_release_regrades_whole(self):
        with tarfile.open(FIRST_RELEASE) as archive:
            archive.extractall(self.top)
        course = json.dumps(shlex.quote(str(self.private)), ensure_ascii=False)[1:-1]
        write(self.out / "results.json", (self.out / "results.json").read_text().replace("/tmp/private", course))
        write(self.out / "feedback/bo.html", "typed")
        write(self.out / "feedback/notes.txt", "mine")
        self.hand_in("bo", POSITIVE_ONLY)

        results = self.grade(*self.gradebook("0", "10"))
        ann, bo = (each["total"] for each in results["students"])
        self.assertEqual((results["seed"], ann), (7, 3))
        self.assertLess(bo, 10)
        self.assertIn({"student": "gone", "exercise": "total", "before": "10", "after": "gone"}, results["changes"])
        self.assertEqual([row[0] for row in self.upload()[1:]], ["Bo"])
        self.assertEqual((self.out / "kept/1/feedback/bo.html").read_text(), "typed")
        self.assertEqual(sorted(path.name for path in self.out.glob("feedback/*")), ["ann.html", "bo.html", "notes.txt"])
        self.assertEqual([*self.out.glob("**/sources/gone")], [])
        self.assertEqual(self.grade()["moved"], [])

    def test_an_override_of_the_first_release_is_tied_to_its_files(self):
        with tarfile.open(FIRST_RELEASE) as archive:
            archive.extractall(self.top)
        self.hand_in("ann", SOLUTION)
        self.assertEqual(self.totals("--forget-courses", status=3), {"ann": None, "bo": 10})

    def test_a_job_that_slurm_hides_is_submitted_once(self):
        for name, script in (("sbatch", SBATCH), ("squeue", SQUEUE)):
            write(self.top / "slurm" / name, script)
            (self.top / "slurm" / name).chmod(0o755)
        self.environment.update(PATH=f"{self.top / 'slurm'}:{self.environment['PATH']}", SQUEUE_PARTITION="other")
        news = self.memlings(*self.words("--slurm", "--jobs", "1", "--seed", "7"))[1]
        self.assertEqual(news.count("submitted"), 1)
        self.assertIn("bo,10,", (self.out / "grades.csv").read_text())


if __name__ == "__main__":
    unittest.main()

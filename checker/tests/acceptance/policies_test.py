"""A rubric, deadlines, groups and feedback, from the assignment file to the uploads. All tests share three answers."""

import csv
import io
import json
import re
import unittest
import zipfile

from teaching_case import TeachingCase
from trial_home import SOLUTION, write

LEAKING = SOLUTION.replace("CUDA_CHECK(cudaFree(shared));", "")
COMMENTED = "// mine\n" + SOLUTION
TOP = 'format = 1\ntitle = "Lab"\nexercises = ["wait_first"]\ndue = "2026-03-01 23:59"\n'


class PoliciesTest(TeachingCase):
    def setUp(self):
        super().setUp()
        self.out = self.top / "out"

    def prepare(self, assignment, download, **sheets):
        write(self.top / "lab.toml", TOP + assignment)
        for name, text in download.items():
            write(self.top / "class" / name, text)
        for name, text in sheets.items():
            write(self.top / f"{name}.csv", text)
        self.words = ["grade", self.top / "class", "--out", self.out, "--seed", "7", *self.lab]
        if "gradebook" in sheets:
            self.words += ["--gradebook", self.top / "gradebook.csv"]

    def totals(self, *more, status=0):
        return {each["student"]: each["total"] for each in self.document(*self.words, *more, status=status)["students"]}

    def upload(self):
        return list(csv.reader(io.StringIO((self.out / "upload.csv").read_text(), newline="")))[1:]

    def feedback(self):
        with zipfile.ZipFile(self.out / "feedback.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def test_canvas_groups_with_points_by_hand_and_a_late_penalty(self):
        self.prepare('groups = "groups.csv"\n[by_hand]\nreport = 10\n[late]\npercent_a_day = 10\ntimes = "times.csv"\n',
                     {"team1_1002_5001_wait_first.cu": COMMENTED, "team2_LATE_1003_5002_wait_first.cu": LEAKING},
                     groups="canvas_user_id,login_id,group_name\n1001,s1,Team 1\n1002,s2,Team 1\n1003,s3,Team 2\n",
                     times="student,handed in\n",
                     gradebook="Student,ID,Section,Lab (7)\nA,1001,X,\nB,1002,X,\nC,1003,X,\n")
        self.assertEqual(self.totals(status=3), {"s1": None, "s2": None, "s3": None})
        self.assertEqual(self.upload(), [])
        self.assertFalse((self.out / "feedback.zip").exists())

        sheet = (self.out / "by-hand.csv").read_text().replace("10,,", '10,7,"<clear>, short"')
        write(self.out / "by-hand.csv", sheet)
        self.assertEqual(self.totals(status=3), {"s1": 17, "s2": 17, "s3": None})
        write(self.top / "times.csv", "student,handed in\ns3,2026-03-03 09:00\n")
        write(self.out / "overrides.csv", "student,exercise,points,reason\ns1,total,-2.5,missed the demo\n")
        self.assertEqual(self.totals(), {"s1": 14.5, "s2": 17, "s3": 12})
        self.assertEqual([row[3] for row in self.upload()], ["14.5", "17", "12"])
        self.assertEqual((self.out / "by-hand.csv").read_text(), sheet)
        self.assertIn("&lt;clear&gt;, short", (self.out / "feedback/s2.html").read_text())
        self.assertIn("missed the demo", (self.out / "feedback/s1.html").read_text())

        feedback = self.feedback()
        self.assertEqual(sorted(feedback), ["team1_1002_5001_feedback.txt", "team2_1003_5002_feedback.txt"])
        self.assertIn(b"2 days late, at 10% a day: -3", feedback["team2_1003_5002_feedback.txt"])
        self.assertNotIn(b"demo", feedback["team1_1002_5001_feedback.txt"] + (self.out / "feedback/s2.html").read_bytes())

        page = (self.out / "index.html").read_text()
        self.assertRegex(page, r'but for comments.*wait_first: <a href="for-instructors/team1_1002.html">')
        self.assertEqual([link for link in re.findall('href="(.*?)"', page) if not (self.out / link).exists()], [])
        self.assertNotIn("`", page + (self.out / "feedback/s3.html").read_text())

    def test_the_best_of_brightspaces_attempts_counts(self):
        def attempt(student, time):
            return f"{student} - {time}/wait_first.cu"

        self.prepare('[late]\npercent_a_day = 10\nextensions = "extensions.csv"\n',
                     {attempt("1-9 - S One", "Mar 1, 2026 905 PM"): LEAKING, attempt("1-9 - S One", "Mar 20, 2026 905 PM"): COMMENTED,
                      attempt("2-9 - S Two", "Mar 1, 2026 905 PM"): LEAKING, attempt("2-9 - S Two", "Mar 2, 2026 905 PM"): COMMENTED,
                      attempt("3-9 - S Three", "Mar 4, 2026 905 PM"): COMMENTED},
                     extensions="student,days\nS Three,3\n",
                     gradebook="Username,Last Name,First Name,Lab Points Grade <Numeric MaxPoints:10>,End-of-Line Indicator\n"
                               "#s1,One,S,,#\n#s2,Two,S,,#\n#s3,Three,S,,#\n")
        self.assertEqual(self.totals(), {"S One_1": 8, "S Two_2": 9, "S Three_3": 10})
        self.assertEqual(self.upload(), [["#s1", "8", "#"], ["#s2", "9", "#"], ["#s3", "10", "#"]])
        self.assertIn("the attempt of 2026-03-01 21:05:00 counts", (self.out / "feedback/S_One_1.html").read_text())
        write(self.top / "lab.toml", TOP)
        self.assertIn("A late attempt counts in place of one on time", self.memlings(*self.words)[0])

    def test_moodles_feedback_goes_to_participants_and_never_to_a_groups_number(self):
        self.prepare("", {"Team 1_46_assignsubmission_file/wait_first.cu": COMMENTED},
                     gradebook="Identifier,Full name,Group,Grade,Last modified (grade),Feedback comments\n"
                               "Participant 45,s_1,Team 1,,-,See me\nParticipant 46,s_2,Team 2,,-,\n")
        self.totals("--comments")
        self.assertEqual(list(self.feedback()), ["s145_45_assignsubmission_file_memlings-feedback.html"])
        [row] = self.upload()
        self.assertRegex(row[-1], "^<p>See me</p>.*Lab: 10 of 10 points")

    def test_a_rubric_is_checked_first_and_holds_on_gradescope(self):
        rubric = '[deductions]\nleak = 5\n[rubric.wait_first]\ncases = { "a hidden value" = 3 }\n'
        self.prepare(rubric.replace("value", "valeu"), {"submission/wait_first.cu": LEAKING})
        self.assertIn('lab.toml:8: wait_first has no case "a hidden valeu"', self.memlings(*self.words, status=2)[1])
        self.assertFalse((self.out / "state/verdicts").exists())
        write(self.top / "lab.toml", TOP + rubric)
        self.assertEqual(self.totals(), {"submission": 9.5})

        self.memlings("gradescope", "--out", "a.zip", *self.lab)
        with zipfile.ZipFile(self.home / "a.zip") as archive:
            carried = archive.extract("assignment.toml", self.top)
        self.memlings("gradescope", "--grade", self.top / "class", "--seed", "7", "--assignment", carried, "--course", self.private)
        self.assertEqual(json.loads((self.top / "class/results/results.json").read_text())["score"], 9.5)

    def test_hidden_cases_are_remembered_past_a_run_of_other_exercises(self):
        self.prepare("", {"s1/notes.txt": "x", "s2/notes.txt": "x"})
        self.totals()
        self.memlings(*self.words[:4], "--lessons", "wait_again")
        (self.private / "hidden").rename(self.private / "lessons")
        (self.private / "lessons/01-waiting").rename(self.top / "away")
        self.assertIn("which are gone", self.memlings(*self.words, status=2)[1])


if __name__ == "__main__":
    unittest.main()

"""`--device gpu` and `measure`, with a fake driver and a fake compute-sanitizer in place of a card."""

import json
import os
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

from under_test import BUILD, ENVIRONMENT, PROJECT, memlings

PROGRAM = PROJECT / "checker/real_gpu/test_data/on_demand.cu"
RESULTS = PROJECT / "docs/measurements/results.tsv"
NO_CARD = {"FAKE_INIT_STATUS": "100"}

# The checker compiles a copy under another name, which the program's line table holds.
FAKE_SANITIZER = r"""#!/bin/sh
for program; do case $program in */program) break ;; esac; done
source=$(grep -aoE -m1 'source_[0-9a-f]+\.cu' "$program" | head -n1)
if [ "$2" = memcheck ] && [ -n "$FAKE_REPORT" ]; then
  printf '========= %s\n=========     at store()+0x60 in %s:9\n========= ERROR SUMMARY: 1 error\n' "$FAKE_REPORT" "$source"
else
  echo '========= ERROR SUMMARY: 0 errors'
fi >"$4"
"""
OVERRUN = {"FAKE_REPORT": "Invalid __global__ write of size 4 bytes"}


class CommandTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        (self.folder / "compute-sanitizer").write_text(FAKE_SANITIZER)
        (self.folder / "compute-sanitizer").chmod(0o755)

    def memlings(self, *arguments, **settings):
        fakes = {"LD_LIBRARY_PATH": str(BUILD / "checker/real_gpu"), "PATH": f"{self.folder}:{os.environ['PATH']}"}
        return memlings(*arguments, cwd=self.folder, environment=ENVIRONMENT | settings | fakes)

    def run_on_card(self, mode, *flags, **settings):
        done = self.memlings("run", PROGRAM, "--device", "gpu", "--json", *flags, "--", mode, **settings)
        return done.returncode, json.loads(done.stdout)

    def check_on_card(self, *arguments):
        done = self.memlings("check", *arguments, "--device", "gpu", "--json")
        return done.returncode, json.loads(done.stdout)


class WithoutAUsableCard(CommandTest):
    def test_one_message_says_what_is_missing(self):
        for settings, words in ((NO_CARD, "there is no NVIDIA card"), ({"FAKE_INIT_STATUS": "34"}, "stub"),
                                ({"FAKE_VERSION": "11080"}, "older than the toolkit: it supports CUDA 11.8"),
                                ({"FAKE_INIT_STATUS": "803"}, "a made-up fault (error 803)"), ({"FAKE_MAJOR": "6"}, "too old")):
            for command in (("run", PROGRAM), ("check", "first_kernel", "--solution")):
                with self.subTest(words, command=command[0]):
                    done = self.memlings(*command, "--device", "gpu", **settings)
                    self.assertEqual((done.returncode, done.stdout, len(done.stderr.splitlines())), (3, "", 1))
                    self.assertIn(words, done.stderr)

    def test_the_simulator_needs_no_card_and_other_devices_are_wrong_calls(self):
        self.assertEqual(self.memlings("run", PROGRAM, "--device", "sim", "--", "fine", **NO_CARD).returncode, 0)
        self.assertEqual(self.memlings("run", PROGRAM, "--device", "tpu").returncode, 2)


class SecondOpinion(CommandTest):
    def test_agreement(self):
        status, verdict = self.run_on_card("fine")
        card = verdict["gpu"]
        self.assertEqual((status, card["card"], card["status"], card["agrees"]), (0, 'Fake "Card"', "passed", True))
        self.assertEqual((card["stdout"], len(card["sanitizer"])), ("same\neither\n", 4))

    def test_a_sanitizer_report_is_an_ordinary_finding(self):
        status, verdict = self.run_on_card("fine", **OVERRUN)
        self.assertEqual((status, verdict["status"], verdict["gpu"]["agrees"]), (1, "failed", False))
        self.assertEqual([(it["rule"], it["file"], it["line"]) for it in verdict["findings"]], [("out-of-bounds", str(PROGRAM), 9)])

    def test_a_mistake_that_both_see_is_one_finding(self):
        _, verdict = self.run_on_card("overrun", **OVERRUN)
        self.assertEqual((len(verdict["findings"]), verdict["gpu"]["agrees"]), (1, True))
        self.assertIn("compute-sanitizer", verdict["findings"][0]["notes"][-1]["message"])

    def test_a_card_that_hides_a_mistake_does_not_pass_it(self):
        status, verdict = self.run_on_card("overrun")
        self.assertEqual((status, verdict["gpu"]["status"], verdict["gpu"]["agrees"]), (1, "passed", False))
        self.assertIn("the card hid the mistake", verdict["gpu"]["lines"][-1])

    def test_other_output_and_another_exit_status_are_said(self):
        status, verdict = self.run_on_card("differ")
        self.assertEqual(status, 1)
        self.assertIn("exits with status 5", verdict["findings"][0]["message"])
        self.assertIn("from line 2 on", verdict["gpu"]["lines"][1])

    def test_a_card_on_which_the_reference_fails_blames_nobody(self):
        status, verdict = self.check_on_card("first_kernel", "--solution")
        self.assertEqual((status, verdict["findings"], verdict["gpu"]["status"]), (0, [], "no-verdict"))
        self.assertIn("the reference solution itself fails", verdict["gpu"]["reason"])


class WhatStaysOffTheCard(CommandTest):
    def assert_skipped(self, outcome, words):
        self.assertEqual(outcome[1]["gpu"]["status"], "skipped")
        self.assertIn(words, outcome[1]["gpu"]["reason"])

    def test_a_kernel_that_did_not_end(self):
        self.assert_skipped(self.run_on_card("fault"), "did not run to its end")

    def test_an_exercise_for_a_slow_card(self):
        self.assert_skipped(self.check_on_card("split_the_launch", "--solution"), "needs a slow simulated card")

    def test_managed_memory_on_request(self):
        self.assert_skipped(self.run_on_card("fine", "--no-managed"), "managed memory")

    def test_more_managed_memory_than_is_free(self):
        status, verdict = self.run_on_card("fine", FAKE_FREE_BYTES="4095")
        self.assertEqual((status, verdict["gpu"]["status"]), (0, "no-verdict"))
        self.assertIn("more managed memory than the card has free", verdict["gpu"]["reason"])


class Measure(CommandTest):
    def test_without_a_card_it_shows_the_record_and_says_so(self):
        done = self.memlings("measure", **NO_CARD)
        self.assertEqual(done.returncode, 0)
        self.assertIn("from another computer", done.stderr)
        self.assertRegex(done.stdout, r"(?s)H100.*size +4 KiB.*\npinned +0\.\d{3} ")
        self.assertFalse((self.folder / "measurements").exists())
        self.assertTrue(json.loads(self.memlings("measure", "--json", **NO_CARD).stdout)["recorded"])

    def test_the_committed_plots_are_those_of_the_committed_data(self):
        self.memlings("measure", "--show", RESULTS, "--out", "plots")
        made = {path.name: path.read_text() for path in (self.folder / "plots").glob("*.svg")}
        self.assertEqual(sorted(made), sorted(path.name for path in RESULTS.parent.glob("*.svg")))
        self.assertEqual([name for name, text in made.items() if text != (RESULTS.parent / name).read_text()], [])

    def test_a_file_as_an_editor_saves_it_works_and_its_text_stays_text(self):
        text = RESULTS.read_text().replace("H100", "<H100> & \x1b[31m").replace("\n", "\r\n")
        (self.folder / "saved.tsv").write_bytes(text.encode("utf-8-sig"))
        done = self.memlings("measure", "--show", "saved.tsv", "--out", "plots")
        self.assertNotIn("\x1b", done.stdout)
        self.assertIn("<H100> &", "".join(ElementTree.parse(self.folder / "plots/upload.svg").getroot().itertext()))

    def test_a_damaged_file_is_refused_with_its_line(self):
        for row, words in (("upload\tpinned\t1\t2", ":2: a row needs 7"), ("../x\ta\t1\t2\t1\t3\ts", ":2: there is no such"),
                           ("upload\ta\t1\tnan\t1\t3\ts", ":2: its numbers"), ("", "holds no measurement")):
            with self.subTest(words):
                (self.folder / "bad.tsv").write_text(f"# format: 1\n{row}\n")
                done = self.memlings("measure", "--show", "bad.tsv")
                self.assertEqual(done.returncode, 2)
                self.assertIn(words, done.stderr)


if __name__ == "__main__":
    unittest.main()

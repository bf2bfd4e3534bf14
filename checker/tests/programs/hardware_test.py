import csv
import re
import unittest

from runner import HERE, run

HARDWARE = HERE / "test_data/hardware"


class Hardware(unittest.TestCase):
    def test_the_runtime_answers_as_the_card_did(self):
        groups = re.findall(r"== (\w+)\n([^=].*?)(?=^== |\Z)", (HARDWARE / "runtime_facts.h100.txt").read_text(), re.S | re.M)
        self.assertEqual(len(groups), 13)
        for group, recorded in groups:
            with self.subTest(group):
                verdict = run(HARDWARE / "runtime_facts.cu", "--", group)
                errors = [line for line in recorded.splitlines() if "Assertion" in line]
                self.assertEqual(verdict["stdout"].splitlines(), [line for line in recorded.splitlines() if line not in errors])
                self.assertEqual(verdict["stderr"].replace(f"{HARDWARE}/", "").splitlines(), errors)

    def test_traffic_is_counted_as_nsight_compute_counts_it(self):
        verdict = run(HARDWARE / "access_patterns.cu")
        counted = {kernel["name"]: kernel for kernel in verdict["kernels"]}
        rows = list(csv.DictReader((HARDWARE / "access_patterns.h100.tsv").read_text().splitlines(), delimiter="\t"))
        self.assertEqual(len(rows), len(counted))
        for row in rows:
            with self.subTest(row["kernel"]):
                ours = counted[row["kernel"]]
                for count in ("load_requests", "load_sectors", "store_requests", "store_sectors"):
                    self.assertEqual(ours[count], int(row[count]), count)
                self.assertEqual(ours["bank_conflicts"], int(row["load_bank_conflicts"]) + int(row["store_bank_conflicts"]))


if __name__ == "__main__":
    unittest.main()

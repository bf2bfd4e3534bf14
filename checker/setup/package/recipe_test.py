"""The recipe builds this version of memlings, with the very toolchain that the launcher installs."""

import re
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[3]
RECIPE = (PROJECT / "checker/setup/package/recipe.yaml").read_text().replace("${{ target_platform }}", "linux-64")
TOOLCHAIN = dict(re.findall(r"^  - ([\w-]+)=([\d.]+)", (PROJECT / "checker/setup/environment.yml").read_text(), re.M))


def pins_for(stage: str) -> dict[str, str]:
    [lines] = re.findall(rf"^  {stage}:\n((?:    .*\n)+)", RECIPE, re.M)
    return dict(re.findall(r"^    - ([\w-]+) ([\d.]+)\.\*$", lines, re.M))


class RecipeTest(unittest.TestCase):
    def test_its_version_is_the_builds(self) -> None:
        [version] = re.findall(r"^  version: '(.*)',$", (PROJECT / "meson.build").read_text(), re.M)
        self.assertEqual(re.findall(r'^  version: "(.*)"$', RECIPE, re.M), [version])

    def test_it_is_built_with_just_the_launchers_packages(self) -> None:
        self.assertIn("gxx", TOOLCHAIN)
        self.assertEqual(pins_for("build") | pins_for("host"), TOOLCHAIN)

    def test_it_runs_with_the_compilers_and_the_sysroot_that_built_it(self) -> None:
        self.assertLessEqual({"cuda-nvcc-impl", "gxx", "sysroot_linux-64"}, pins_for("run").keys())
        self.assertLessEqual(pins_for("run").items(), pins_for("host").items())


if __name__ == "__main__":
    unittest.main()

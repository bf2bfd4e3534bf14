"""`--package` of `gradescope` and `handout`. The package itself is tried by its recipe, and its install by `launcher`."""

import io
import json
import tarfile
import unittest
import zipfile
from pathlib import Path

from teaching_case import TeachingCase
from under_test import PROJECT, memlings

VERSION = memlings("--version", status=0).stdout.split()[1]
RELEASE = f"https://example.org/download/memlings-{VERSION}-h1_0.conda"


def write_package(path: Path, index: str) -> None:
    """The real description is compressed with zstd, which Python lacks. The reader goes by the contents."""
    description = io.BytesIO()
    with tarfile.open(fileobj=description, mode="w:gz") as archive:
        entry = tarfile.TarInfo("info/index.json")
        entry.size = len(index)
        archive.addfile(entry, io.BytesIO(index.encode()))
    with zipfile.ZipFile(path, "w") as package:
        package.writestr("pkg-memlings.tar.zst", "")
        package.writestr("info-memlings.tar.zst", description.getvalue())


def index_with(**changes: str) -> str:
    return json.dumps({"name": "memlings", "version": VERSION, "build": "h1_0", "subdir": "linux-64", **changes})


class PackageOptionTest(TeachingCase):
    def setUp(self) -> None:
        super().setUp()
        (self.home / ".devcontainer").symlink_to(PROJECT / ".devcontainer")
        self.package = self.top / "download (1).conda"

    def autograder(self, package: object) -> dict[str, bytes]:
        self.memlings("gradescope", "--lessons", "wait_first", "--package", str(package))
        with zipfile.ZipFile(self.home / "autograder.zip") as archive:
            return {name: archive.read(name) for name in archive.namelist()}

    def refusal(self, command: str, package: object) -> str:
        folder = ["lab"] if command == "handout" else []
        errors = self.memlings(command, *folder, "--lessons", "wait_first", "--package", str(package), status=2)[1]
        self.assertFalse((self.home / "autograder.zip").exists() or (self.home / "lab").exists())
        return errors

    def test_the_zip_carries_a_file_under_its_true_name_and_only_names_a_url(self) -> None:
        write_package(self.package, index_with())
        name = f"memlings-{VERSION}-h1_0.conda"
        files = self.autograder(self.package)
        self.assertEqual(files[name], self.package.read_bytes())
        self.assertIn(f"MEMLINGS_PACKAGE='../{name}' sh ./memlings", files["setup.sh"].decode())
        self.assertIn(b".memlings/package/bin/memlings", files["run_autograder"])

        files = self.autograder(RELEASE)
        self.assertNotIn(name, files)
        self.assertIn(f"MEMLINGS_PACKAGE='{RELEASE}' sh ./memlings", files["setup.sh"].decode())

    def test_a_file_that_cannot_judge_this_course_is_refused(self) -> None:
        for index, complaint in [(index_with(version="0.0.9"), f"is memlings 0.0.9, and this course needs memlings {VERSION}"),
                                 (index_with(name="zlib"), "is zlib"),
                                 (index_with(subdir="linux-aarch64"), "is for linux-aarch64"),
                                 (index_with(build="'; exit '"), "no valid name"),
                                 ("{}", "index.json is damaged")]:
            with self.subTest(index):
                write_package(self.package, index)
                self.assertIn(complaint, self.refusal("gradescope", self.package))
        self.assertIn("is no .conda package", self.refusal("gradescope", self.file))
        self.assertIn("is a folder", self.refusal("gradescope", self.top))

    def test_a_url_of_another_version_or_with_a_password_is_refused(self) -> None:
        for command in ("gradescope", "handout"):
            self.assertIn(f"needs memlings {VERSION}", self.refusal(command, RELEASE.replace(VERSION, "0.0.9")))
            errors = self.refusal(command, "https://me:secret@example.org/channel")
            self.assertIn("no user, password", errors)
            self.assertNotIn("secret", errors)

    def test_a_handout_takes_a_url_to_its_workflow_container_and_front_page_but_no_file(self) -> None:
        write_package(self.package, index_with())
        self.assertIn("holds solutions", self.refusal("handout", self.package))
        for folder, url in [("with", "https://example.org/channel"), ("without", "")]:
            self.memlings("handout", folder, "--lessons", "wait_first", *(["--package", url] if url else []))
            handout = self.home / folder
            self.assertIn(f'MEMLINGS_PACKAGE: "{url}"\n', (handout / ".github/workflows/check.yml").read_text())
            container = json.loads((handout / ".devcontainer/devcontainer.json").read_text())
            self.assertEqual(container["containerEnv"], {"MEMLINGS_PACKAGE": url or "${localEnv:MEMLINGS_PACKAGE}"})
            self.assertEqual(f"MEMLINGS_PACKAGE={url}" in (handout / "README.md").read_text(), bool(url))


if __name__ == "__main__":
    unittest.main()

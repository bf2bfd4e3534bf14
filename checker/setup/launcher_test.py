"""The launcher's decisions, in a copy of it that finds only fake compilers and package managers on its PATH."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
REAL_TOOLS = """basename bash cat chmod cksum cp cut dirname find flock grep head ln mkdir nproc readlink realpath rm sed sleep
                tail touch""".split()
PAUSE = 'if [ -e "$ROOT/hold-{0}" ]; then touch "$ROOT/holding"; while [ -e "$ROOT/hold-{0}" ]; do sleep 0.02; done; fi'
CHECKER = """#!/bin/sh
printf '%s\\n' "$MEMLINGS_HOME" "$PWD" "$@"
exit "${CHECKER_STATUS:-0}"
"""
FAKES = {
    "nvcc": """
        if [ "$1" = --version ]; then echo "Cuda compilation tools, release $(cat "$ROOT/release"), V1"; exit; fi
        [ "${2##*/}" != "${REFUSED_COMPILER-}" ] ||
          { echo "a.h:1:2: error: #error -- unsupported GNU version! The nvcc flag '-allow' can"; exit 1; }""",
    "g++": """
        case "$*" in
          *-P*) echo "${HOST_MACROS-__clang__ 12}" ;;
          -dumpfullversion) echo 12.2.0 ;;
          *) [ "${0##*/}" != "${BLIND_COMPILER-}" ] && [ "$(cat)" != "#include <${ABSENT_HEADER-}>" ] ;;
        esac""",
    "pkg-config": '[ "$2" != "${ABSENT_LIBRARY-}" ] && case $1 in --modversion) echo 99 ;; esac',
    "python3": "",
    "meson": """
        case $1 in
          --version) echo 1.0.1 ;;
          test) echo "meson test" >>"$ROOT/calls"; exit "${TEST_STATUS:-0}" ;;
          setup) echo "meson setup" >>"$ROOT/calls"; echo "${CXXFLAGS-}" >"$ROOT/flags"; mkdir -p "$4"; touch "$4/build.ninja"
            """ + PAUSE.format("meson") + """ ;;
        esac""",
    "ninja": """
        echo ninja >>"$ROOT/calls"; echo "[1/2] Compiling"
        """ + PAUSE.format("ninja") + """
        [ -z "${BUILD_ERROR-}" ] || { echo "FAILED: a.o"; echo "$BUILD_ERROR"; exit 1; }
        mkdir -p "$2/checker/cli"; case $5 in checker/*) cp "$ROOT/checker" "$2/$5" ;; esac""",
    "micromamba": """
        echo "${0##*/} $1" >>"$ROOT/calls"; echo "$*" >"$ROOT/$1-arguments"
        [ -z "${NETWORK_ERROR-}" ] || { echo "$NETWORK_ERROR"; exit 1; }
        mkdir -p "$4/bin"; cp "$ROOT"/fakes/* "$4/bin"
        case $* in *memlings==* | *--file*) cp -r "$ROOT"/package/* "$4" ;; esac
        """ + PAUSE.format("micromamba"),
}
SYSTEM_TOOLS = ["nvcc", "g++", "pkg-config", "python3", "meson", "ninja"]


def write_script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    path.chmod(0o755)


class LauncherTest(unittest.TestCase):
    def setUp(self):
        self.root = Path(tempfile.mkdtemp()).resolve()
        self.addCleanup(shutil.rmtree, self.root)
        self.bin = self.root / "bin"
        self.bin.mkdir()
        for name in REAL_TOOLS:
            (self.bin / name).symlink_to(shutil.which(name))
        for name, body in FAKES.items():
            write_script(self.root / "fakes" / name, f"#!/bin/sh\n{body}\n")
        write_script(self.root / "checker", CHECKER)
        (self.root / "release").write_text("13.0")
        self.install(*SYSTEM_TOOLS)

        self.home = self.root / "checkout"
        shutil.copytree(PROJECT / "checker/setup", self.home / "checker/setup")
        shutil.copy(PROJECT / "memlings", self.home)
        # This machine's own toolkit must stay out of sight.
        for script in (self.home / "checker/setup").glob("*.sh"):
            script.write_text(re.sub(r" /(?:usr/)?(local|opt|bin)/", r' "$ROOT"/\1/', script.read_text()))

    def install(self, *names):
        for name in names:
            shutil.copy(self.root / "fakes" / name, self.bin)

    def spawn(self, *arguments, launcher=None, **settings):
        environment = {"PATH": str(self.bin), "HOME": str(self.root), "ROOT": str(self.root), **settings}
        return subprocess.Popen([launcher or self.home / "memlings", *arguments], env=environment, cwd=self.root,
                                stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8", start_new_session=True,
                                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))

    def start(self, *arguments, status=0, **settings):
        """Runs the launcher to its end, and returns the set-up steps that it took."""
        process = self.spawn(*arguments, **settings)
        self.stdout, self.stderr = process.communicate(timeout=60)
        self.assertEqual(process.returncode, status, self.stderr)
        return self.take_calls()

    def take_calls(self):
        calls = self.root / "calls"
        calls.touch()
        lines = calls.read_text().splitlines()
        calls.unlink()
        return lines

    def start_and_hold_in(self, tool, **settings):
        (self.root / f"hold-{tool}").touch()
        process = self.spawn(**settings)
        while not (self.root / "holding").exists():
            self.assertIsNone(process.poll())
            time.sleep(0.01)
        (self.root / "holding").unlink()
        return process

    def chosen(self):
        return (self.home / ".memlings/toolchain").read_text().splitlines()

    def move_checkout(self, name):
        self.home = self.home.rename(self.root / name)

    def test_a_complete_system_is_used_and_a_second_start_does_nothing(self):
        self.install("micromamba")
        self.assertEqual(self.start("check", "a b"), ["meson setup", "ninja"])
        self.assertEqual(self.stdout.splitlines(), [str(self.home), str(self.root), "check", "a b"])
        self.assertIn("step 1 of 2", self.stderr)
        self.assertEqual(self.start(status=1, CHECKER_STATUS="1"), [])
        self.assertEqual(self.stderr, "")

    def test_the_whole_checker_is_built_when_it_is_asked_for_and_used_from_then_on(self):
        built = self.home / ".memlings/build/checker/cli"
        self.start()
        self.assertEqual([path.name for path in built.iterdir()], ["memlings-student"])
        self.assertEqual(self.start("grade", MEMLINGS_WHOLE_CHECKER="1"), ["ninja"])
        (built / "memlings-student").unlink()
        self.assertEqual(self.start("check"), [])

    def test_a_changed_source_is_rebuilt_whatever_its_time_but_an_exercise_is_not(self):
        source = self.home / "checker/a.cpp"
        source.touch()
        self.start()
        for seconds in (1, time.time() + 9999):
            os.utime(source, (seconds, seconds))
            self.assertEqual(self.start(), ["ninja"])
            self.assertEqual(self.start(), [])
        source.unlink()
        self.assertEqual(self.start(), ["ninja"])
        write_script(self.home / "lessons/00/first.cu", "")
        self.assertEqual(self.start(), [])

    def test_an_upgraded_or_another_nvcc_starts_the_build_anew(self):
        self.start()
        (self.root / "release").write_text("13.1")
        self.assertEqual(self.start(), ["meson setup", "ninja"])
        shutil.copytree(self.root / "fakes", self.root / "other")
        self.assertEqual(self.start(PATH=f"{self.root}/other:{self.bin}"), ["meson setup", "ninja"])

    def test_nvcc_is_found_off_the_path_and_remembered(self):
        (self.bin / "nvcc").unlink()
        shutil.copytree(self.root / "fakes", self.root / "toolkit/bin")
        self.start(CUDA_HOME=str(self.root / "toolkit"))
        self.assertNotIn("meson setup", self.start())
        self.assertEqual(self.chosen()[1], str(self.root / "toolkit/bin/nvcc"))
        shutil.copytree(self.root / "fakes", self.root / "local/cuda/bin")
        self.start()
        self.assertEqual(self.chosen()[1], str(self.root / "local/cuda/bin/nvcc"))

    def test_an_older_compiler_is_taken_where_nvcc_refuses_the_default(self):
        self.start(status=3, REFUSED_COMPILER="g++")
        self.assertIn("sudo apt-get install g++-12\n", self.stderr)
        self.assertIn("it says: unsupported GNU version!)", self.stderr)
        shutil.copy(self.bin / "g++", self.bin / "g++-12")
        self.start(REFUSED_COMPILER="g++")
        self.assertEqual(self.chosen()[2], str(self.bin / "g++-12"))

    def test_an_unsupported_compiler_is_named_by_the_launcher_and_for_meson(self):
        nvcc, cxx = self.bin / "nvcc", self.bin / "g++"
        for release, settings, words in [
            ("11.8", {}, f"{nvcc} is version 11.8"),
            ("14.0", {}, f"{nvcc} is version 14.0"),
            ("", {}, f"{nvcc} does not tell its version"),
            ("13.0", {"HOST_MACROS": "__clang__ 10"}, f"{cxx} is version 10"),
            ("13.0", {"HOST_MACROS": "1 4"}, f"{cxx} is Clang"),
            ("13.0", {"HOST_MACROS": ""}, f"{cxx} does not work"),
            ("12.0", {"REFUSED_COMPILER": "g++"}, "unsupported GNU version!"),
        ]:
            with self.subTest(words):
                (self.root / "release").write_text(release)
                self.assertEqual(self.start(status=3, **settings), [])
                self.assertIn(words, self.stderr)
                self.start(nvcc, cxx, launcher=self.home / "checker/setup/require_compilers.sh", status=1, **settings)
                self.assertIn(words, self.stdout)

    def test_the_compiler_of_an_active_environment_is_passed_over_with_its_flags_if_it_misses_the_libraries(self):
        shutil.copy(self.bin / "g++", self.bin / "conda-c++")
        for blind, compiler, flags in [("", "conda-c++", "-O2"), ("conda-c++", "g++", "")]:
            self.start(CXX="conda-c++", CXXFLAGS="-O2", BLIND_COMPILER=blind)
            self.assertEqual(self.chosen()[2], str(self.bin / compiler))
            self.assertEqual((self.root / "flags").read_text().strip(), flags)
            shutil.rmtree(self.home / ".memlings")

    def test_a_chosen_release_of_cuda_comes_with_a_compiler_that_it_accepts_and_is_remembered(self):
        self.install("micromamba")
        for release, compiler in [("12.9", "gxx=13"), ("12.0", "gxx=12"), ("12.3", "conda-gcc-specs=12")]:
            self.assertEqual(self.start(MEMLINGS_CUDA=release), ["micromamba create", "meson setup", "ninja"])
            arguments = (self.root / "create-arguments").read_text()
            self.assertEqual(set(re.findall(r"cuda-\S+=(\S+)", arguments)), {release})
            self.assertIn(compiler, arguments)
            self.assertEqual(self.start(), [])
        for settings in [{"MEMLINGS_CUDA": "11.8"}, {"MEMLINGS_CUDA": "12"},
                         {"MEMLINGS_CUDA": "12.9", "MEMLINGS_TOOLCHAIN": "system"}]:
            self.assertEqual(self.start(status=3, **settings), [])
            self.assertIn("MEMLINGS_CUDA", self.stderr)

    def test_an_incomplete_system_gets_the_pinned_environment_from_any_manager(self):
        for manager in ("micromamba", "mamba", "conda"):
            shutil.copy(self.root / "fakes/micromamba", self.bin / manager)
            self.assertEqual(self.start(ABSENT_LIBRARY="fmt"), [f"{manager} create", "meson setup", "ninja"])
            self.assertIn("this system lacks fmt", self.stderr)
            self.assertEqual(self.chosen()[:2], ["conda", str(self.home / ".memlings/env/bin/nvcc")])
            (self.bin / manager).unlink()
            self.assertEqual(self.start(), [])
            shutil.rmtree(self.home / ".memlings")
        options, packages = (self.root / "create-arguments").read_text().split(" conda-forge ")
        self.assertTrue(options.endswith("--override-channels --channel"))
        self.assertRegex(packages, r"^cuda-nvcc-impl=[\d.]+( [\w-]+=[\d.]+)+\n$")

    def test_changed_pins_make_a_new_environment(self):
        self.install("micromamba")
        self.start(MEMLINGS_TOOLCHAIN="conda")
        with (self.home / "checker/setup/environment.yml").open("a") as pins:
            pins.write("  - another=1\n")
        self.assertEqual(self.start(), ["micromamba create", "meson setup", "ninja"])

    def test_either_toolchain_can_be_forced(self):
        self.install("micromamba")
        self.assertEqual(self.start(status=3, MEMLINGS_TOOLCHAIN="system", ABSENT_LIBRARY="fmt"), [])
        for toolchain in ("conda", "system"):
            self.assertIn("meson setup", self.start(MEMLINGS_TOOLCHAIN=toolchain))
            self.assertEqual(self.chosen()[0], toolchain)
        self.start(status=3, MEMLINGS_TOOLCHAIN="apt")
        self.assertIn("not 'apt'", self.stderr)

    def test_without_a_manager_one_message_says_what_to_install(self):
        (self.bin / "meson").unlink()
        (self.root / "release").write_text("11.5")
        self.start("check", "--json", status=3, ABSENT_LIBRARY="libdw")
        self.assertEqual(json.loads(self.stdout)["status"], "no-verdict")
        self.assertEqual(self.stderr.count("memlings: "), 1)
        for advice in ("sudo apt-get install meson libdw-dev\n", "is version 11.5", "CUDA Toolkit", "micromamba"):
            self.assertIn(advice, self.stderr)

    def test_a_library_that_pkg_config_does_not_know_is_looked_for_by_its_header(self):
        for header, package in [("cereal/version.hpp", "libcereal-dev"),
                                ("cmark-gfm-core-extensions.h", "libcmark-gfm-extensions-dev")]:
            self.start(status=3, ABSENT_HEADER=header)
            self.assertIn(f"sudo apt-get install {package}\n", self.stderr)

    def test_a_failed_step_shows_its_cause_and_is_tried_again(self):
        self.install("micromamba")
        self.start(status=3, ABSENT_LIBRARY="fmt", NETWORK_ERROR="no route to the channel")
        self.assertIn("no route to the channel", self.stderr)
        self.assertIn("sudo apt-get install libfmt-dev\n", self.stderr)
        self.start(status=3, BUILD_ERROR="no space left")
        self.assertIn("no space left", self.stderr)
        self.assertEqual(self.stdout, "")
        self.assertEqual(self.start(), ["ninja"])

    def test_a_killed_start_goes_on_from_the_step_that_it_was_in(self):
        self.install("micromamba")
        steps = ["micromamba create", "meson setup", "ninja"]
        for index, step in enumerate(steps):
            tool = step.split()[0]
            process = self.start_and_hold_in(tool, ABSENT_LIBRARY="fmt")
            os.killpg(process.pid, signal.SIGKILL)
            process.communicate()
            (self.root / f"hold-{tool}").unlink()
            self.take_calls()
            self.assertEqual(self.start(ABSENT_LIBRARY="fmt"), steps[index:])
            shutil.rmtree(self.home / ".memlings")

    def test_ctrl_c_is_not_reported_as_a_failure(self):
        process = self.start_and_hold_in("ninja")
        os.killpg(process.pid, signal.SIGINT)
        _, stderr = process.communicate(timeout=60)
        self.assertIn("interrupted", stderr)
        self.assertNotIn("failed", stderr)

    def test_two_starts_at_once_build_once(self):
        first = self.start_and_hold_in("ninja")
        second = self.spawn()
        notice = second.stderr.readline()
        (self.root / "hold-ninja").unlink()
        for process in (first, second):
            process.communicate(timeout=60)
            self.assertEqual(process.returncode, 0)
        self.assertIn("waiting for another", notice)
        self.assertEqual(self.take_calls(), ["meson setup", "ninja"])

    def test_a_moved_checkout_with_an_unusual_name_works_through_a_link(self):
        self.install("micromamba")
        self.start(MEMLINGS_TOOLCHAIN="conda")
        self.move_checkout("我的 course's $files")
        (self.bin / "link").symlink_to(os.path.relpath(self.home / "memlings", self.bin))
        self.assertEqual(self.start(launcher=self.bin / "link"), ["micromamba create", "meson setup", "ninja"])
        self.assertEqual(self.stdout.splitlines()[0], str(self.home))
        self.assertEqual((self.home / ".memlings/env").resolve().parent, self.root / ".cache/memlings-toolchains")
        self.assertEqual(self.start(), [])

    def offer_package(self, version):
        """The checkout is of version 1.2. The manager's record is laid out as micromamba and conda write it."""
        self.install("micromamba")
        (self.home / "meson.build").write_text("project(\n  'memlings',\n  version: '1.2',\n  meson_version: '>=1',\n)\n")
        record = {"constrains": ["c 1"], "depends": ["gxx 13.4.*", "fmt >=10,<11"], "files": ["bin/memlings"]}
        write_script(self.root / f"package/conda-meta/memlings-{version}-h0_0.json", json.dumps(record, indent=2))
        write_script(self.root / "package/bin/memlings", CHECKER)
        write_script(self.root / "package/share/memlings/solutions/first.cu", "")
        (self.root / "a.conda").touch()

    def test_a_package_of_this_version_is_installed_once_in_place_of_a_build(self):
        self.offer_package("1.2")
        channel = "https://example.org/channel"
        self.assertEqual(self.start("check", MEMLINGS_PACKAGE=channel), ["micromamba create"])
        self.assertEqual(self.stdout.splitlines(), [str(self.home), str(self.root), "check"])
        self.assertIn(f"--channel {channel} --channel conda-forge memlings==1.2\n", (self.root / "create-arguments").read_text())
        self.assertEqual(list(self.home.glob(".memlings/package/share/memlings/*")), [])
        self.assertEqual(self.start(MEMLINGS_PACKAGE=channel), [])
        self.assertEqual(self.stderr, "")

        self.assertEqual(self.start(MEMLINGS_PACKAGE="a.conda"), ["micromamba create", "micromamba install"])
        listed = Path((self.root / "create-arguments").read_text().split()[-1]).read_text()
        self.assertEqual(listed, f"@EXPLICIT\n{self.root}/a.conda\n")
        self.assertIn("conda-forge gxx 13.4.* fmt >=10,<11\n", (self.root / "install-arguments").read_text())
        self.assertIn("meson test", self.start("test", MEMLINGS_PACKAGE="a.conda"))

    def test_a_package_of_another_version_or_none_is_refused(self):
        self.offer_package("1.20")
        for _ in range(2):
            self.assertEqual(self.start("check", "--json", status=3, MEMLINGS_PACKAGE="a.conda"), ["micromamba create"])
            self.assertIn("is memlings-1.20-h0_0, and this course needs memlings 1.2\n", self.stderr)
            self.assertEqual(json.loads(self.stdout)["status"], "no-verdict")
        self.start(status=3, MEMLINGS_PACKAGE=str(self.root), NETWORK_ERROR="nothing provides it")
        self.assertRegex(self.stderr, "(?s)needs memlings 1.2 and no other version.*nothing provides it")
        self.assertEqual(self.start(status=3, MEMLINGS_PACKAGE="gone.conda"), [])
        self.assertIn("gone.conda is neither", self.stderr)

    def test_a_copied_launcher_says_why_it_cannot_work(self):
        self.start(status=3, launcher=shutil.copy(self.home / "memlings", self.bin))
        self.assertIn("link to it", self.stderr)

    def test_the_test_command_builds_the_tests_and_fails_with_them(self):
        self.assertEqual(self.start("test"), ["meson setup", "ninja", "ninja", "meson test"])
        self.start("test", status=1, TEST_STATUS="3")


if __name__ == "__main__":
    unittest.main()

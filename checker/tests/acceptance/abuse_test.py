"""Kills, company, full disks, damage and edits lose nothing, falsify no verdict and leave nothing behind.

MEMLINGS_ABUSE_ROUNDS multiplies the random trials, and MEMLINGS_ABUSE_SEED chooses others.
"""

import os
import shutil
import signal
import subprocess
import time
import unittest
import zipfile
from glob import glob
from pathlib import Path

from abused_home import LIBC, PATIENCE_SECONDS, ROUNDS, AbusedHome
from trial_home import SKELETON, SOLUTION, write
from under_test import need_from_machine

SIGNALS = [signal.SIGKILL, signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP]
CHECK = ("check", "wait_first")
MIB = 1 << 20
CLONE_NEWNS = 0x20000


def descendants(process_id):
    try:
        lists = [path.read_text() for path in Path(f"/proc/{process_id}/task").glob("*/children")]
    except OSError:
        return []
    return [each for child in " ".join(lists).split() for each in (int(child), *descendants(child))]


def descendant_named(process, name):
    for each in descendants(process.pid):
        try:
            if Path(f"/proc/{each}/comm").read_text().strip() == name:
                return each
        except OSError:
            pass
    return None


class Kills(AbusedHome):
    def kill_at_random(self, words, prepare, verify, trials, **streams):
        """The moments are spread over the time that the command takes when it is left alone."""
        prepare()
        started = time.monotonic()
        self.start(*words).wait(PATIENCE_SECONDS)
        seconds = time.monotonic() - started
        for _ in range(trials * ROUNDS):
            number, send = self.random.choice(SIGNALS), self.random.choice([os.kill, os.killpg])
            share = self.random.random()
            with self.subTest(words=words, signal=number, send=send.__name__, share=share):
                prepare()
                process = self.start(*words, **streams)
                time.sleep(share * seconds)
                send(process.pid, number)
                process.wait(PATIENCE_SECONDS)
                self.assert_nothing_stays()
                verify()

    def edit(self):
        self.work = self.fresh(SOLUTION)
        write(self.file, self.work)

    def test_check_and_watch(self):
        write(self.home / "lessons/01-waiting/wait_again.cu", SOLUTION)
        self.memlings("check", "wait_again")

        def verify():
            self.assertEqual(self.file.read_text(), self.work)
            self.assertIn("wait_again", self.done())
            self.assertEqual(self.memlings(*CHECK)[1], "")

        self.memlings(*CHECK)
        self.kill_at_random(CHECK, self.edit, verify, 2)
        keyboard, terminal = os.openpty()
        self.addCleanup(os.close, keyboard)
        self.addCleanup(os.close, terminal)
        self.kill_at_random((), self.edit, verify, 1, stdin=terminal, stdout=terminal)

    def test_run(self):
        def prepare():
            write(self.home / "a.cpp", self.fresh('#include <cstdio>\nint main() { std::puts("ran"); }\n'))

        def verify():
            self.assertEqual(self.memlings("run", "a.cpp")[0], "ran\n")

        self.kill_at_random(("run", "a.cpp"), prepare, verify, 4)

    def test_reset(self):
        def verify():
            self.assertIn(self.file.read_text(), (self.work, SKELETON))
            versions = [path.read_text() for path in self.file.parent.glob("wait_first.cu*")]
            self.assertIn(self.work, versions)
            self.assertNotIn("", versions)

        self.kill_at_random(("reset", "wait_first"), self.edit, verify, 20)

    def test_hint(self):
        self.memlings(*CHECK)

        def verify():
            self.assertEqual(self.done(), ["wait_first"])
            progress.write_text(before)

        progress = self.home / ".memlings/progress.toml"
        before = progress.read_text()
        self.kill_at_random(("hint", "wait_again"), lambda: None, verify, 20)
        self.assertEqual(list(progress.parent.glob("*damaged*")), [])

    def test_init(self):
        mine = self.top / "work/lessons/01-waiting/wait_first.cu"

        def prepare():
            shutil.rmtree(self.top / "work", ignore_errors=True)
            write(mine, SOLUTION)

        def verify():
            self.memlings("init", "../work")
            self.assertEqual(mine.read_text(), SOLUTION)
            self.assertEqual(mine.with_name("wait_again.cu").read_text(), SKELETON)

        self.kill_at_random(("init", "../work"), prepare, verify, 20)

    def test_submit(self):
        def verify():
            with zipfile.ZipFile(self.home / "work.zip") as archive:
                self.assertTrue(archive.read("wait_first.cu").decode().startswith(SOLUTION))

        self.memlings(*CHECK)
        self.kill_at_random(("submit", "--out", "work.zip", "--lessons", "wait_first"), lambda: None, verify, 10)

    def test_grade(self):
        def prepare():
            write(self.top / "class/right/wait_first.cu", self.fresh(SOLUTION))

        self.assert_graded_rightly()
        self.kill_at_random(self.grade, prepare, self.assert_graded_rightly, 2)

    def start_endless_compilation(self):
        os.mkfifo(self.home / "never.h")
        write(self.home / "a.cpp", '#include "never.h"\n')
        process = self.start("run", "a.cpp")
        self.wait_until(lambda: glob(f"{self.temporary}/*/host_flags"), "no compilation starts")
        self.wait_until(lambda: descendant_named(process, "cc1plus"), "no compiler starts")
        return process

    def test_a_compiler_that_would_never_end_ends_with_the_checker(self):
        process = self.start_endless_compilation()
        os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        self.assert_nothing_stays()

    def test_the_next_command_tidies_up_after_all_was_killed_and_not_before(self):
        process = self.start_endless_compilation()
        self.memlings("list")
        self.assertTrue(any(self.temporary.iterdir()))
        process.send_signal(signal.SIGSTOP)
        for each in [*reversed(descendants(process.pid)), process.pid]:
            os.kill(each, signal.SIGKILL)
        process.wait()
        self.assertTrue(any(self.temporary.iterdir()))
        self.memlings("list")
        self.assert_nothing_stays()

    def test_a_program_that_is_killed_from_outside_gets_no_verdict(self):
        """The plain run is the first, and the one with its work held back the second."""
        runs = self.scratch / "runs"
        for doomed in (1, 2):
            stall = f'FILE* runs = fopen("{runs}", "a"); fputc(0, runs); fflush(runs);'
            stall += f"if (ftell(runs) == {doomed}) pause();"
            write(self.file, "#include <unistd.h>\n" + SOLUTION.replace("return result;", stall + "return result;"))
            write(runs, "")
            process = self.start(*CHECK, "--json", stdout=subprocess.PIPE)
            self.wait_until(lambda: runs.stat().st_size == doomed, "the program does not run")
            os.kill(descendant_named(process, "program"), signal.SIGTERM)
            status, verdict = self.outcome(process)
            self.assertEqual(status, 3, verdict)
            self.assertIn("killed from outside", verdict["reason"])
            self.memlings(*CHECK)


class Company(AbusedHome):
    def test_commands_at_once_keep_each_others_progress(self):
        for _ in range(ROUNDS):
            (self.home / ".memlings/progress.toml").unlink(missing_ok=True)
            write(self.file, self.fresh(SOLUTION))
            write(self.file.with_name("wait_again.cu"), SOLUTION)
            commands = [CHECK, CHECK, ("check", "wait_again"), ("hint", "wait_at_last"), ("hint", "wait_at_last")]
            self.random.shuffle(commands)
            self.assertEqual([each.wait() for each in [self.start(*words) for words in commands]], [0] * 5)
            self.assertEqual(self.done(), ["wait_first", "wait_again"])
            self.assertIn("that was the last hint", self.memlings("hint", "wait_at_last")[0])
            self.assert_nothing_stays()

    def test_two_resets_at_once_keep_the_work(self):
        for _ in range(10 * ROUNDS):
            write(self.file, work := self.fresh(SOLUTION))
            self.assertEqual([each.wait() for each in [self.start("reset", "wait_first") for _ in "ab"]], [0, 0])
            self.assertEqual(self.file.read_text(), SKELETON)
            self.assertIn(work, [path.read_text() for path in self.file.parent.glob("*.backup-*")])

    def test_a_second_grader_is_turned_away(self):
        write(self.top / "class/right/wait_first.cu", self.fresh(SOLUTION))
        first = self.start(*self.grade)
        self.wait_until((self.out / "state/class.toml").exists, "grading does not start")
        first.send_signal(signal.SIGSTOP)
        self.assertIn("another `memlings grade`", self.memlings(*self.grade, status=2)[1])
        first.send_signal(signal.SIGCONT)
        self.assertEqual(first.wait(), 0)
        self.assertEqual(self.totals(), {"lazy": "0", "right": "10"})


class FullDisks(AbusedHome):
    def mount_small_disk(self, folder):
        """The mount is this process's own, so it ends with the test whatever happens."""
        folder.mkdir(exist_ok=True)
        is_private = LIBC.unshare(CLONE_NEWNS) == 0 and subprocess.call(["mount", "--make-rprivate", "/"]) == 0
        is_mounted = is_private and subprocess.call(["mount", "-t", "tmpfs", "-o", "size=64m", "tmpfs", folder]) == 0
        need_from_machine(is_mounted, "the right to mount a small disk")
        self.addCleanup(subprocess.check_call, ["umount", "--lazy", folder])
        self.disk = folder
        self.ballast = os.open(folder, os.O_TMPFILE | os.O_WRONLY)
        self.addCleanup(os.close, self.ballast)

    def leave_room(self, room_bytes):
        """A command may be writing meanwhile, so this goes step by step."""
        while (spare := shutil.disk_usage(self.disk).free - room_bytes) > 0:
            try:
                os.write(self.ballast, bytes(min(spare, 4 * MIB)))
            except OSError:
                return

    def free_the_disk(self):
        os.ftruncate(self.ballast, 0)
        os.lseek(self.ballast, 0, os.SEEK_SET)

    def test_as_the_temporary_folder(self):
        self.memlings(*CHECK)
        self.mount_small_disk(self.temporary)
        trials = [(0, 0), (MIB, 0)]
        trials += [(self.random.randrange(12 * MIB), 0) for _ in range(ROUNDS)]
        trials += [(0, self.random.random()) for _ in range(ROUNDS)]
        for room_bytes, delay in trials:
            with self.subTest(room_bytes=room_bytes, delay=delay):
                write(self.file, self.fresh(SOLUTION))
                self.leave_room(64 * MIB if delay else room_bytes)
                process = self.start(*CHECK, "--json", stdout=subprocess.PIPE)
                time.sleep(delay)
                self.leave_room(room_bytes if delay else 64 * MIB)
                status, verdict = self.outcome(process)
                self.free_the_disk()
                if status != 0 or (room_bytes <= MIB and not delay):
                    self.assertEqual((status, verdict["status"]), (3, "no-verdict"), verdict)
                    self.assertRegex(verdict["reason"], "(?i)no space left")
                self.assert_nothing_stays()
                if room_bytes > MIB or delay:
                    self.memlings(*CHECK)

    def test_what_is_learnt_about_the_compilers_on_a_full_disk_is_not_kept(self):
        self.mount_small_disk(self.temporary)
        self.environment["MEMLINGS_CACHE"] = str(self.top / "cache")
        self.leave_room(0)
        self.assertIn("the disk is full", self.memlings(*CHECK, status=3)[1])
        self.assertEqual(list((self.top / "cache").rglob("[0-9a-f]" * 16)), [])

    def test_as_the_graders_temporary_folder(self):
        self.memlings(*CHECK)
        self.mount_small_disk(self.temporary)
        write(self.top / "class/right/wait_first.cu", self.fresh(SOLUTION))
        self.leave_room(MIB)
        self.memlings(*self.grade, status=3)
        self.assertEqual(self.totals()["right"], "no verdict")
        self.free_the_disk()
        self.assert_graded_rightly()
        self.assert_nothing_stays()

    def test_as_the_cache(self):
        self.mount_small_disk(self.top / "cache")
        self.environment["MEMLINGS_CACHE"] = str(self.disk)
        for number in range(2 * ROUNDS):
            write(self.home / "a.cpp", f'#include <cstdio>\nint main() {{ std::puts("{number}"); }}\n')
            self.leave_room(self.random.randrange(40_000) * (number % 2))
            self.assertEqual(self.memlings("run", "a.cpp"), (f"{number}\n", ""))
            self.free_the_disk()
        self.assert_nothing_stays()

    def test_as_the_workspace(self):
        self.memlings(*CHECK)
        shutil.move(self.home, self.top / "moved")
        self.mount_small_disk(self.home)
        shutil.copytree(self.top / "moved", self.home, symlinks=True, dirs_exist_ok=True)

        def files():
            return {path: path.read_bytes() for path in self.home.rglob("*") if path.is_file()}

        before = files()
        self.leave_room(0)
        self.memlings(*CHECK)
        self.assertIn("No space left", self.memlings("hint", "wait_again")[1])
        for words in (("reset", "wait_first"), ("init", "work"), ("submit", "--lessons", "wait_first")):
            self.assertIn("No space left", self.memlings(*words, status=3)[1])
        self.assertEqual(files(), before)
        self.assertEqual(self.done(), ["wait_first"])

    def test_as_the_results_folder(self):
        self.mount_small_disk(self.out)
        for _ in range(4 * ROUNDS):
            for path in list(self.out.iterdir()):
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            self.leave_room(4096 * self.random.randrange(16))
            self.assertIn("No space left", self.memlings(*self.grade, status=3)[1])
            if (self.out / "grades.csv").exists():
                self.assertEqual(self.totals(), {"lazy": "0", "right": "10"})
            self.free_the_disk()
            self.assert_graded_rightly()
        self.assert_nothing_stays()


class Staleness(AbusedHome):
    def run_value(self, *words):
        return self.memlings("run", "a.cpp", *words)[0]

    def write_program(self, includes):
        write(self.home / "a.cpp", f'#include <cstdio>\n{includes}\nint main() {{ std::printf("%d", VALUE); }}\n')

    def edit_stealthily(self, path, old, new):
        before = path.stat()
        path.write_text(path.read_text().replace(old, new))
        os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
        self.assertEqual(path.stat().st_size, before.st_size)

    def test_a_header_is_edited_with_its_size_and_time_kept(self):
        self.write_program('#include "near.h"\n#include <far.h>\n#include NAMED\n#define VALUE (NEAR + FAR + BY_NAME)')
        headers = {"near.h": "NEAR", "inc/far.h": "FAR", "common/named.h": "BY_NAME"}
        for name, macro in headers.items():
            write(self.home / name, f"#define {macro} 0\n")
        words = ("-I", "inc", "-D", 'NAMED="named.h"')
        self.assertEqual(self.run_value(*words), "0")
        for count, name in enumerate(headers, 1):
            self.edit_stealthily(self.home / name, "0", "1")
            self.assertEqual(self.run_value(*words), str(count), name)

    def test_a_new_header_takes_an_old_ones_place(self):
        self.write_program(
            '#define NAMED "deep/value.h"\n#include NAMED\n#if __has_include("extra.h")\n#define VALUE 7\n#endif'
        )
        for value, folder in enumerate(["common", "inc", "."]):
            write(self.home / folder / "deep/value.h", f"#define VALUE {value}\n")
            self.assertEqual(self.run_value("-I", "inc"), str(value), folder)
        write(self.home / "extra.h", "")
        self.assertEqual(self.run_value("-I", "inc"), "7")
        # Only the C++ library's own header includes this one.
        write(self.home / "inc/stdio.h", "#error shadowed\n")
        self.assertIn("shadowed", self.memlings("run", "a.cpp", "-I", "inc", status=1)[1])

    def test_a_header_is_edited_while_it_is_compiled(self):
        """The compiler waits at a named pipe after it has read the header."""
        self.write_program('#define NAMED "value.h"\n#include NAMED\n#include "gate.h"')
        write(self.home / "value.h", "#define VALUE 1\n")
        os.mkfifo(self.home / "gate.h")
        for expected in ("1", "2"):
            process = self.start("run", "a.cpp", "--json", stdout=subprocess.PIPE)
            opener = subprocess.Popen(["sh", "-c", "exec >gate.h; echo '#define VALUE 2' >value.h"], cwd=self.home)
            self.addCleanup(opener.wait)
            self.addCleanup(opener.kill)
            self.assertEqual(self.outcome(process)[1]["stdout"], expected)

    def test_the_course_is_edited_under_a_kept_verdict(self):
        lesson = self.file.parent
        answer = '#include "factor.cuh"\n' + SOLUTION.replace("*= 2", "*= FACTOR")
        write(self.home / "common/factor.cuh", "#define FACTOR 2\n")
        write(self.top / "class/right/wait_first.cu", answer)
        write(self.file, answer)
        edits = [
            (self.home / "common/factor.cuh", "2", "3"),
            (self.home / "solutions/01-waiting/wait_first.cu", "*= 2", "*= 3"),
            (lesson / "checks/wait_first.cpp", "one value", "own value"),
        ]
        self.memlings(*CHECK)
        self.assert_graded_rightly()
        self.edit_stealthily(*edits[0])
        self.memlings(*CHECK, status=1)
        self.memlings(*self.grade)
        self.assertNotEqual(self.totals()["right"], "10")
        self.edit_stealthily(*edits[1])
        self.memlings(*CHECK)
        self.edit_stealthily(*edits[2])
        self.assertEqual(self.document(*CHECK)["cases"][0]["name"], "own value")
        manifest = lesson / "lesson.toml"
        demand = '[[exercise.requirement]]\nid = "x"\nname = "x"\nhelp = "x"\nmeasure = "launches"\nat_least = 2\n'
        second = '[[exercise]]\nname = "wait_again"'
        manifest.write_text(manifest.read_text().replace(second, demand + second))
        self.memlings(*CHECK, status=1)

    def test_an_edit_of_the_course_during_grading_is_refused(self):
        write(self.top / "class/right/wait_first.cu", self.fresh(SOLUTION))
        grader = self.start(*self.grade, stderr=subprocess.PIPE)
        self.wait_until(lambda: glob(f"{self.temporary}/*/*/host_flags"), "no check starts")
        write(self.home / "common/new.cuh", "")
        self.assertIn(b"changed while", grader.communicate(timeout=PATIENCE_SECONDS)[1])
        self.assertEqual((grader.returncode, list((self.out / "state/verdicts").iterdir())), (3, []))

    def test_damage_to_the_cache_changes_no_verdict(self):
        def is_whole(path):
            return path.is_file() and not path.is_symlink() and os.access(path, os.R_OK) and path.stat().st_size > 0

        def flip(path, _):
            data = bytearray(path.read_bytes())
            data[self.random.randrange(len(data))] ^= 1 << self.random.randrange(8)
            path.write_bytes(data)

        damages = [
            flip,
            lambda path, _: os.truncate(path, self.random.randrange(path.stat().st_size)),
            lambda path, other: path.write_bytes(other),
            lambda path, _: path.chmod(0),
            lambda path, _: (path.unlink(), path.mkdir()),
            lambda path, _: (path.unlink(), os.mkfifo(path)),
            lambda path, _: (path.unlink(), path.symlink_to(self.file)),
        ]
        self.environment["MEMLINGS_CACHE"] = str(self.top / "cache")
        for _ in range(1 + 3 * ROUNDS):
            for value in "12":
                self.write_program(f"#define VALUE {value}")
                self.assertEqual(self.run_value(), value)
            files = [path for path in sorted((self.top / "cache/entries").iterdir()) if is_whole(path)]
            contents = [path.read_bytes() for path in files]
            for path in files:
                self.random.choice(damages)(path, self.random.choice(contents))
        self.assertEqual(self.file.read_text(), SOLUTION)

    def test_the_cache_keeps_to_the_limit_that_the_user_sets(self):
        self.memlings(*CHECK)
        shutil.copytree(self.cache, self.top / "cache")
        write(self.top / "cache/entries/0123456789abcdef", "x" * MIB)
        self.environment.update(MEMLINGS_CACHE=str(self.top / "cache"), MEMLINGS_CACHE_MIB="1")
        self.write_program("#define VALUE 1")
        self.assertEqual(self.run_value(), "1")
        self.assertLessEqual(sum(path.stat().st_blocks * 512 for path in (self.top / "cache").rglob("*")), MIB)
        self.environment["MEMLINGS_CACHE_MIB"] = "1G"
        self.assertIn("MEMLINGS_CACHE_MIB", self.memlings("run", "a.cpp", status=2)[1])


if __name__ == "__main__":
    unittest.main()

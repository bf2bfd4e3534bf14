"""Stand-ins for what a container lacks: Landlock, and memory."""

import ctypes
import errno
import os
import signal
import struct
import subprocess
import time
from contextlib import suppress
from pathlib import Path


def hide_landlock() -> None:
    """From now on, this process and its children get ENOSYS from `landlock_create_ruleset`."""
    load_call, jump_if_equal, end_with, fail_with, allow = 0x20, 0x15, 0x06, 0x5_0000, 0x7FFF_0000
    steps = [(load_call, 0, 0, 0), (jump_if_equal, 0, 1, 444), (end_with, 0, 0, fail_with | errno.ENOSYS),
             (end_with, 0, 0, allow)]
    code = ctypes.create_string_buffer(b"".join(struct.pack("HBBI", *step) for step in steps))
    set_no_new_privileges, set_seccomp, filter_mode = 38, 22, 2
    prctl = ctypes.CDLL(None).prctl
    assert prctl(set_no_new_privileges, 1, 0, 0, 0) == 0
    assert prctl(set_seccomp, filter_mode, struct.pack("HP", len(steps), ctypes.addressof(code))) == 0


def family_of(process: int) -> dict[int, tuple[int, int]]:
    """For a process and all below it: how readily the system kills it, and its resident bytes that no file holds."""
    family = {}
    with suppress(OSError):
        folder = Path(f"/proc/{process}")
        resident, in_files = map(int, (folder / "statm").read_text().split()[1:3])
        family[process] = (int((folder / "oom_score_adj").read_text()), (resident - in_files) * os.sysconf("SC_PAGESIZE"))
        for children in folder.glob("task/*/children"):
            for child in children.read_text().split():
                family.update(family_of(int(child)))
    return family


def hold_to_memory(process: subprocess.Popen[str], limit_bytes: int) -> int:
    """Kills as the system does while `process` and its children hold too much. Returns the most that they held."""
    peak = 0
    while process.poll() is None:
        family = family_of(process.pid)
        held = sum(size for _, size in family.values())
        peak = max(peak, held)
        if held > limit_bytes:
            with suppress(ProcessLookupError):
                os.kill(max(family, key=family.__getitem__), signal.SIGKILL)
        time.sleep(0.05)
    return peak

"""Runs Doxygen on the prepared pages and the headers of common/."""

import os
import shutil
import subprocess
from pathlib import Path

from problems import Problem


def find_doxygen() -> str:
    named = os.environ.get("MEMLINGS_DOXYGEN")
    if found := shutil.which(named or "doxygen"):
        return os.path.abspath(found)
    if named:
        raise Problem(f"MEMLINGS_DOXYGEN names `{named}`, which is no program")
    raise Problem(
        "the site is built with Doxygen, which is not installed; the exercises do not need it\n"
        "Install it with `sudo apt-get install doxygen`, or conda-forge's package `doxygen`."
    )


def run_doxygen(doxygen: str, configuration: Path, scratch: Path) -> list[str]:
    """Reads `scratch/input` and `scratch/common`, writes `scratch/xml`, and returns Doxygen's warnings."""
    process = subprocess.run(
        [doxygen, configuration], cwd=scratch, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if process.returncode != 0:
        raise Problem(f"Doxygen failed with status {process.returncode}:\n{process.stderr}")
    return [f"Doxygen: {line}".replace(f"{scratch}/", "") for line in process.stderr.splitlines() if line.strip()]

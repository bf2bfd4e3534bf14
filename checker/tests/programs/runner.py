"""Runs whole programs through `memlings run`, for the tests beside this file."""

import json
import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable, Iterable, TypeVar

HERE = Path(__file__).parent
Item = TypeVar("Item")
Result = TypeVar("Result")


def run(*arguments: object, stdin: str = "") -> dict[str, Any]:
    command = [os.environ["MEMLINGS_UNDER_TEST"], "run", "--json", *map(str, arguments)]
    done = subprocess.run(command, input=stdin, capture_output=True, text=True, timeout=240, check=False)
    verdict: dict[str, Any] = json.loads(done.stdout)
    verdict["exit_status"] = done.returncode
    return verdict


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[tuple[Item, Result]]:
    listed = list(items)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(zip(listed, pool.map(work, listed)))

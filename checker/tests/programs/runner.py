"""Runs whole programs through `memlings run`, for the tests beside this file."""

import json
import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Callable, Iterable, TypeVar

from under_test import memlings

HERE = Path(__file__).parent
Item = TypeVar("Item")
Result = TypeVar("Result")


def run(*arguments: object, stdin: str = "") -> dict[str, Any]:
    done = memlings("run", "--json", *arguments, typed=stdin)
    verdict: dict[str, Any] = json.loads(done.stdout)
    verdict["exit_status"] = done.returncode
    return verdict


def in_parallel(work: Callable[[Item], Result], items: Iterable[Item]) -> list[tuple[Item, Result]]:
    listed = list(items)
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(zip(listed, pool.map(work, listed)))

"""Makes the checker's header and the manual's page from limits.tsv.

Usage: limits.py header | page | check
"""

import re
import sys
from pathlib import Path

TABLE = Path(__file__).with_name("limits.tsv")
PAGE = Path(__file__).resolve().parents[2] / "docs/limits.md"
FACTORS = {"": 1, "s": 1, "million": 10**6, "billion": 10**9, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}
LIMIT = re.compile(r"\{(\w+)(?: = ([^}]+))?\}")


def figures(table: str) -> dict[str, str]:
    return {name: figure for name, figure in LIMIT.findall(table) if figure}


def constant(name: str, figure: str) -> str:
    number, _, unit = figure.replace(",", "").partition(" ")
    kind = "double" if unit == "s" else "std::uint64_t"
    return f"inline constexpr {kind} {name} = {int(number) * FACTORS[unit]};\n"


def header(table: str) -> str:
    constants = "".join(constant(*limit) for limit in figures(table).items())
    return f"// Made from limits.tsv.\n#pragma once\n#include <cstdint>\n\nnamespace memlings::limit {{\n{constants}}}\n"


def page(table: str, before: str) -> str:
    known = figures(table)
    rows = [line.split("\t") for line in LIMIT.sub(lambda limit: known[limit[1]], table).splitlines()]

    def rewritten(marked: re.Match[str]) -> str:
        headings, *limits = [cells for name, *cells in rows if name == marked[2]]
        lines = ["".join(f"| {cell} " if cell else "| " for cell in cells) for cells in (headings, ["---"] * len(headings), *limits)]
        return marked[1] + "".join(line + "|\n" for line in lines)

    return re.sub(r"(<!-- limits: (\w+) -->\n\n)(?:\|.*\n)*", rewritten, before)


def main(action: str) -> None:
    table = re.sub(r"(?m)^#.*\n", "", TABLE.read_text(encoding="utf-8"))
    if action == "header":
        print(header(table), end="")
        return
    before = PAGE.read_text(encoding="utf-8")
    if action == "page":
        PAGE.write_text(page(table, before), encoding="utf-8")
    elif page(table, before) != before:
        sys.exit(f"{PAGE} differs from {TABLE.name}; run `python3 {__file__} page`")


if __name__ == "__main__":
    main(*sys.argv[1:])

"""The two programs that the site is built with: cmark-gfm reads its pages, and Doxygen its C++."""

import functools
import os
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree.ElementTree import Element, fromstring

from problems import Problem

MARKDOWN_EXTENSIONS = ("-e", "autolink", "-e", "strikethrough", "-e", "table")
# Both programs copy these into their XML, which does not allow them.
UNFIT_FOR_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


@functools.cache
def find(package: str) -> str:
    """Debian and conda-forge both name each package after its program."""
    variable = "MEMLINGS_" + package.upper().replace("-", "_")
    named = os.environ.get(variable)
    if found := shutil.which(named or package):
        return os.path.abspath(found)
    if named:
        raise Problem(f"{variable} names `{named}`, which is no program")
    raise Problem(
        f"the site is built with `{package}`, which is not installed; the exercises do not need it\n"
        f"Install it with `sudo apt-get install {package}`, or conda-forge's package `{package}`."
    )


def run(package: str, *arguments: str | Path, typed: str = "", cwd: Path | None = None) -> tuple[str, str]:
    """The program's output and its warnings."""
    process = subprocess.run([find(package), *arguments], input=typed, cwd=cwd, capture_output=True, encoding="utf-8",
                             errors="replace", check=False)
    if process.returncode != 0:
        raise Problem(f"`{package}` failed with status {process.returncode}:\n{process.stderr}")
    return process.stdout, process.stderr


def fit_for_xml(text: str) -> str:
    return UNFIT_FOR_XML.sub("\ufffd", text)


def parse_markdown(markdown: str) -> Element:
    """cmark-gfm's tree, with no namespace before the names of its nodes."""
    xml, _ = run("cmark-gfm", "--to", "xml", *MARKDOWN_EXTENSIONS, typed=markdown)
    document = fromstring(fit_for_xml(xml))
    for node in document.iter():
        node.tag = node.tag.rpartition("}")[2]
    return document


def run_doxygen(configuration: Path, scratch: Path) -> list[str]:
    """Writes `scratch/xml`, and returns Doxygen's warnings."""
    _, warnings = run("doxygen", configuration, cwd=scratch)
    return [f"Doxygen: {line}".replace(f"{scratch}/", "") for line in warnings.splitlines() if line.strip()]

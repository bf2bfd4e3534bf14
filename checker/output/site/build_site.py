"""Usage: build_site.py SCRATCH OUT [--link-answers] [--repository=URL]

`memlings docs` calls this, once it has described the course in SCRATCH/course.json. It prints only warnings and errors.
"""

import re
import shutil
import sys
from pathlib import Path
from string import Template
from xml.etree.ElementTree import parse

from book import Book
from clone_command import clone_command, with_command
from doxygen_output import Renderer
from doxygen_run import find_doxygen, run_doxygen
from layout import finish_body, framed, search_index
from links import Links
from markdown_input import DoxygenInput
from output_folder import write_site
from problems import Problem, WrongCall
from reference import reference_body

THEME = Path(__file__).resolve().parents[3] / "docs/site"


def read_pages(book: Book, links: Links, scratch: Path) -> list[str]:
    """Gives each page its body, and returns Doxygen's warnings."""
    doxygen = find_doxygen()
    (scratch / "common").mkdir()
    # Without their permissions: a copy of a read-only folder could not be removed.
    for header in filter(Path.is_file, (book.home / "common").iterdir()):
        shutil.copyfile(header, scratch / "common" / header.name)
    (scratch / "input").mkdir()
    # The list grows on the way, by the files that pages link to.
    for place, page in enumerate(book.pages):
        DoxygenInput(page, links, scratch / "input", f"page{place}").write()
    warnings = run_doxygen(doxygen, THEME / "Doxyfile", scratch)
    for place, page in enumerate(book.pages):
        page.body = Renderer().content(parse(scratch / f"xml/page{place}.xml").find("*/detaileddescription"))
        finish_body(book, page)
    book.reference.body += reference_body(scratch / "xml")
    # Doxygen knows a page by its number, and its lines are not those of the source.
    return [re.sub(r"input/page(\d+)\.md:\d+", lambda at: str(book.pages[int(at[1])].source), one) for one in warnings]


def build(scratch: Path, folder: Path, links_answers: bool, repository: str | None) -> list[str]:
    command = None if repository is None else clone_command(repository)
    book = Book(scratch / "course.json", links_answers)
    if any(folder.resolve().is_relative_to(root / "lessons") for root in book.roots):
        raise WrongCall(f"`{folder}` lies among the lessons, and would count as one; name another folder")
    if any(folder.resolve().is_relative_to(root / "hidden") for root in book.roots):
        raise WrongCall(f"`{folder}` lies among the hidden cases; name another folder")
    links = Links(book)
    warnings = read_pages(book, links, scratch)
    if command:
        book.front.body = with_command(book.front.body, command)

    template = Template((THEME / "page.html").read_text(encoding="utf-8"))
    files = {page.url: framed(template, book, page).encode() for page in book.pages}
    files |= {name: path.read_bytes() for path, name in links.images.items()}
    files |= {path.name: path.read_bytes() for path in THEME.iterdir() if path.suffix in (".css", ".js", ".svg")}
    files["search-index.js"] = search_index(book).encode()
    write_site(folder, files)
    return links.warnings + warnings


def main() -> int:
    scratch, folder = map(Path, sys.argv[1:3])
    options = dict(option.partition("=")[::2] for option in sys.argv[3:])
    try:
        print("\n".join(build(scratch, folder, "--link-answers" in options, options.get("--repository"))))
    except Problem as problem:
        print(problem)
        return problem.exit_status
    except OSError as error:
        print(f"cannot use {error.filename}: {error.strerror}")
        return WrongCall.exit_status
    return 0


if __name__ == "__main__":
    sys.exit(main())

"""The pages on the headers: one for common/, and one for each folder of the checker."""

import re
from collections import Counter
from itertools import groupby
from pathlib import PurePath

from book import Book, Page
from declarations import Declaration, Header
from listings import CUDA_WORDS, inked
from markup import Headings, escape, inline_code


def short_name(declaration: Declaration) -> str:
    return declaration.name.removeprefix("memlings::")


def own_name(declaration: Declaration) -> str:
    return declaration.name.rpartition("::")[2]


def entries(declarations: list[Declaration], type_urls: dict[str, str]) -> str:
    """Neighbours without a comment share one block. The name of a type leads to it."""

    def linked(word: re.Match[str]) -> str:
        return f'<a href="{type_urls[word[0]]}">{word[0]}</a>' if word[0] in type_urls else word[0]

    def entry(code: str, meaning: str) -> str:
        block = re.sub(r"\b[A-Z]\w*", linked, inked(CUDA_WORDS, escape(code)))
        below = f'<div class="meaning">{meaning}</div>' if meaning else ""
        return f'<pre class="declaration"><code>{block}</code></pre>{below}\n'

    body = ""
    for is_bare, run in groupby(declarations, lambda one: not (one.meaning or one.members)):
        if is_bare:
            body += entry("\n".join(one.code for one in run), "")
        else:
            body += "".join(entry(one.code, one.meaning + entries(one.members, type_urls)) for one in run)
    return body


def common_body(headers: dict[str, Header]) -> str:
    """What has no comment there is not meant for the course's authors."""
    headings = Headings()
    body = ""
    for path, header in headers.items():
        public = [one for one in header.declarations if one.meaning]
        if path.startswith("common/") and public:
            body += headings.add(2, escape(PurePath(path).name)) + header.meaning
            for name, overloads in groupby(public, lambda one: one.name):
                body += headings.add(3, f"<code>{escape(name)}</code>") + entries(list(overloads), {})
    return body


class CheckerReference:
    """Fills the page of each folder, and lists the folders and their types on the page above them."""

    def __init__(self, book: Book, headers: dict[str, Header]) -> None:
        self.headers: dict[Page, dict[str, Header]] = {page: {} for page in book.checker_folders.values()}
        for path, header in headers.items():
            if page := book.checker_folders.get(PurePath(path).parent):
                self.headers[page][PurePath(path).name] = header
        types = [(page, one) for page in self.headers for one in self.types_on(page)]
        uses = Counter(own_name(one) for _, one in types)
        self.type_urls = {own_name(one): self.url(page, one) for page, one in types if uses[own_name(one)] == 1}

    def types_on(self, page: Page) -> list[Declaration]:
        return [one for header in self.headers[page].values() for one in header.declarations if one.is_type]

    @staticmethod
    def anchor(declaration: Declaration) -> str:
        return re.sub(r"\W+", "-", short_name(declaration))

    def url(self, page: Page, declaration: Declaration) -> str:
        return f"{page.url}#{self.anchor(declaration)}"

    def folder_body(self, page: Page) -> str:
        headings = Headings()
        body = ""
        for name, header in self.headers[page].items():
            body += headings.add(2, escape(name)) + header.meaning
            # The functions come first, so that none seems to belong to the type above it.
            body += entries([one for one in header.declarations if not one.is_type], self.type_urls)
            for one in (one for one in header.declarations if one.is_type):
                body += f'<h3 id="{self.anchor(one)}"><code>{escape(short_name(one))}</code></h3>\n'
                body += entries([one], self.type_urls)
        return body

    def overview(self) -> str:
        items = ""
        for page in self.headers:
            types = sorted(self.types_on(page), key=own_name)
            links = ", ".join(f'<a href="{self.url(page, one)}">{inline_code(own_name(one))}</a>' for one in types)
            items += f'<dt><a href="{page.url}">{escape(page.name)}</a></dt><dd>{links or "no types"}</dd>\n'
        return f'<dl class="folders">{items}</dl>\n'


def fill_references(book: Book, headers: dict[str, Header]) -> None:
    book.common.body += common_body(headers)
    checker = CheckerReference(book, headers)
    for page in book.checker_folders.values():
        page.body += checker.folder_body(page)
    if book.checker:
        book.checker.body += checker.overview()

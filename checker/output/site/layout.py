"""Sets each page in the frame of the book: contents, title, neighbours, and the index for the search."""

import json
import re
from html import escape
from string import Template

from book import Book, Page
from markup import plain_text

SECTION = re.compile(r'<h([23]) id="([^"]*)">(.*?)</h\1>', re.S)
TITLE = re.compile(r"\A\s*<h1[^>]*>.*?</h1>", re.S)


def link_to(page: Page, attributes: str = "") -> str:
    number = f'<span class="number">{page.number}</span> ' if page.number else ""
    return f'<a href="{page.url}"{attributes}>{number}{escape(page.name)}</a>'


def contents_entry(page: Page, shown: Page) -> str:
    entry = link_to(page, ' aria-current="page"' if page is shown else "")
    if page.children and page in (shown, shown.parent):
        entry += "<ul>" + "".join(contents_entry(child, shown) for child in page.children) + "</ul>"
    return f"<li>{entry}</li>"


def contents(book: Book, shown: Page) -> str:
    return "\n".join(
        f"<p>{part}</p><ul>{''.join(contents_entry(page, shown) for page in pages)}</ul>"
        for part, pages in book.parts.items()
        if pages
    )


def neighbours(book: Book, page: Page) -> str:
    """Lessons follow each other. Exercises and rules lead from their parent to the page after it."""
    order = [listed for pages in book.parts.values() for listed in pages]
    if page.parent:
        place = order.index(page.parent) + 1
        order[place:place] = page.parent.children
    if page not in order:
        return ""
    place = order.index(page)
    return "".join(
        f'<a rel="{relation}" href="{order[other].url}"><small>{word}</small>{escape(order[other].name)}</a>'
        for relation, word, other in (("prev", "Previous", place - 1), ("next", "Next", place + 1))
        if 0 <= other < len(order)
    )


def outline(page: Page) -> str:
    sections = [(anchor, title) for level, anchor, title in SECTION.findall(page.body) if level == "2"]
    items = "".join(f'<li><a href="#{anchor}">{escape(plain_text(title))}</a></li>' for anchor, title in sections)
    return f"<p>On this page</p><ul>{items}</ul>" if len(sections) > 2 else ""


def lesson_list(book: Book) -> str:
    items = "".join(
        f'<li><a href="{page.url}"><span class="number">{page.number}</span><b>{escape(page.name)}</b>'
        f"<span>{escape(page.title)}</span></a></li>"
        for page in book.parts["Lessons"]
    )
    return f'<h2 id="the-lessons">The lessons</h2><ol class="lessons">{items}</ol>'


def unmentioned_children(page: Page) -> str:
    """Such as the exercises that an instructor adds to a lesson."""
    items = "".join(f"<li>{link_to(child)}</li>" for child in page.children if f'"{child.url}"' not in page.body)
    return f'<h2 id="to-practise">To practise</h2><ul>{items}</ul>' if items else ""


def finish_body(book: Book, page: Page) -> None:
    if not TITLE.match(page.body):
        page.body = f"<h1>{escape(page.title)}</h1>\n{page.body}"
    page.body += lesson_list(book) if page is book.front else unmentioned_children(page)


def framed(template: Template, book: Book, page: Page) -> str:
    is_front = page is book.front
    return template.substitute(
        title=escape(page.title if is_front else f"{page.title} · memlings"),
        look=page.look,
        kicker="" if is_front else escape(page.kicker),
        body=page.body,
        neighbours=neighbours(book, page),
        outline="" if page.look in ("front", "wide") else outline(page),
        contents=contents(book, page),
    )


def search_index(book: Book) -> str:
    """A script, because a page that was opened from a disk may not fetch. Hints and solutions are not found."""
    entries = []
    for page in (page for page in book.pages if page.is_searched):
        body = re.sub(r"<details>.*?</details>", "", page.body.partition('<h2 id="the-lessons">')[0], flags=re.S)
        opening, *rest = SECTION.split(TITLE.sub("", body))
        place = page.kicker if page.number else page.kicker and f"{page.kicker} · {page.name}"
        entries.append([page.url, page.title, page.kicker, plain_text(opening)])
        for anchor, title, text in zip(rest[1::4], rest[2::4], rest[3::4]):
            if plain_text(text):
                entries.append([f"{page.url}#{anchor}", plain_text(title), place, plain_text(text)])
    return f"window.searchIndex = {json.dumps(entries, separators=(',', ':'))};\n"

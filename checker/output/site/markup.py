"""Pieces of HTML that the pages and the references share."""

import html
import re


def escape(text: str | None) -> str:
    return html.escape(text or "", quote=False)


def plain_text(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(?:p|li|t[dh])>", " ", markup))).split())


def inline_code(text: str) -> str:
    return ('<code class="short">' if len(text) <= 24 else "<code>") + escape(text) + "</code>"


def table(rows: list[list[str]], sides: list[str]) -> str:
    """The first row is the header. A phone has no room for wordy columns, so each cell carries its column's name."""
    texts = [[plain_text(cell) for cell in row] for row in rows]
    longest_words = [max(map(len, " ".join(column).split()), default=0) for column in zip(*texts)]
    longest_row = max(len("".join(row)) for row in texts)
    room = 150 if len(longest_words) < 3 else 70
    is_wordy = longest_row > room or (longest_row > 50 and sum(longest_words) > 36)
    columns = [
        (f' class="{side}"' if side in ("right", "center") else "") + f' data-column="{html.escape(name)}"'
        for side, name in zip(sides, texts[0])
    ]

    def line(tag: str, row: list[str]) -> str:
        cells = "".join(f"<{tag}{column}><p>{cell}</p></{tag}>" for column, cell in zip(columns, row))
        return f"<tr>{cells}</tr>\n"

    # A browser repeats a `thead` on each printed page.
    body = f"<thead>{line('th', rows[0])}</thead><tbody>{''.join(line('td', row) for row in rows[1:])}</tbody>"
    return f'<div class="table{" wordy" if is_wordy else ""}"><table>{body}</table></div>\n'


class Headings:
    """Those of one page, with the anchors that GitHub gives them."""

    def __init__(self) -> None:
        self.anchors: set[str] = set()

    def anchor_for(self, title: str) -> str:
        stem = re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
        anchor, count = stem, 0
        while anchor in self.anchors:
            count += 1
            anchor = f"{stem}-{count}"
        self.anchors.add(anchor)
        return anchor

    def add(self, level: int, content: str) -> str:
        return f'<h{level} id="{self.anchor_for(plain_text(content))}">{content}</h{level}>\n'

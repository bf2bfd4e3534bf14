"""Turns Doxygen's XML into HTML. Its own HTML changes from version to version; its XML does not."""

import html
import re
from xml.etree.ElementTree import Element

from markdown_input import unmask

TAGS = {
    "blockquote": "blockquote",
    "bold": "b",
    "computeroutput": "code",
    "emphasis": "em",
    "itemizedlist": "ul",
    "listitem": "li",
    "orderedlist": "ol",
}
SIGNS = {"hruler": "<hr>", "linebreak": "<br>", "sp": " ", "ndash": "–", "mdash": "—"}
BLOCKS = {"blockquote", "heading", "hruler", "itemizedlist", "orderedlist", "programlisting", "table", "verbatim"}
INKS = {
    "comment": "comment",
    "charliteral": "string",
    "stringliteral": "string",
    "keyword": "keyword",
    "keywordflow": "keyword",
    "keywordtype": "keyword",
    "preprocessor": "directive",
}
CUDA_WORDS = re.compile(
    r"(?P<cuda>\b__\w+|\b(?:threadIdx|blockIdx|blockDim|gridDim|warpSize)\b|&lt;&lt;&lt;|&gt;&gt;&gt;)"
    r"|(?P<call>\b(?:cuda[A-Z]\w*|CUDA_CHECK|atomic[A-Z]\w*))"
)
VERDICT_WORDS = re.compile(
    r"(?P<error>\berror\[[a-z-]+\]:.*)|(?P<warning>\bwarning\[[a-z-]+\]:.*)|(?P<note>(?<=: )note(?=:)|^ *help(?=:))"
    r"|(?P<comment>^ +\d+ \||^\S+:\d+:(?= )|(?<!\S)# .*)",
    re.M,
)


def escape(text: str | None) -> str:
    return html.escape(text or "", quote=False)


def plain_text(markup: str) -> str:
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", re.sub(r"</(?:p|li|t[dh])>", " ", markup))).split())


def inked(words: re.Pattern[str], markup: str) -> str:
    return words.sub(lambda match: f'<span class="{match.lastgroup}">{match[0]}</span>', markup)


def code_text(element: Element) -> str:
    inner = "".join((" " if child.tag == "sp" else code_text(child)) + (child.tail or "") for child in element)
    return (element.text or "") + inner


def hanging(line: str) -> str:
    """Tells the styles how deep a line is indented, so that its rest stays to the right of that when it wraps."""
    text = re.sub(r"<[^>]*>", "", line)
    return f'<span class="line" style="--depth:{len(text) - len(text.lstrip())}ch">{line}</span>' if text else line


def listing(element: Element) -> str:
    """Doxygen colours C++, and CUDA's words are added to that."""
    lines = []
    for line in element.iter("codeline"):
        lines.append("")
        for piece in line.iter("highlight"):
            text, ink = escape(code_text(piece)), INKS.get(piece.get("class", ""))
            ink = "comment todo" if ink == "comment" and "TODO" in text else ink
            lines[-1] += f'<span class="{ink}">{text}</span>' if ink and text else inked(CUDA_WORDS, text)
    code = "\n".join(map(hanging, "\n".join(lines).rstrip().split("\n")))
    return f'<pre class="listing" tabindex="0"><code>{code}</code></pre>\n'


def verbatim(element: Element) -> str:
    text = escape(element.text).strip("\n").rstrip()
    kind = ' class="verdict"' if re.search(r"(?:error|warning)\[[a-z-]+\]:", text) else ""
    return f'<pre{kind} tabindex="0"><code>{inked(VERDICT_WORDS, text)}</code></pre>\n'


def wrapped(text: str) -> str:
    """A paragraph, unless it is a picture or the edge of a fold."""
    text = text.strip()
    if picture := re.fullmatch(r'<img class="\w+" src="([^"]*)" alt="([^"]*)">', text):
        frame = f'<a class="frame" href="{picture[1]}">{text}</a>'
        return f'<figure>{frame}<figcaption aria-hidden="true">{picture[2]}</figcaption></figure>\n'
    return text if not text or re.match(r"</?(?:details|summary)>", text) else f"<p>{text}</p>\n"


class Renderer:
    """Renders one page, whose headings get the anchors that GitHub gives them."""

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

    def heading(self, level: int, content: str) -> str:
        return f'<h{level} id="{self.anchor_for(plain_text(content))}">{content}</h{level}>\n'

    def content(self, element: Element | None) -> str:
        if element is None:
            return ""
        inner = "".join(self.render(child) + unmask(escape(child.tail)) for child in element)
        return unmask(escape(element.text)) + inner

    def paragraph(self, element: Element) -> str:
        """Doxygen keeps lists, tables and listings inside paragraphs, which HTML does not allow."""
        done, running = "", unmask(escape(element.text))
        for child in element:
            if child.tag in BLOCKS:
                done, running = done + wrapped(running) + self.render(child), ""
            else:
                running += self.render(child)
            running += unmask(escape(child.tail))
        return done + wrapped(running)

    def cell(self, element: Element, column: str) -> str:
        tag = "th" if element.get("thead") == "yes" else "td"
        side = f' class="{element.get("align")}"' if element.get("align") in ("right", "center") else ""
        return f'<{tag}{side} data-column="{html.escape(column)}">{self.content(element).strip()}</{tag}>'

    def table(self, element: Element) -> str:
        """On a phone a wordy table has no room for columns, so each cell carries its column's name."""
        rows = element.findall("row")
        texts = [[plain_text(unmask(escape("".join(cell.itertext())))) for cell in row] for row in rows]
        longest_words = [max(map(len, " ".join(column).split()), default=0) for column in zip(*texts)]
        longest_row = max((len("".join(row)) for row in texts), default=0)
        room = 150 if len(longest_words) < 3 else 70
        is_wordy = longest_row > room or (longest_row > 50 and sum(longest_words) > 36)
        lines = [f"<tr>{''.join(map(self.cell, row, texts[0]))}</tr>\n" for row in rows]
        # A browser repeats a `thead` on each printed page.
        body = f"<thead>{''.join(lines[:1])}</thead><tbody>{''.join(lines[1:])}</tbody>"
        return f'<div class="table{" wordy" if is_wordy else ""}"><table>{body}</table></div>\n'

    def render(self, element: Element) -> str:
        if element.tag in TAGS:
            return f"<{TAGS[element.tag]}>{self.content(element)}</{TAGS[element.tag]}>"
        if element.tag == "heading":
            return self.heading(int(element.get("level", "2")), self.content(element).strip())
        special = {"table": self.table, "para": self.paragraph, "programlisting": listing, "verbatim": verbatim}
        if element.tag in special:
            return special[element.tag](element)
        return SIGNS.get(element.tag) or self.content(element)

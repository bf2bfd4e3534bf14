"""Turns a page's Markdown tree into HTML. Nothing that an author wrote is passed on unescaped."""

import html
import re
from xml.etree.ElementTree import Element

from book import Page, words_of
from links import Links, is_remote
from listings import Listings
from markup import Headings, escape, inline_code, table

TAGS = {"block_quote": "blockquote", "emph": "em", "item": "li", "strikethrough": "del", "strong": "b"}
SIGNS = {"linebreak": "<br>", "softbreak": " ", "thematic_break": "<hr>\n"}
# All the HTML that a page may use. The rest shows as text.
ALLOWED_HTML = re.compile(
    r"(?P<unseen><!--.*?(?:-->|\Z)|</?(?:picture|source)\b[^>]*>)"
    r"|(?P<image><img\s[^>]*>)"
    r"|(?P<tag></?(?:br|details|summary|kbd|sub|sup) ?/?>)"
    r"|(?P<text>[^<]+|<)",
    re.S,
)


def paragraph(markup: str) -> str:
    """Unless it is a picture, or the edge of a part that opens on a click."""
    markup = markup.strip()
    if picture := re.fullmatch(r'<img class="\w+" src="([^"]*)" alt="([^"]*)">', markup):
        frame = f'<a class="frame" href="{picture[1]}">{markup}</a>'
        return f'<figure>{frame}<figcaption aria-hidden="true">{picture[2]}</figcaption></figure>\n'
    return markup if not markup or re.match(r"</?(?:details|summary)>", markup) else f"<p>{markup}</p>\n"


class PageHtml:
    def __init__(self, page: Page, links: Links, listings: Listings) -> None:
        self.page, self.links, self.listings = page, links, listings
        self.headings = Headings()
        self.is_in_link = False

    def content(self, node: Element) -> str:
        return "".join(map(self.render, node))

    def render(self, node: Element) -> str:
        text = node.text or ""
        match node.tag:
            case "text":
                return escape(text)
            case "code":
                return self.code(text)
            case "paragraph":
                return paragraph(self.content(node))
            case "heading":
                return self.headings.add(int(node.attrib["level"]), self.content(node))
            case "code_block":
                return self.listings.add(text, node.get("info", "").partition(" ")[0])
            case "list":
                return self.items(node)
            case "table":
                return table([[*map(self.content, row)] for row in node], [cell.get("align", "") for cell in node[0]])
            case "link":
                return self.link(self.link_content(node), node.attrib["destination"])
            case "image":
                return self.image(words_of(node), node.attrib["destination"])
            case "html_inline":
                return ALLOWED_HTML.sub(self.raw_html, text)
            case "html_block":
                return paragraph(ALLOWED_HTML.sub(self.raw_html, text))
            case tag if tag in TAGS:
                return f"<{TAGS[tag]}>{self.content(node)}</{TAGS[tag]}>"
        return SIGNS.get(node.tag) or self.content(node)

    def items(self, node: Element) -> str:
        if node.get("type") != "ordered":
            return f"<ul>{self.content(node)}</ul>\n"
        start = int(node.get("start", "1"))
        return ("<ol>" if start == 1 else f'<ol start="{start}">') + f"{self.content(node)}</ol>\n"

    def raw_html(self, piece: re.Match[str]) -> str:
        if piece["image"]:
            values = {name: html.unescape(value) for name, value in re.findall(r'(\w+)="([^"]*)"', piece["image"])}
            return self.image(values.get("alt", ""), values.get("src", ""))
        return piece["tag"] or escape(html.unescape(piece["text"] or ""))

    def code(self, text: str) -> str:
        """A lesson's mention of one of its exercises leads there."""
        for child in [] if self.is_in_link else self.page.children:
            if text in (child.source.stem, child.source.name):
                return f'<a href="{child.url}">{inline_code(text)}</a>'
        return inline_code(text)

    def link_content(self, node: Element) -> str:
        was_in_link, self.is_in_link = self.is_in_link, True
        content = self.content(node)
        self.is_in_link = was_in_link
        return content

    def link(self, content: str, target: str) -> str:
        url = self.links.resolve(self.page, target) if target and not self.is_in_link else None
        return f'<a href="{html.escape(url)}">{content}</a>' if url else content

    def image(self, description: str, target: str) -> str:
        """An image from the network becomes a link to it."""
        if is_remote(target):
            return self.link(escape(description or target), target)
        url = self.links.resolve(self.page, target) if target else None
        if url is None or url not in self.links.images.values():
            return escape(description)
        kind = "drawing" if self.links.is_drawing_on_white(url) else "picture"
        return f'<img class="{kind}" src="{url}" alt="{html.escape(description)}">'

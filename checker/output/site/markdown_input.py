"""Hands GitHub's Markdown to Doxygen.

Doxygen finds commands, tags and references in plain text (`@`, `\\n`, `<<<`, `#include`, `--flag`), and each version
finds others. So within a line, punctuation travels as private-use characters, which `unmask` turns into HTML later.
Doxygen is left with what it reads alike everywhere: paragraphs, headings, lists, tables, quotations and listings.
"""

import html
import re
import string
from pathlib import Path

from book import Page
from links import Links, is_remote

FIRST_MASK = 0xF0000
MASKS = {ord(character): FIRST_MASK + ord(character) for character in string.punctuation + " "}
UNMASKS = {masked: plain for plain, masked in MASKS.items()}
UNFIT_FOR_XML = re.compile("[\x00-\x08\x0b-\x1f\ufffe\uffff\U000f0000-\U000f007f]")

CPP_LANGUAGES = {"c", "c++", "cpp", "cu", "cuda", "cuh", "h", "hpp"}
FENCE = re.compile(r"( *)(`{3,}|~{3,}) *([^`\s]*)[^`]*")
LIST_ITEM = re.compile(r" *(?:[-*+]|\d{1,9}\.) +")
LINE_START = re.compile(rf"(?: *> ?)*(?:{LIST_ITEM.pattern})?")
TABLE_RULE = re.compile(r" *\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *")
DEFINITION = re.compile(r"^ {0,3}\[([^\]\n]+)\]: +<?([^\s>]+).*$", re.M)
DESTINATION = r"""\(\s*(?:<(?P<angled>[^>\n]*)>|(?P<bare>(?:[^()\s]|\([^()\s]*\))*))(?:\s+"[^"]*")?\s*\)"""
INLINE = re.compile(
    r"\\(?P<escaped>[!-/:-@\[-`{-~])"
    r"|(?<!`)(?P<ticks>`+)(?!`)(?P<code>.{1,2000}?)(?<!`)(?P=ticks)(?!`)"
    r"|(?P<comment><!--.*?-->|</?(?:picture|source)\b[^>]*>)"
    rf"|(?P<bang>!?)\[(?P<text>(?:\\.|[^\[\]\\]|\[[^\[\]]*\]){{0,1000}})\](?:{DESTINATION}|\[(?P<label>[^\[\]]*)\])"
    r"|<(?P<address>https?://[^\s>]+)>|(?P<plain_address>\bhttps?://[^\s<>|]*[\w/])"
    r"|(?P<image><img\s[^>]*>)"
    r"|(?P<markup></?(?:br|details|summary|kbd|sub|sup) ?/?>|&#?\w+;)"
    r"|(?P<stars>\*{1,3}|(?<!\w)_{1,3})(?P<stressed>[^\s*_](?:`[^`]*`|[^`]){0,500}?)(?<!\s)(?P=stars)(?![*\w])"
    r"|(?P<other>[!-/:-@\[-`{-~])",
    re.S,
)


def mask(markup: str) -> str:
    return markup.translate(MASKS)


def unmask(text: str) -> str:
    return text.translate(UNMASKS)


def literal(text: str) -> str:
    return mask(html.escape(text))


class DoxygenInput:
    """One page. Its listings go to files of their own in `folder`, where nothing in them can end them."""

    def __init__(self, page: Page, links: Links, folder: Path, page_id: str) -> None:
        self.page, self.links, self.folder, self.page_id = page, links, folder, page_id
        self.listing_count = 0
        self.markdown = UNFIT_FOR_XML.sub("\ufffd", page.markdown).expandtabs(4)
        self.definitions = {label.lower(): target for label, target in DEFINITION.findall(self.markdown)}

    def write(self) -> None:
        text = f"# {self.page_id} {{#{self.page_id}}}\n\n" + "\n".join(self.blocks(self.markdown.split("\n")))
        (self.folder / f"{self.page_id}.md").write_text(text + "\n", encoding="utf-8")

    def blocks(self, lines: list[str]) -> list[str]:
        blocks: list[str] = []
        prose: list[str] = []
        in_list = False
        lines = [*reversed(lines)]
        while lines:
            line = lines.pop()
            block = None
            if fence := FENCE.fullmatch(line):
                code = []
                while lines and not re.fullmatch(rf" *{fence[2]}{fence[2][0]}* *", line := lines.pop()):
                    code.append(line.removeprefix(fence[1]))
                block = (fence[1] if in_list else "") + self.listing(code, fence[3])
            elif line.startswith("    ") and line.strip() and not prose and not in_list:
                code = [line[4:]]
                while lines and not lines[-1][:4].strip():
                    code.append(lines.pop()[4:])
                block = self.listing(code, "") + "\n"
            elif line.startswith("<!--") and not prose:
                while lines and "-->" not in line:
                    line = lines.pop()
                block = self.prose([line.partition("-->")[2]])
            elif heading := re.fullmatch(r" {0,3}(#{1,6}) +(.*?)(?: +#+)? *", line):
                block, in_list = self.heading(len(heading[1]), heading[2]), False
            elif re.fullmatch(r"(?:-{3,}|={3,}|\*{3,}) *", line):
                is_underline = len(prose) == 1 and not in_list and line[0] != "*"
                block = self.heading(2, prose.pop()) if is_underline else "\n<hr>\n"
            elif not line.strip() or DEFINITION.match(line):
                block = ""
            elif prose and not in_list and re.match(r" *(?!1\.)\d+\. ", line):
                prose[-1] += " " + line.strip()  # A sentence that ends in a number; only "1." starts a list here.
            else:
                in_list = bool(LIST_ITEM.match(line)) or (in_list and (bool(prose) or line.startswith(" ")))
                prose.append(line)
            if block is not None:
                blocks += [self.prose(prose), block] if prose else [block]
                prose = []
        return [*blocks, self.prose(prose)]

    def heading(self, level: int, text: str) -> str:
        return f"\n<h{level}>{self.inline(text)}</h{level}>\n"

    def listing(self, code: list[str], language: str) -> str:
        self.listing_count += 1
        is_cpp = language.lower() in CPP_LANGUAGES
        name = f"{self.page_id}_{self.listing_count}.{'cpp' if is_cpp else 'txt'}"
        (self.folder / name).write_text("\n".join(code).rstrip() + "\n", encoding="utf-8")
        return f"\\{'include' if is_cpp else 'verbinclude'} {name}"

    def prose(self, lines: list[str]) -> str:
        """A span may run over several lines, but not into the next item, row or cell."""
        is_table = any("|" in line and TABLE_RULE.fullmatch(line) for line in lines)
        if is_table:
            return "\n".join(line if TABLE_RULE.fullmatch(line) else self.row(line) for line in lines)
        items: list[list[str]] = []
        for line in lines:
            start = LINE_START.match(line)
            marker = start[0] if start else ""
            if not items or marker.strip():
                items.append([marker or line[: len(line) - len(line.lstrip())], line[len(marker) :].strip()])
            else:
                items[-1][1] += " " + line.strip()
        return "\n".join(marker + self.inline(text) for marker, text in items)

    def row(self, line: str) -> str:
        cells = (cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line))
        return "|".join(map(self.inline, cells))

    def inline(self, text: str, in_link: bool = False) -> str:
        return INLINE.sub(lambda match: self.span(match, in_link), text)

    def span(self, match: re.Match[str], in_link: bool) -> str:
        if match["code"]:
            return self.code(match["code"], in_link)
        if match["text"] is not None:
            return self.link_or_image(match)
        if address := match["address"] or match["plain_address"]:
            return literal(address) if in_link else self.link(literal(address), address)
        if match["image"]:
            values = {name: html.unescape(value) for name, value in re.findall(r'(\w+)="([^"]*)"', match["image"])}
            return self.image(values.get("alt", ""), values.get("src", ""))
        if match["stars"]:
            opening, closing = [("<em>", "</em>"), ("<b>", "</b>"), ("<b><em>", "</em></b>")][len(match["stars"]) - 1]
            return mask(opening) + self.inline(match["stressed"], in_link) + mask(closing)
        return mask(match["markup"] or "") + literal(match["escaped"] or match["other"] or "")

    def code(self, text: str, in_link: bool) -> str:
        """A lesson's mention of one of its exercises leads there."""
        code = mask('<code class="short">' if len(text) <= 24 else "<code>") + literal(text.strip()) + mask("</code>")
        for child in [] if in_link else self.page.children:
            if text in (child.source.stem, child.source.name):
                return mask(f'<a href="{child.url}">') + code + mask("</a>")
        return code

    def link_or_image(self, match: re.Match[str]) -> str:
        target = match["angled"] or match["bare"] or ""
        if match["label"] is not None:
            target = self.definitions.get((match["label"] or match["text"]).lower(), "")
        if not target:
            return literal(match["bang"] + "[") + self.inline(match[0][len(match["bang"]) + 1 :])
        if match["bang"]:
            return self.image(match["text"], target)
        return self.link(self.inline(match["text"], in_link=True), target)

    def link(self, content: str, target: str) -> str:
        url = self.links.resolve(self.page, target)
        return mask(f'<a href="{html.escape(url)}">') + content + mask("</a>") if url else content

    def image(self, description: str, target: str) -> str:
        """An image from the network becomes a link to it."""
        url = None if is_remote(target) else self.links.resolve(self.page, target)
        if url is None or url not in self.links.images.values():
            return self.link(literal(description or target), target) if is_remote(target) else literal(description)
        kind = "drawing" if self.links.is_drawing_on_white(url) else "picture"
        return mask(f'<img class="{kind}" src="{url}" alt="{html.escape(description.replace("`", ""))}">')

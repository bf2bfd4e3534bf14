"""What the headers declare, from Doxygen's XML. Its own HTML changes from version to version; its XML does not."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree.ElementTree import Element, parse

from listings import code_text, listing, verbatim
from markup import escape

TYPES = ("class", "struct", "union")
TAGS = {
    "bold": "b",
    "computeroutput": "code",
    "emphasis": "em",
    "itemizedlist": "ul",
    "listitem": "li",
    "orderedlist": "ol",
}
SIGNS = {"linebreak": "<br>", "sp": " ", "ndash": "--", "mdash": "---", "lsquo": "`", "rsquo": "'"}
BLOCKS = {"itemizedlist", "orderedlist", "programlisting", "verbatim"}


@dataclass
class Declaration:
    name: str  # With its namespaces.
    code: str
    meaning: str  # Its comment, as HTML.
    line: int
    is_type: bool = False
    members: list["Declaration"] = field(default_factory=list)


@dataclass
class Header:
    meaning: str = ""
    declarations: list[Declaration] = field(default_factory=list)


def comment_html(element: Element) -> str:
    if element.tag == "programlisting":
        return listing(element)
    if element.tag == "verbatim":
        return verbatim(code_text(element))
    if element.tag == "para":
        # Doxygen keeps lists and listings inside paragraphs, which HTML does not allow.
        inner = "".join(
            (f"</p>{comment_html(child)}<p>" if child.tag in BLOCKS else comment_html(child)) + escape(child.tail)
            for child in element
        )
        return re.sub(r"<p>\s*</p>", "", f"<p>{escape(element.text)}{inner}</p>")
    inner = escape(element.text) + "".join(comment_html(child) + escape(child.tail) for child in element)
    tag = TAGS.get(element.tag)
    return f"<{tag}>{inner}</{tag}>" if tag else SIGNS.get(element.tag, inner)


def meaning_of(element: Element) -> str:
    parts = (part for part in element if part.tag in ("briefdescription", "detaileddescription"))
    return "".join(map(comment_html, parts)).strip()


def text_at(element: Element, path: str) -> str:
    found = element.find(path)
    text = "" if found is None else " ".join("".join(found.itertext()).split())
    return text if path in ("initializer", "defval") else re.sub(r" (?=[*&>])|(?<=<) ", "", text)


def parameters(element: Element, path: str) -> str:
    def one(parameter: Element) -> str:
        name, default = text_at(parameter, "declname") or text_at(parameter, "defname"), text_at(parameter, "defval")
        declared = f"{text_at(parameter, 'type')} {name}{text_at(parameter, 'array')}".strip()
        return f"{declared} = {default}" if default else declared or "..."

    return ", ".join(map(one, element.findall(path)))


def template_line(element: Element) -> str:
    listed = parameters(element, "templateparamlist/param")
    return f"template <{listed}>\n" if listed else ""


def short_initializer(member: Element) -> str:
    """A table's rows would bury the declarations around it."""
    text = text_at(member, "initializer")
    text = text if len(text) <= 60 else "= …" if text.startswith("=") else "{…}"
    return " " + text if text.startswith("=") else text


def code_of(member: Element) -> str:
    name, kind, rest = text_at(member, "name"), member.get("kind"), member.findtext("argsstring", "")
    if kind == "define":
        return f"#define {name}" + ("" if member.find("param") is None else f"({parameters(member, 'param')})")
    if kind == "enum":
        return f"enum class {name}" if member.get("strong") == "yes" else f"enum {name}"
    if kind == "typedef":
        return f"{template_line(member)}using {name} = {text_at(member, 'type')}{rest};"
    words = [word for word in ("static", "explicit", "constexpr") if member.get(word) == "yes"]
    words += ["virtual"] if member.get("virt", "non-virtual") != "non-virtual" and "override" not in rest else []
    declared = " ".join(filter(None, [*words, text_at(member, "type").removeprefix("constexpr").strip(), name]))
    declared = declared.replace(f"(*) {name}", f"(* {name})")  # As newer versions give a pointer to a function.
    if kind != "function" and not (kind == "friend" and rest):
        return f"{declared}{rest}{short_initializer(member)};"
    qualifiers = re.sub(r"\s*=\s*", " = ", rest.rpartition(")")[2])
    return f"{template_line(member)}{declared}({parameters(member, 'param')}){qualifiers};"


def place_of(element: Element) -> tuple[str, int]:
    place = element.find("location")
    return ("", 0) if place is None else (place.get("file", ""), int(place.get("line", "0")))


def member_declaration(member: Element, scope: str) -> Declaration:
    values = [
        Declaration("", f"{text_at(value, 'name')}{short_initializer(value)},", meaning_of(value), 0)
        for value in member.iterfind("enumvalue")
    ]
    name, is_type = scope + text_at(member, "name"), member.get("kind") in ("enum", "typedef")
    return Declaration(name, code_of(member), meaning_of(member), place_of(member)[1], is_type, values)


def members_of(compound: Element) -> list[Element]:
    return [member for member in compound.iter("memberdef") if member.get("prot") != "private"]


def type_declaration(compound: Element) -> Declaration:
    name = text_at(compound, "compoundname")
    code = f"{template_line(compound)}{compound.get('kind')} {name.rpartition('::')[2]}"
    if bases := [f"{base.get('prot')} {base.text}" for base in compound.iterfind("basecompoundref")]:
        code += " : " + ", ".join(bases).replace("memlings::", "")
    members = [member_declaration(member, f"{name}::") for member in members_of(compound)]
    members.sort(key=lambda one: one.line)
    return Declaration(name, code, meaning_of(compound), place_of(compound)[1], True, members)


def read_headers(xml_folder: Path) -> dict[str, Header]:
    """By their paths, such as `common/check.cuh`, each with its declarations in order."""
    headers: dict[str, Header] = defaultdict(Header)
    listed = parse(xml_folder / "index.xml").findall("compound")
    # Older versions list a namespace's members in their file too, where the namespace is not named.
    seen: set[str] = set()
    for kinds in (TYPES, ("namespace",), ("file",)):
        for entry in (entry for entry in listed if entry.get("kind") in kinds):
            compound = parse(xml_folder / f"{entry.get('refid')}.xml").getroot()[0]
            if kinds is TYPES:
                if compound.get("prot") != "private":
                    headers[place_of(compound)[0]].declarations.append(type_declaration(compound))
                continue
            scope = "" if "file" in kinds else text_at(compound, "compoundname") + "::"
            if not scope:
                headers[place_of(compound)[0]].meaning = meaning_of(compound)
            for member in members_of(compound):
                if member.attrib["id"] not in seen:
                    seen.add(member.attrib["id"])
                    headers[place_of(member)[0]].declarations.append(member_declaration(member, scope))
    for header in headers.values():
        header.declarations.sort(key=lambda one: one.line)
    return dict(sorted(headers.items()))

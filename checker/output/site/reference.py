"""The page on the headers of common/, from their Doxygen comments."""

from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, parse

from doxygen_output import CUDA_WORDS, Renderer, escape, inked


def text_at(element: Element, path: str) -> str:
    found = element.find(path)
    text = "" if found is None else " ".join("".join(found.itertext()).split())
    return text.replace(" *", "* ").replace(" &", "& ").replace("< ", "<").replace(" >", ">").replace("  ", " ").strip()


def parameter(element: Element) -> str:
    declared = f"{text_at(element, 'type')} {text_at(element, 'declname') or text_at(element, 'defname')}".strip()
    default = text_at(element, "defval")
    return f"{declared} = {default}" if default else declared or "..."


def declaration(member: Element) -> str:
    name, kind = text_at(member, "name"), member.get("kind")
    if kind == "struct":
        return "struct " + text_at(member, "compoundname").rpartition("::")[2]
    parameters = ", ".join(map(parameter, member.findall("param")))
    if kind == "define":
        return f"#define {name}({parameters})"
    declared = f"{text_at(member, 'type').removeprefix('constexpr ')} {name}"
    declared = "constexpr " + declared if member.get("constexpr") == "yes" else declared
    if kind != "function":
        return f"{declared} {text_at(member, 'initializer')}".strip() + ";"
    template = ", ".join(map(parameter, member.findall("templateparamlist/param")))
    return (f"template <{template}>\n" if template else "") + f"{declared}({parameters});"


def description(renderer: Renderer, element: Element) -> str:
    return renderer.content(element.find("briefdescription")) + renderer.content(element.find("detaileddescription"))


def entry(renderer: Renderer, member: Element) -> str:
    code = inked(CUDA_WORDS, escape(declaration(member)))
    fields = "".join(entry(renderer, field) for field in member.iterfind("sectiondef/memberdef"))
    meaning = description(renderer, member) + fields
    return f'<pre class="declaration"><code>{code}</code></pre><div class="meaning">{meaning}</div>'


def members_in(file: Element, compounds: list[Element]) -> Iterator[Element]:
    """Newer versions list a namespace's members only there, and older ones in the file too."""
    by_line: dict[int, Element] = {}
    for compound in compounds:
        for member in [compound] if compound.get("kind") == "struct" else compound.iter("memberdef"):
            place = member.find("location")
            if place is not None and Path(place.get("file", "")).name == text_at(file, "compoundname"):
                by_line[int(place.get("line", "0"))] = member
    return (by_line[line] for line in sorted(by_line))


def reference_body(xml_folder: Path) -> str:
    listed = parse(xml_folder / "index.xml").iterfind("compound")
    wanted = [one.get("refid") for one in listed if one.get("kind") in ("file", "namespace", "struct")]
    compounds = [parse(xml_folder / f"{name}.xml").getroot()[0] for name in wanted]
    namespaces = [one for one in compounds if one.get("kind") == "namespace"]
    scopes = {member: text_at(one, "compoundname") + "::" for one in namespaces for member in one.iter("memberdef")}
    renderer = Renderer()
    body = ""
    for file in sorted((one for one in compounds if one.get("kind") == "file"), key=lambda one: one.get("id", "")):
        members = [member for member in members_in(file, compounds) if description(renderer, member).strip()]
        if not members:
            continue
        body += renderer.heading(2, escape(text_at(file, "compoundname"))) + description(renderer, file)
        last_name = ""
        for member in members:
            name = text_at(member, "compoundname") or scopes.get(member, "") + text_at(member, "name")
            body += "" if name == last_name else renderer.heading(3, f"<code>{escape(name)}</code>")
            body += entry(renderer, member)
            last_name = name
    return body

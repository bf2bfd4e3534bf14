"""The checker keeps the shape that docs/architecture.md describes. This reads the sources and builds nothing."""

import re
import unittest
from collections import defaultdict
from pathlib import Path

CHECKER = Path(__file__).resolve().parents[1]
ARCHITECTURE = (CHECKER.parent / "docs/architecture.md").read_text(encoding="utf-8")
FOLDERS = sorted(path.parent.name for path in CHECKER.glob("*/meson.build"))
# These hold no library. Tests may use any folder.
OUTSIDE = {"setup", "tests"}
# Programs of their own, which share no types with the checker.
APART = {"test_data", "templates", "benchmarks"}

LITERAL_OR_COMMENT = re.compile(r"""R"(\w*)\(.*?\)\1"|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'|//[^\n]*|/\*.*?\*/""", re.S)
OPENER_OR_BRACE = re.compile(
    r"\bnamespace\s*(?P<namespace>[\w:]*)\s*\{"
    r"|\b(?:struct|class|union|enum)\s+(?P<type>\w+)(?:\s+final)?\s*(?::[^:{;][^{;]*)?\{"
    r"|[{}]")


def sources():
    paths = (path.relative_to(CHECKER) for suffix in ("cpp", "hpp", "h") for path in CHECKER.rglob(f"*.{suffix}"))
    return {path: (CHECKER / path).read_text(encoding="utf-8") for path in paths if not APART & set(path.parts)}


def declared_uses(folder):
    listed = re.search(rf"^{folder}_uses = \[(.*?)\]", (CHECKER / folder / "meson.build").read_text(), re.S | re.M)[1]
    return set(re.findall(r"(\w+)_dep", listed))


def actual_uses(folder):
    texts = [text for path, text in sources().items() if path.parts[0] == folder]
    headers = {header for text in texts for header in re.findall(r'^\s*#\s*include "([^"]+)"', text, re.M)}
    return {Path(header).parts[0] for header in headers if "/" in header} - {folder}


def shared_types(text):
    """The full names of the types that a file defines in a named namespace."""
    scopes = []
    for match in OPENER_OR_BRACE.finditer(LITERAL_OR_COMMENT.sub(" ", text)):
        if match["type"] and all(scopes):
            yield "::".join([*scopes, match["type"]])
        if match[0] == "}":
            scopes.pop()
        else:
            scopes.append(match["namespace"])


class StructureTest(unittest.TestCase):
    def test_all_code_is_in_a_few_folders(self):
        self.assertEqual({path.parts[0] for path in sources()} - {*FOLDERS}, set())
        self.assertLessEqual(len(FOLDERS), 15)

    def test_a_folder_includes_from_just_those_that_it_declares(self):
        for folder in {*FOLDERS} - OUTSIDE:
            with self.subTest(folder=folder):
                self.assertEqual(actual_uses(folder), declared_uses(folder))

    def test_the_architecture_page_says_what_each_folder_uses(self):
        rows = dict(re.findall(r"^\| `(\w+)` \|.*\|([^|]*)\|$", ARCHITECTURE, re.M))
        self.assertEqual(sorted(rows), FOLDERS)
        for folder in {*FOLDERS} - OUTSIDE:
            with self.subTest(folder=folder):
                self.assertEqual(set(re.findall(r"`(\w+)`", rows[folder])), declared_uses(folder))

    def test_types_are_found_in_named_namespaces_alone(self):
        text = """namespace a::b { struct Ahead; enum class Kind : int { one };
                  namespace { struct Own {}; }
                  template <class T> class Outer final : public Base { struct Inner {}; char c = '{'; }; // struct No {
                  void f() { struct Local {}; } }"""
        self.assertEqual(list(shared_types(text)), ["a::b::Kind", "a::b::Outer"])

    def test_no_two_files_define_a_type_of_one_name(self):
        """The linker would keep the members of one of them for both, and say nothing."""
        files = defaultdict(set)
        for path, text in sources().items():
            for name in shared_types(text):
                files[name].add(str(path))
        self.assertIn("memlings::Verdict", files)
        self.assertEqual({name: paths for name, paths in files.items() if len(paths) > 1}, {})

    def test_a_rule_has_one_name_in_its_file_the_list_and_its_page(self):
        rules = {path.stem: text for path, text in sources().items() if ": public Rule " in text}
        listed = re.search(r"rule_names = \[(.*?)\]", (CHECKER / "sim/rules/meson.build").read_text(), re.S)[1]
        self.assertEqual(re.findall(r"'(\w+)'", listed), sorted(rules))
        for stem, text in rules.items():
            with self.subTest(rule=stem):
                name = stem.replace("_", "-")
                self.assertLessEqual(set(re.findall(r'(?:\brule = |add_threads\()"([a-z-]+)"', text)), {name})
                self.assertTrue((CHECKER.parent / f"docs/rules/{name}.md").exists(), "it has no page")


if __name__ == "__main__":
    unittest.main()

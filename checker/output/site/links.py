"""Where a link of the repository leads on the site."""

import re
from pathlib import Path
from urllib.parse import unquote

from book import Book, Page
from problems import WrongCall

IMAGE_SUFFIXES = {".svg", ".png", ".jpg", ".jpeg", ".gif", ".webp"}


def is_remote(target: str) -> bool:
    return re.match(r"(?i)https?://|mailto:", target) is not None


class Links:
    def __init__(self, book: Book) -> None:
        self.book = book
        self.images: dict[Path, str] = {}
        self.warnings: list[str] = []

    def resolve(self, page: Page, target: str) -> str | None:
        """The address on the site, or None for what the site leaves out. A linked file joins the book."""
        if is_remote(target) or target.startswith("#"):
            return target
        name, mark, anchor = target.partition("#")
        try:
            path = (page.source.parent / unquote(name.partition("?")[0])).resolve()
            if path not in self.book.page_of and path.is_dir():
                path /= "README.md"
            elif path not in self.book.page_of and not path.is_file():
                raise FileNotFoundError
        except (OSError, ValueError, RuntimeError):
            self.warnings.append(f"{page.source}: `{target}` leads to no file")
            return None
        if path in self.book.page_of:
            return self.book.page_of[path].url + mark + anchor
        if not path.is_file() or not self.book.may_publish(path.resolve()):
            return None
        if path.suffix.lower() in IMAGE_SUFFIXES:
            if path not in self.images:
                self.images[path] = self.book.unused_name(f"{path.parent.name}-{path.stem}", path.suffix.lower())
            return self.images[path]
        if path.suffix == ".md":
            return self.book.add_linked_file(path).url + mark + anchor
        try:
            return self.book.add_linked_file(path).url
        except WrongCall as problem:
            self.warnings.append(f"{page.source}: the link to `{target}` is left out: {problem}")
            return None

    def is_drawing_on_white(self, url: str) -> bool:
        """Whether the dark theme should invert it: true of an SVG that has no dark colours of its own."""
        path = next(path for path, name in self.images.items() if name == url)
        return path.suffix == ".svg" and b"prefers-color-scheme" not in path.read_bytes()

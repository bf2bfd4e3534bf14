"""The text of the files that become pages."""

from pathlib import Path
from typing import Any

from problems import WrongCall


class Texts:
    """The checker has decoded what lies in the lessons' and the solutions' folders. Any other file must be UTF-8."""

    def __init__(self, course: dict[str, Any]) -> None:
        self.page_bytes: int = course["page_bytes"]
        self.decoded: dict[str, str] = course["decoded"]
        self.undecodable: dict[str, str] = course["undecodable"]

    def check_size(self, path: Path, size_in_bytes: int) -> None:
        if size_in_bytes > self.page_bytes:
            raise WrongCall(f"{path} is too large for a page: the limit is {self.page_bytes / (1 << 20):g} MiB")

    def read(self, path: Path) -> str:
        name = str(path.resolve())
        if name in self.undecodable:
            raise WrongCall(self.undecodable[name])
        try:
            self.check_size(path, path.stat().st_size)
            text = self.decoded[name] if name in self.decoded else path.read_text(encoding="utf-8-sig")
        except OSError as error:
            raise WrongCall(f"cannot read {path}: {error.strerror}") from error
        except UnicodeDecodeError as error:
            raise WrongCall(f"{path} is not UTF-8 text; save it so, or move it into a lesson's folder") from error
        if "\0" in text:
            raise WrongCall(f"cannot read {path}: it is not plain text")
        return text

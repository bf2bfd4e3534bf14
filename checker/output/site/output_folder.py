"""Writes the site into the user's folder, and replaces or removes only what an earlier build wrote there."""

import json
import os
from pathlib import Path

from problems import WrongCall

RECORD = ".memlings-site.json"


def earlier_files(folder: Path) -> set[str]:
    if not (folder / RECORD).exists():
        return set()
    try:
        record = json.loads((folder / RECORD).read_text(encoding="utf-8"))
        if record["format"] == 1:
            return set(record["files"]) & set(os.listdir(folder))
    except (ValueError, KeyError, TypeError):
        pass
    raise WrongCall(f"{folder / RECORD} is damaged, or a newer memlings wrote it; name an empty folder")


def write_record(folder: Path, names: set[str]) -> None:
    draft = folder / f"{RECORD}.new"
    draft.write_text(json.dumps({"format": 1, "files": sorted(names)}), encoding="utf-8")
    draft.replace(folder / RECORD)


def write_site(folder: Path, files: dict[str, bytes]) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        earlier = earlier_files(folder)
        if foreign := sorted(name for name in files.keys() - earlier if os.path.lexists(folder / name)):
            raise WrongCall(f"the site would overwrite {folder / foreign[0]}, which is yours; name another folder")
        # Recorded first, so that the next build can take over from one that was interrupted.
        write_record(folder, earlier | files.keys())
        for name in earlier:
            (folder / name).unlink()
        for name, content in files.items():
            (folder / name).write_bytes(content)
        write_record(folder, set(files))
    except FileExistsError as error:
        raise WrongCall(f"`{folder}` is a file, not a folder") from error
    except OSError as error:
        raise WrongCall(f"cannot write the site to `{folder}`: {error.strerror}") from error

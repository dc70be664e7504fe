"""What an install chose, so that a repair can repeat it and a purge can undo it."""

from pathlib import Path
from typing import NamedTuple

from jev_hooks.state import files
from jev_hooks.text.json_values import as_list, as_text, encode


class Manifest(NamedTuple):
    extras: bool
    projects: frozenset[str]


def load(root: Path) -> Manifest:
    record = files.read_object(str(root / "install.json"))
    return Manifest(
        record.get("extras") is True, frozenset(filter(None, map(as_text, as_list(record.get("projects")))))
    )


def save(root: Path, manifest: Manifest) -> None:
    files.replace(
        str(root / "install.json"), encode({"v": 1, "extras": manifest.extras, "projects": sorted(manifest.projects)})
    )

"""The files of ours that are really in the state folder. It may be one that holds other things too."""

import glob
import os
from collections.abc import Iterator

from jev_hooks.settings.config import HOME, Config
from jev_hooks.state import session, stored
from jev_hooks.state.stored import StateFile


def is_a_strangers(config: Config, file: StateFile) -> bool:
    """Whether another program's file has this one's name."""
    if not (file.has_common_name and HOME.raw(config) and os.path.lexists(file.path(config))):
        return False
    return not isinstance(file.shape, dict) or not file.shape.keys() <= stored.read(config, file).keys()


def paths_of(config: Config, file: StateFile) -> Iterator[str]:
    """The file, with its older parts, its lock, and any draft that a killed writer left."""
    if is_a_strangers(config, file):
        return
    folder = file.folder(config)
    for pattern in (file.name, f"{file.stem}.[0-9].jsonl", f"{file.stem}.lock", f"{file.name}.{'[0-9a-f]' * 8}.tmp"):
        for name in sorted(glob.glob(pattern, root_dir=folder, include_hidden=True)):
            path = os.path.join(folder, name)
            if file is not stored.SESSIONS or session.is_ours(path):
                yield path


def everything(config: Config) -> list[str]:
    return [*(path for file in stored.TABLE for path in paths_of(config, file)), *sorted(stored.set_aside(config))]

"""Files that are written safely beside other hook processes, and on a disk that may be full."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from time import monotonic, sleep

from jev_hooks.errors import Refusal
from jev_hooks.text.json_values import Json, parse_object

LOCK_WAIT = 2.0
#: Set for a process that outlives its hook. It makes no folder, since one that is missing by then has been deleted.
DETACHED = "_JEV_DETACHED"


def open_private(path: str, flags: int) -> int:
    if DETACHED not in os.environ:
        os.makedirs(os.path.dirname(os.path.abspath(path)), mode=0o700, exist_ok=True)
    return os.open(path, flags | os.O_CREAT, 0o600)


@contextmanager
def writing(path: str) -> Iterator[None]:
    """An OSError in the block names `path`. That of a full disk would name no file."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, path) from error


def _try_lock(descriptor: int, path: str) -> bool:
    """Whether the lock was taken, on the file that is still at `path`: its last holder may have replaced it."""
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        return os.path.samestat(os.fstat(descriptor), os.stat(path))
    except (BlockingIOError, FileNotFoundError):
        return False


@contextmanager
def locked(path: str) -> Iterator[None]:
    """Hold an exclusive lock on `path`, which is made if need be. The system releases it if the process is killed."""
    give_up = monotonic() + LOCK_WAIT
    while True:
        descriptor = open_private(path, os.O_RDWR)
        try:
            if _try_lock(descriptor, path):
                yield
                return
        finally:
            os.close(descriptor)
        if monotonic() > give_up:
            raise TimeoutError(None, "Another process keeps it locked", path)
        sleep(0.002)


def read_object(path: str) -> Json:
    """The JSON object in a file; empty if there is none to read."""
    try:
        with open(path, "rb") as file:
            return parse_object(file.read())
    except (OSError, ValueError):  # The latter is for a path that no file can have.
        return {}


def leads_out(path: str, project: str) -> bool:
    """Whether a path in a project is really outside it, through a link that may have come with a clone."""
    return not f"{os.path.realpath(path)}/".startswith(os.path.join(os.path.realpath(project), ""))


def refuse_link_out(path: str, project: str) -> None:
    if leads_out(path, project):
        raise Refusal(
            f"{path} leads out of the project, through a link, to {os.path.realpath(path)}. "
            "Nothing was changed; remove the link and run again."
        )


def refuse_folder_linked_out(path: str, project: str) -> None:
    """Raise Refusal if a file that seems to be in the project is in a folder outside it. A path elsewhere is free."""
    folder = os.path.dirname(os.path.abspath(path))
    if folder.startswith(os.path.join(project, "")):
        refuse_link_out(folder, project)


def replace(path: str, content: bytes, mode: int = 0o600, sync: bool = True) -> None:
    """Write a whole file at once: others see the old content or the new, never a part. A link is replaced itself."""
    draft = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        with writing(path):
            with open(open_private(draft, os.O_WRONLY | os.O_EXCL), "wb") as file:
                file.write(content)
                file.flush()
                os.fchmod(file.fileno(), mode)
                if sync:
                    os.fsync(file.fileno())
            os.replace(draft, path)
    finally:
        with suppress(OSError):
            os.unlink(draft)

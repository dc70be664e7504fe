"""Read source code for the judge: only inside the project, and never a secret file."""

import os
import stat
from collections.abc import Callable, Sequence
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.privacy.secret_files import secret_kind
from jev_hooks.settings.config import Config, Count, SendingSwitch, declared_in
from jev_hooks.workspace.worktrees import is_within

READ_SOURCES = SendingSwitch(
    "JEV_READ_SOURCES", "on", "`off` reads no file for the judge, so findings are not rated.", "read_sources"
)
SNIPPET_BYTES = Count(
    "JEV_SNIPPET_BYTES", 65_536, "The most that is sent of one file.", 256, 4_000_000, "snippet_bytes"
)
SETTINGS = declared_in(globals())
LARGEST_FILE = 4_000_000


class Missing(Refusal):
    """The file, or the line, does not exist."""


class Snippet(NamedTuple):
    path: str
    first: int
    last: int
    #: Numbered lines, or for a binary file a description.
    text: str
    cut: bool = False


class SourceFile(NamedTuple):
    path: str
    #: Redacted. None for a binary file.
    lines: list[str] | None
    size: int
    #: The numbers of the lines that are known, if only a diff's hunks are.
    known: frozenset[int] | None = None

    def has(self, line: int) -> bool:
        return self.known is None or line in self.known

    def snippet(self, first: int, last: int, cap: int) -> Snippet:
        """The lines from `first` to `last`, or as many as fit in `cap` bytes."""
        if self.lines is None:
            return Snippet(self.path, 0, 0, f"[A binary file of {self.size} bytes. Its content is not sent.]")
        if first > max(1, len(self.lines)):
            raise Missing(f"{self.path} has {len(self.lines)} lines, so there is no line {first}")
        last = min(last, len(self.lines))
        whole = "\n".join(f"{n}: {self.lines[n - 1]}" for n in range(first, last + 1) if self.has(n)).encode()
        if len(whole) <= cap:
            return Snippet(self.path, first, last, whole.decode())
        kept = (whole[:cap].rpartition(b"\n")[0] or whole[:cap]).decode("utf-8", "ignore")
        end = [n for n in range(first, last + 1) if self.has(n)][kept.count("\n")]
        return Snippet(self.path, first, end, f"{kept}\n[Cut at {cap} bytes, in or after line {end} of {last}.]", True)


class Workspace:
    """The files on disk."""

    #: What a message calls this version of the code.
    title = "the working tree"

    def __init__(self, roots: Sequence[str], config: Config, redact: Callable[[str], str]) -> None:
        self.roots = list(dict.fromkeys(os.path.realpath(root) for root in roots))
        self.config, self.redact = config, redact
        self._files: dict[str, SourceFile] = {}
        self.readable = READ_SOURCES.is_on(config)
        self.cap = SNIPPET_BYTES.of(config)

    def open(self, path: str) -> SourceFile:
        """A file's redacted lines. Raises Refusal, with the reason, for a file that may not or cannot be read."""
        if path not in self._files:
            raw = self.unredacted(path)
            lines = None if b"\0" in raw else split_lines(self.redact(decoded(raw)))
            self._files[path] = SourceFile(path, lines, len(raw))
        return self._files[path]

    def unredacted(self, path: str) -> bytes:
        """A file under the same rules, for searching on this machine. What is shown or sent comes from `open`."""
        if not self.readable:
            raise Refusal(f"{path} was not read, because JEV_READ_SOURCES is off")
        try:
            return self._content(path)
        except OSError as error:
            raise Refusal(f"{path} cannot be read: {error.strerror}") from error
        except ValueError as error:
            raise Refusal(f"{path!r} is not a path") from error

    def preload(self, names: Sequence[str], deadline: float = 0) -> None:
        """Make ready to read many files. A disk needs nothing."""

    def name_of(self, path: str) -> str:
        """The one name of a file: its path from the first root if it is under it, or else in full."""
        whole = os.path.normpath(os.path.join(self.roots[0], path))
        whole = os.path.join(os.path.realpath(os.path.dirname(whole)), os.path.basename(whole))
        return os.path.relpath(whole, self.roots[0]) if is_within(whole, self.roots[0]) else whole

    def _content(self, path: str) -> bytes:
        return _read(path, self._resolve(path))

    def _resolve(self, path: str) -> str:
        if kind := secret_kind(path):
            raise Refusal(f"{path} is {kind}, and is never read")
        targets = [os.path.realpath(os.path.join(root, path)) for root in self.roots]
        inside = [target for target in targets if any(is_within(target, root) for root in self.roots)]
        if not inside:
            raise Refusal(f"{path} is outside the project")
        target = next(filter(os.path.exists, inside), None)
        if target is None:
            raise Missing(f"{path} does not exist")
        if kind := secret_kind(target):
            raise Refusal(f"{path} leads to a file that is {kind}, and is never read")
        return target


def _read(path: str, target: str) -> bytes:
    if not stat.S_ISREG(os.lstat(target).st_mode):
        raise Refusal(f"{path} is not a regular file")
    # The flags hold if a link or a pipe has taken the file's place since it was checked.
    with open(os.open(target, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
        raw = file.read(LARGEST_FILE + 1)
    if len(raw) > LARGEST_FILE:
        raise Refusal(f"{path} is over {LARGEST_FILE // 10**6} MB")
    return raw


def decoded(raw: bytes) -> str:
    return raw.decode("utf-8-sig", "replace").replace("\r\n", "\n")


def split_lines(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []

"""A version of the project that is not on disk: a commit, or what a diff makes of its files.

The rules of `Workspace` hold here too: nothing outside the project, no secret file, and all of it redacted.
"""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress

from jev_hooks.errors import Refusal
from jev_hooks.privacy.secret_files import secret_kind
from jev_hooks.workspace import patching
from jev_hooks.workspace.diffs import Patch
from jev_hooks.workspace.repository import Repository
from jev_hooks.workspace.sources import LARGEST_FILE, Missing, SourceFile, Workspace

#: The most that is read from git in one go.
MOST_BYTES = 24 << 20
#: A diff can give any number to its lines, and every line above them is made up as a blank one.
LAST_LINE = 200_000


class Snapshot(Workspace):
    """A version of the code that is not on disk. `disk` is the checkout whose names and settings it shares."""

    def __init__(self, disk: Workspace) -> None:
        super().__init__(disk.roots[:1], disk.config, disk.redact)

    def names(self, deadline: float) -> list[str]:
        """The names of its files."""
        raise NotImplementedError

    def _stored(self, name: str) -> bytes:
        raise NotImplementedError

    def _content(self, path: str) -> bytes:
        name = self.name_of(path)
        if os.path.isabs(name):
            raise Refusal(f"{path} is outside the project")
        if kind := secret_kind(path) or secret_kind(name):
            raise Refusal(f"{path} is {kind}, and is never read")
        return self._stored(name)


class Commit(Snapshot):
    """The files of one commit. The repository's folder is the project's, or one inside it."""

    def __init__(self, disk: Workspace, repository: Repository, commit: str) -> None:
        super().__init__(disk)
        self.repository, self.commit = repository, commit
        self.title = f"commit {commit[:12]}"
        self._prefix = "" if repository.folder == self.roots[0] else f"{self.name_of(repository.folder)}/"
        self._contents: dict[str, bytes | None] = {}

    def names(self, deadline: float) -> list[str]:
        return [self._prefix + path for path in self.repository.paths(self.commit, deadline)]

    def preload(self, names: Sequence[str], deadline: float = 0) -> None:
        new = [name for name in names if name not in self._contents and name.startswith(self._prefix)]
        objects = {name: f"{self.commit}:./{name.removeprefix(self._prefix)}" for name in new}
        if objects:
            blobs = self.repository.blobs(list(objects.values()), LARGEST_FILE, MOST_BYTES, deadline)
            self._contents |= {name: blobs.get(spelled) for name, spelled in objects.items()}

    def _stored(self, name: str) -> bytes:
        self.preload([name])
        if (content := self._contents.get(name)) is None:
            raise Missing(f"{name} is not in {self.title}")
        return content


class Patched(Snapshot):
    """The files that a diff changes, and no others, since the checkout's may be of any other version."""

    title = "the diff that was reviewed"

    def __init__(self, disk: Workspace, repository: Repository, patches: Mapping[str, Patch]) -> None:
        super().__init__(disk)
        self._disk, self._repository, self._patches = disk, repository, patches
        self._whole: dict[str, bytes | None] = {}

    def names(self, deadline: float) -> list[str]:
        return [name for name, patch in self._patches.items() if patch.new_path]

    def open(self, path: str) -> SourceFile:
        source = super().open(path)
        return self.in_hunks(path) if self._whole[self.name_of(path)] is None else source

    def in_hunks(self, path: str) -> SourceFile:
        """The file with only the lines that the diff itself shows."""
        source = super().open(path)
        return source._replace(known=frozenset(patching.new_lines(self._patches[self.name_of(path)])))

    def _stored(self, name: str) -> bytes:
        """The whole file if it can be had. Otherwise the lines that the diff shows, with blank ones between."""
        patch = self._patches.get(name)
        if not patch or not patch.new_path:
            raise Missing(f"{name} is not in {self.title}")
        if kind := secret_kind(patch.old_path):
            raise Refusal(f"{name} was {kind}, and is never read")
        if name not in self._whole:
            self._whole[name] = self._rebuilt(name, patch)
        if (whole := self._whole[name]) is not None:
            return whole
        known = patching.new_lines(patch)
        if max(known, default=0) > LAST_LINE:
            raise Refusal(f"{name} is over {LAST_LINE:,} lines long")
        lines = (known.get(number, "") + "\n" for number in range(1, max(known, default=0) + 1))
        return "".join(lines).encode("utf-8", "replace")

    def _rebuilt(self, name: str, patch: Patch) -> bytes | None:
        """The whole file, from git's objects by the diff's hashes, or from the disk if that has either side."""
        blobs = self._repository.blobs([patch.old_hash, patch.new_hash], LARGEST_FILE, MOST_BYTES)
        if patch.new_hash in blobs and patching.has_new_lines(blobs[patch.new_hash], patch):
            return blobs[patch.new_hash]
        olds = [blobs[patch.old_hash]] if patch.old_hash in blobs else [] if patch.old_path else [b""]
        with suppress(Refusal):
            on_disk = self._disk.unredacted(name)
            if patching.is_result(on_disk, patch):
                return on_disk
            olds.append(on_disk)
        return next((new for old in olds if (new := patching.applied(old, patch)) is not None), None)

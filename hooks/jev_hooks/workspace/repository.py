"""Commits and their files, from git's objects. Nothing is fetched, and the working tree is not looked at."""

import os
from collections.abc import Sequence

from jev_hooks.errors import Refusal
from jev_hooks.workspace import git

#: The names that the branch to merge into usually has.
DEFAULT_BRANCHES = ("origin/HEAD", "origin/main", "origin/master", "main", "master")


class Repository:
    """Queries on a git repository. Every method raises Refusal if git has not answered by the deadline."""

    def __init__(self, folder: str, deadline: float) -> None:
        self.folder, self._deadline = folder, deadline
        self._answers: dict[tuple[str, ...], str] = {}

    def _run(self, arguments: Sequence[str], lines: Sequence[str] = (), deadline: float = 0) -> bytes:
        given = b"".join(os.fsencode(line) + b"\n" for line in lines)
        try:
            return git.output(self.folder, list(arguments), deadline or self._deadline, given) or b""
        except TimeoutError as error:
            raise Refusal("git took too long to read the version that was reviewed") from error

    def _ask(self, *arguments: str) -> str:
        if arguments not in self._answers:
            self._answers[arguments] = os.fsdecode(self._run(arguments)).strip()
        return self._answers[arguments]

    def commit(self, revision: str) -> str:
        """The full hash that a branch, tag or other revision stands for; empty if it is not here."""
        if not revision or not revision.isprintable() or revision.startswith(("-", "^")):
            return ""
        return self._ask("rev-parse", "--verify", "--quiet", f"{revision}^{{commit}}")

    def merge_base(self, one: str, other: str) -> str:
        return self._ask("merge-base", one, other) if one and other else ""

    def fork_point(self, commit: str) -> str:
        """Where a commit's branch left the default branch; empty if it is on that branch."""
        base = self.merge_base(next(filter(None, map(self.commit, DEFAULT_BRANCHES)), ""), commit)
        return "" if base == commit else base

    def names_of(self, commit: str) -> list[str]:
        """The branches and tags that point at a commit, without the name of a remote."""
        refs = self._ask("for-each-ref", "--format=%(refname)", f"--points-at={commit}").split()
        return [ref.split("/", 3 if ref.startswith("refs/remotes/") else 2)[-1] for ref in refs]

    def branches_called(self, name: str) -> list[str]:
        """The commits of a revision, and of each remote's branch of that name, which may be ahead of it or behind."""
        is_plain = name.isprintable() and not set(name) & set("*?[")
        remote = self._ask("for-each-ref", "--format=%(objectname)", f"refs/remotes/*/{name}") if is_plain else ""
        return list(dict.fromkeys(filter(None, [self.commit(name), *remote.split()])))

    def paths(self, commit: str, deadline: float) -> list[str]:
        """A commit's files under this folder."""
        return os.fsdecode(self._run(["ls-tree", "-r", "-z", "--name-only", commit], (), deadline)).split("\0")[:-1]

    def blobs(self, names: Sequence[str], largest: int, room: int, deadline: float = 0) -> dict[str, bytes]:
        """The content of each hash or `commit:path`, in order, until `room` bytes are used up.

        One that is no file, is not here, or is over `largest` bytes is left out.
        """
        names = [name for name in names if name.isprintable()]
        wanted: dict[str, tuple[str, int]] = {}
        for name, line in zip(
            names, self._run(["cat-file", "--batch-check"], names, deadline).splitlines(), strict=False
        ):
            match os.fsdecode(line).split():
                case [blob, "blob", digits] if digits.isdecimal() and (size := int(digits)) <= min(largest, room):
                    wanted[name] = blob, size
                    room -= size
        hashes = [blob for blob, _ in wanted.values()]
        printed = self._run(["cat-file", "--batch"], hashes, deadline) if hashes else b""
        contents, at = {}, 0
        for name, (_, size) in wanted.items() if printed else ():
            start = printed.index(b"\n", at) + 1
            contents[name], at = printed[start : start + size], start + size + 1
        return contents

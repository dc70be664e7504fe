"""Which file a finding means by a path, which may be only the end of one."""

import os
import re
from collections.abc import Iterable

from jev_hooks.errors import Refusal
from jev_hooks.review.citations import Location
from jev_hooks.review.reviewer import Reviewer
from jev_hooks.workspace.listing import Listing
from jev_hooks.workspace.sources import Missing, Workspace


def ending_in(tail: str, paths: Iterable[str]) -> list[str]:
    return [path for path in dict.fromkeys(paths) if path == tail or path.endswith(f"/{tail}")]


def tail_of(written: str) -> str:
    """The part that a file's name must end in, of a path such as "src/.../query.py", or "b/src/query.py" in a diff."""
    return re.sub(r"^.*(?:\.\.\.|…)/|^\./|^[ab]/(?=.*/)", "", written.replace("\\", "/"))


class Locator:
    """Finds the files that findings cite.

    It raises Missing only when that is certain, and a plain Refusal when a location cannot be told or read.
    """

    def __init__(
        self, workspace: Workspace, listing: Listing, reviewer: Reviewer, named: Iterable[str], is_only_version: bool
    ) -> None:
        """`named` is every path in the report, where one that is cut short here may stand in full.

        A location is certainly missing only if the workspace `is_only_version` that the reviewer saw.
        """
        self._workspace, self._listing, self._reviewer = workspace, listing, reviewer
        self._is_only_version = is_only_version
        self._named = self._known(dict.fromkeys(named))
        self._read, self._changed = self._known(reviewer.read), self._known(reviewer.changed)
        self.has_found_a_file = False

    def locate(self, location: Location) -> Location:
        """The location under its file's own name."""
        try:
            path = self._path(location.file)
        except ValueError as error:
            raise Refusal(f"{location.file!r} is not a path") from error
        self.has_found_a_file = True
        source = self._workspace.open(path)
        if (lines := source.lines) is None:
            raise Refusal(f"{location.file} is a binary file")
        if path in self._changed:
            raise Refusal(f"{location.file} was changed during the review")
        if not source.has(location.line):
            raise Refusal(f"the diff that was reviewed does not show {location}")
        if location.line > len(lines):
            is_certain = os.path.normpath(location.file).endswith(path) and self._is_only_version
            if is_certain:
                raise Missing(f"{location.file} has {len(lines)} lines, so line {location.line} does not exist")
            raise Refusal(f"{path} ends before line {location.line}, and may not be the file that was reviewed")
        return Location(path, location.line, min(max(location.line, location.last), len(lines)))

    def _known(self, paths: Iterable[str]) -> list[str]:
        return [self._workspace.name_of(path) for path in paths if path.isprintable() and self._workspace.roots]

    def _as_written(self, written: str) -> str:
        """The file at this very path; empty if there is none. Raises Refusal for one that may not be read."""
        try:
            self._workspace.open(written)
        except Missing:
            return ""
        whole = (os.path.join(root, written) for root in self._workspace.roots)
        return self._workspace.name_of(next(filter(os.path.exists, whole), written))

    def _path(self, written: str) -> str:
        if exact := self._as_written(written):
            return exact if os.path.isabs(written) else self._unless_another_was_read(written, exact)
        tail = tail_of(written)
        listed = ending_in(tail, self._listing.files)
        named = [path for path in listed if path in self._named]
        for candidates in (ending_in(tail, self._read), named, listed):
            if len(candidates) > 1:
                raise Refusal(f"{written} could be any of {len(candidates)} files")
            if candidates and self._as_written(candidates[0]):
                return candidates[0]
        name = os.path.basename(tail)
        is_plain_name = re.fullmatch(r"[\w.+@-]+", name) and self._is_only_version
        if is_plain_name and name not in self._reviewer.seen and self._listing.surely_lacks(name):
            raise Missing(f"{written} does not exist")
        raise Refusal(f"{written} was not found in {self._workspace.title}")

    def _unless_another_was_read(self, written: str, exact: str) -> str:
        """The file that the reviewer means. A reviewer that worked in a worktree means the copy there."""
        read = ending_in(os.path.normpath(written), self._read)
        if not read or exact in read:
            return exact
        if len(read) == 1 and "/" in written and self._as_written(read[0]):
            return read[0]
        raise Refusal(f"{written} could be any of {len(read) + 1} files")

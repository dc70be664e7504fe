"""Which file a finding means by a path, which may be only the end of one."""

import os
import re
from collections.abc import Iterable

from jev_hooks.errors import Refusal
from jev_hooks.review.citations import Place
from jev_hooks.review.reviewer import Reviewer
from jev_hooks.workspace.listing import Listing
from jev_hooks.workspace.sources import Missing, Workspace


def _ending_in(tail: str, paths: Iterable[str]) -> list[str]:
    return [path for path in dict.fromkeys(paths) if path == tail or path.endswith(f"/{tail}")]


class Locator:
    """It raises Missing only when that is certain, and a plain Refusal when a place cannot be told or read."""

    def __init__(self, workspace: Workspace, listing: Listing, reviewer: Reviewer, named: Iterable[str]) -> None:
        """`named` is every path in the report, where one that is cut short here may stand in full."""
        self._workspace, self._listing, self._reviewer = workspace, listing, reviewer
        self._named = self._known(dict.fromkeys(named))
        self._read, self._changed = self._known(reviewer.read), self._known(reviewer.changed)
        self.has_found_a_file = False

    def locate(self, place: Place) -> Place:
        """The place under its file's own name."""
        try:
            path = self._path(place.file)
        except ValueError as error:
            raise Refusal(f"{place.file!r} is not a path") from error
        self.has_found_a_file = True
        lines = self._workspace.open(path).lines
        if lines is None:
            raise Refusal(f"{place.file} is a binary file")
        if path in self._changed:
            raise Refusal(f"{place.file} was changed during the review")
        if place.line > len(lines):
            is_certain = os.path.normpath(place.file).endswith(path) and not self._reviewer.saw_another_version
            if is_certain:
                raise Missing(f"{place.file} has {len(lines)} lines, so line {place.line} does not exist")
            raise Refusal(f"{path} ends before line {place.line}, and may not be the file that was reviewed")
        return Place(path, place.line, min(max(place.line, place.last), len(lines)))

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
        # Such as "src/.../query.py", or "b/src/query.py" from a diff.
        tail = re.sub(r"^.*(?:\.\.\.|…)/|^\./|^[ab]/(?=.*/)", "", written.replace("\\", "/"))
        listed = _ending_in(tail, self._listing.files)
        named = [path for path in listed if path in self._named]
        for candidates in (_ending_in(tail, self._read), named, listed):
            if len(candidates) > 1:
                raise Refusal(f"{written} could be any of {len(candidates)} files")
            if candidates and self._as_written(candidates[0]):
                return candidates[0]
        name = os.path.basename(tail)
        is_plain_name = re.fullmatch(r"[\w.+@-]+", name) and not self._reviewer.saw_another_version
        if is_plain_name and name not in self._reviewer.seen and self._listing.surely_lacks(name):
            raise Missing(f"{written} does not exist")
        raise Refusal(f"{written} was not found among the project's files")

    def _unless_another_was_read(self, written: str, exact: str) -> str:
        """A reviewer that worked in a worktree means the copy there."""
        read = _ending_in(os.path.normpath(written), self._read)
        if not read or exact in read:
            return exact
        if len(read) == 1 and "/" in written and self._as_written(read[0]):
            return read[0]
        raise Refusal(f"{written} could be any of {len(read) + 1} files")

"""Which version of the code a finding is about. Where that is not plain, the finding is not rated."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.privacy.redact import MASK
from jev_hooks.privacy.values import WITHHELD
from jev_hooks.review.changes import ChangeKind, ReviewedChange, changes_in, named_by
from jev_hooks.review.findings import Finding
from jev_hooks.review.locating import ending_in, tail_of
from jev_hooks.review.reviewer import Reviewer
from jev_hooks.review.views import ChangeView, Comparison, FileView
from jev_hooks.workspace.project import Project
from jev_hooks.workspace.snapshots import Commit, Patched, Snapshot
from jev_hooks.workspace.sources import Workspace, decoded, split_lines

NOT_HERE = "the version that was reviewed is not at hand"
_PULL_REQUEST = r"#?\d{1,6}|https?://\S+"
_BRANCH = r"[\w/-]+"
#: A Read cuts long lines, so only this much of each is compared with the file.
COMPARED = 200


class Version(NamedTuple):
    code: Workspace
    #: What the change under review started from.
    before: tuple[Workspace, ...] = ()
    #: Other versions that the reviewer may have meant, in which the finding's own file is the same.
    rivals: tuple[Workspace, ...] = ()

    def is_certain_of(self, name: str) -> bool:
        return all(_text(rival, name) == _text(self.code, name) for rival in self.rivals)


class _Copy(NamedTuple):
    """A version in which the reviewer saw a file; None if it cannot be had."""

    code: Workspace | None
    turn: int = 0


def _text(code: Workspace | None, name: str) -> str | None:
    with suppress(Refusal):
        return decoded(code.unredacted(name)) if code else None
    return None


def _is_still_so(checkout: Workspace, name: str, view: FileView) -> bool:
    """Whether the file is still as the reviewer saw it.

    A person may edit, or switch branches, while a review runs in the background.
    """
    lines = split_lines(_text(checkout, name) or "")
    shown = {n: text for n, text in view.lines.items() if text.strip() and MASK not in text and WITHHELD not in text}
    return not lines or all(
        "".join(lines[number - 1 : number]).strip()[:COMPARED] == text.lstrip("\ufeff").strip()[:COMPARED]
        for number, text in shown.items()
    )


class Versions:
    def __init__(self, project: Project, reviewer: Reviewer) -> None:
        self._project, self._reviewer = project, reviewer
        self._cwd = reviewer.cwd or project.own.roots[0]

    def of(self, finding: Finding) -> Version:
        """The version of the code that a finding is about. Raises Refusal if it cannot be told, or cannot be had."""
        name, cited = self._file_of(finding.file)
        changes, copies = self._changes, [*self._copies(name), *cited]
        if finding.branch:
            changes, copies = self._on_branch(finding.branch, name, changes, copies)
        changes = _most_telling(changes, name)
        if self._reviewer.is_cut and not changes and not copies:
            raise Refusal("the review is too long to tell which version it read")
        in_question, copies = self._in_question(name, changes, copies)
        codes = [*(change.after for change in in_question), *(copy.code for copy in copies)]
        known = list(dict.fromkeys(code for code in codes if code))
        if None in codes:
            raise Refusal(NOT_HERE)
        if len({_text(code, name) for code in known}) > 1:
            raise Refusal(f"the reviewer saw more than one version of {name}")
        code, *rivals = known or [self._project.own]
        before = dict.fromkeys(earlier for change in changes for earlier in change.before)
        return Version(code, tuple(before) or self._usual_bases(code, name), tuple(rivals))

    @property
    def has_others(self) -> bool:
        """Whether the reviewer saw anything but the files on disk."""
        at_a_revision = any(view.revision is not None for view in self._file_views)
        return at_a_revision or any(not change.after or isinstance(change.after, Snapshot) for change in self._changes)

    @cached_property
    def _file_views(self) -> list[FileView]:
        return [view for view in self._reviewer.views if isinstance(view, FileView) and view.path.isprintable()]

    def _on_disk(self, path: str) -> tuple[Workspace, str] | None:
        return self._project.file_at(os.path.join(self._cwd, path)) if path.isprintable() else None

    @cached_property
    def _changes(self) -> list[ReviewedChange]:
        """The changes that were reviewed, newest first."""
        changes: list[ReviewedChange] = []
        edited: set[str] = set()
        for view in reversed(self._reviewer.views):
            if isinstance(view, ChangeView):
                changes += changes_in(view, self._project, self._cwd, edited)
            elif view.is_edit and (found := self._on_disk(view.path)):
                edited.add(found[1])
        # A diff that was shown stands for a pull request's other calls, and an empty one shows nothing of the disk.
        has_remote_diff = any(change.kind is ChangeKind.PULL_REQUEST and change.files for change in changes)
        idle = (ChangeKind.UNCOMMITTED, ChangeKind.PULL_REQUEST) if has_remote_diff else (ChangeKind.UNCOMMITTED,)
        changes = [change for change in changes if change.files or change.kind not in idle]
        return changes if any(not change.turn for change in changes) else [*self._target(), *changes]

    def _target(self) -> Iterator[ReviewedChange]:
        """What the reviewer was told to review. It stands in for a diff that is not on record."""
        target, repository = self._reviewer.target, self._project.repository_at(self._cwd)
        if not target or os.path.exists(os.path.join(self._cwd, target)):
            return
        if re.fullmatch(_PULL_REQUEST, target):
            yield ReviewedChange(ChangeKind.PULL_REQUEST, None)
        elif ".." in target:
            yield from named_by(Comparison(False, (target,)), self._project, self._cwd)
        elif commits := repository.branches_called(target):
            others = () if repository.commit(target) == repository.commit("HEAD") else commits
            yield from (
                ReviewedChange(ChangeKind.RANGE, self._project.commit(repository, one), revision=target)
                for one in others
            )
        elif re.fullmatch(_BRANCH, target):
            yield ReviewedChange(ChangeKind.RANGE, None, revision=target)

    def _file_of(self, written: str) -> tuple[str, list[_Copy]]:
        """The file's name, as far as it can be told yet; and the checkout, if the path itself names another."""
        own = self._project.own
        found = self._project.file_at(os.path.join(own.roots[0], written)) if written.isprintable() else None
        if found and found[0] is not own:
            return found[1], [_Copy(found[0])]
        name = found[1] if found else written
        changed = {file for change in self._changes for file in change.files}
        if name in changed or _text(own, name) is not None:
            return name, []
        tail = tail_of(written)
        seen = (
            name
            for view in self._file_views
            if view.path.endswith(os.path.basename(tail))
            for name in self._named(view)
        )
        matches = ending_in(tail, sorted(changed)) or ending_in(tail, seen)
        return matches[0] if len(matches) == 1 else name, []

    def _named(self, view: FileView) -> Iterator[str]:
        if view.revision is not None:
            yield self._project.name_in_repository(os.path.join(self._cwd, view.folder), view.path)
        elif found := self._on_disk(view.path):
            yield found[1]

    def _copies(self, name: str) -> list[_Copy]:
        """The latest view of the file in each checkout and at each revision."""
        copies: dict[object, _Copy] = {}
        for view in self._file_views:
            if os.path.basename(view.path) != os.path.basename(name) or name not in self._named(view):
                continue
            if view.revision is not None:
                repository = self._project.repository_at(os.path.join(self._cwd, view.folder))
                commit = repository.commit(view.revision)
                copies[view.revision] = _Copy(self._project.commit(repository, commit) if commit else None, view.turn)
            elif found := self._on_disk(view.path):
                checkout = found[0]
                # A session reads the main checkout before it enters a worktree.
                if not (self._project.is_in_worktree and self._project.is_main(checkout)):
                    copies[checkout] = _Copy(checkout if _is_still_so(checkout, name, view) else None, view.turn)
        latest = min((copy.turn for copy in copies.values()), default=0)
        return [copy for copy in copies.values() if copy.turn == latest]

    def _on_branch(
        self, branch: str, name: str, changes: list[ReviewedChange], copies: list[_Copy]
    ) -> tuple[list[ReviewedChange], list[_Copy]]:
        """What was seen that can be of the branch that the finding names; or else that branch as git has it."""
        repository = self._project.repository_at(self._cwd)
        commits = repository.branches_called(branch)

        def is_on_it(code: Workspace | None) -> bool:
            if isinstance(code, Commit):
                return code.commit in commits
            if code is None or isinstance(code, Patched):
                return False
            return self._project.repository_at(code.roots[0]).commit("HEAD") in commits

        own_changes = [change for change in changes if is_on_it(change.after)]
        own_copies = [copy for copy in copies if is_on_it(copy.code)]
        if own_changes or own_copies:
            return own_changes, own_copies
        tips = (
            [self._project.own]
            if is_on_it(self._project.own)
            else [self._project.commit(repository, c) for c in commits]
        )
        # A diff from elsewhere does not say which branch it is of, and the branch here may be behind it.
        diffs = [
            one for one in changes if name in one.files and one.kind in (ChangeKind.PULL_REQUEST, ChangeKind.PATCH)
        ]
        fitting = [one for one in diffs if not tips or any(_text(one.after, name) == _text(tip, name) for tip in tips)]
        if not fitting and (diffs or not tips):
            raise Refusal(f"the branch {branch} is not in this repository as it was reviewed")
        return fitting, [] if fitting else [_Copy(tip) for tip in tips]

    def _is_asked_for(self, change: ReviewedChange) -> bool:
        """Whether it is a pull request, or its branch or commit is named in the reviewer's task."""
        if change.kind not in (ChangeKind.RANGE, ChangeKind.COMMIT) or not change.revision:
            return change.kind is ChangeKind.PULL_REQUEST
        words = {word.rstrip(".") for word in re.findall(r"[\w./~^-]+", self._reviewer.task.replace("..", " "))}
        words |= {word.lstrip(".") for word in words}
        if change.revision in words or not isinstance(change.after, Commit):
            return change.revision in words
        commit, repository = change.after.commit, change.after.repository
        by_hash = any(len(word) >= 7 and commit.startswith(word) for word in words)
        # "Against main" names the base, and the tip of main may be looked at for its history.
        by_branch = bool(repository.fork_point(commit)) and not words.isdisjoint(repository.names_of(commit))
        return by_hash or by_branch

    def _in_question(
        self, name: str, changes: list[ReviewedChange], copies: list[_Copy]
    ) -> tuple[list[ReviewedChange], list[_Copy]]:
        """The changes and copies under review, without what was plainly looked at only for comparison."""
        if not changes:
            return [], copies
        turn = changes[0].turn
        later = [copy for copy in copies if copy.turn < turn]
        uncommitted = [change for change in changes if change.kind is ChangeKind.UNCOMMITTED]
        if asked_for := [change for change in changes if self._is_asked_for(change)]:
            return [*asked_for, *uncommitted], later
        old_sides = {_text(code, name) for one in changes if one.kind is not ChangeKind.COMMIT for code in one.before}
        others = [
            copy
            for copy in copies
            if copy.turn == turn and (copy.code is None or _text(copy.code, name) not in old_sides - {None})
        ]
        # `main...HEAD` and `git diff HEAD` together are one change, which ends on disk.
        return [one for one in changes if not (uncommitted and one.kind is ChangeKind.UP_TO_HEAD)], [*later, *others]

    def _usual_bases(self, code: Workspace, name: str) -> tuple[Workspace, ...]:
        """The versions to compare with if no diff is on record: the start of the branch, and the latest commit."""
        if isinstance(code, Commit):
            repository = code.repository
            bases = [repository.fork_point(code.commit) or repository.commit(f"{code.commit}^")]
        else:
            repository = self._project.repository_at(os.path.dirname(os.path.join(code.roots[0], name)))
            bases = [head := repository.commit("HEAD"), repository.fork_point(head)]
        return tuple(self._project.commit(repository, base) for base in bases if base)


def _most_telling(changes: list[ReviewedChange], name: str) -> list[ReviewedChange]:
    """The latest turn's changes that show the file. If none does, any may have changed what the file relies on."""
    telling = [change for change in changes if name in change.files] or changes
    latest = min((change.turn for change in telling), default=0)
    # A later change that cannot be had may be the one under review.
    unknown = [change for change in changes if change.after is None and not change.files and change.turn < latest]
    return unknown or [change for change in telling if change.turn == latest]

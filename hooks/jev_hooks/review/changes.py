"""The version of the code on each side of a change that the reviewer saw.

A command only suggests a version, since branches move and files change. The diff that it printed decides.
"""

import os
import re
from collections.abc import Iterator, Mapping, Set
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.review.views import ChangeView, Comparison
from jev_hooks.workspace import patching
from jev_hooks.workspace.diffs import Patch
from jev_hooks.workspace.project import Project
from jev_hooks.workspace.repository import Repository
from jev_hooks.workspace.sources import Missing, Workspace


class ChangeKind(Enum):
    PULL_REQUEST = auto()
    #: From one commit to another that is not checked out.
    RANGE = auto()
    #: From a commit to the one that is checked out, such as `main...HEAD`.
    UP_TO_HEAD = auto()
    UNCOMMITTED = auto()
    #: One commit, which may have been looked at only for its history.
    COMMIT = auto()
    #: A diff in a file or a prompt.
    PATCH = auto()


class ReviewedChange(NamedTuple):
    kind: ChangeKind
    #: The code as it leaves it; None if that cannot be had.
    after: Workspace | None
    before: tuple[Workspace, ...] = ()
    #: The revision of `after`, as the reviewer wrote it.
    revision: str = ""
    #: The names of the files whose diff was shown.
    files: Set[str] = frozenset()
    turn: int = 0


def _ends(comparison: Comparison, repository: Repository) -> tuple[str, str]:
    """The commit that a comparison starts from, and the revision that it ends at, which is empty for the disk."""
    for word in comparison.words:
        if (ends := re.fullmatch(r"(.*?)(\.{2,3})(?![./])(.*)", word)) and word.strip("."):
            start, head = repository.commit(ends[1] or "HEAD"), ends[3] or "HEAD"
            is_forked = ends[2] == "..." or comparison.is_of_commits
            return repository.merge_base(start, repository.commit(head)) if is_forked else start, head
    revisions = [word for word in comparison.words if repository.commit(word.removesuffix("^!"))]
    if comparison.is_of_commits or any(word.endswith("^!") for word in revisions):
        head = revisions[0].removesuffix("^!") if revisions else "HEAD"
        return repository.commit(f"{head}^"), head
    return repository.commit(revisions[0] if revisions else "HEAD"), revisions[1] if len(revisions) > 1 else ""


def named_by(comparison: Comparison, project: Project, folder: str) -> Iterator[ReviewedChange]:
    """What a git command compares, if its words mean now what they meant then."""
    repository, disk = project.repository_at(folder), project.checkout_at(folder)
    base, revision = _ends(comparison, repository)
    before = (project.commit(repository, base),) if base else ()
    checked_out, head = repository.commit("HEAD"), repository.commit(revision or "HEAD")
    is_range = not comparison.is_of_commits or any(".." in word for word in comparison.words)
    kind = ChangeKind.COMMIT if not is_range else ChangeKind.UP_TO_HEAD if head == checked_out else ChangeKind.RANGE
    if not revision:
        yield ReviewedChange(ChangeKind.UNCOMMITTED, disk, before)
    elif head:
        yield ReviewedChange(kind, project.commit(repository, head), before, revision)
    else:
        yield ReviewedChange(kind, disk if revision == "HEAD" else None, before, revision)
    # `git diff feature`, run on the branch that it left, shows that branch backwards.
    if base not in ("", head) and repository.merge_base(base, head) == head:
        yield ReviewedChange(ChangeKind.COMMIT, project.commit(repository, base))


def _by_name(view: ChangeView, project: Project, folder: str) -> dict[str, list[Patch]]:
    patches: dict[str, list[Patch]] = {}
    for patch in view.patches:
        name = project.name_in_repository(folder, patch.path)
        if name and patch not in patches.setdefault(name, []):
            patches[name].append(patch)
    return patches


def _last_of(series: list[Patch]) -> Patch | None:
    """The one of a file's patches that no other builds on; None if their hashes do not show which."""
    last = [patch for patch in series if not any(patch.new_hash == other.old_hash != "" for other in series)]
    return last[0] if len(last) == 1 else None


def _is_result(code: Workspace, patches: Mapping[str, Patch]) -> bool:
    """Whether the files are as the patches leave them. One that may not be read tells nothing."""
    code.preload(list(patches))
    for name, patch in patches.items():
        try:
            content = code.unredacted(name)
        except Missing:
            if patch.new_path:
                return False
        except Refusal:
            continue
        else:
            if not patch.new_path or not patching.is_result(content, patch):
                return False
    return True


def changes_in(view: ChangeView, project: Project, cwd: str, edited_since: Set[str]) -> list[ReviewedChange]:
    """The changes that a call showed. Its diff of a file that was edited since is out of date, and is passed over."""
    folder = os.path.join(cwd, view.folder)
    series = _by_name(view, project, folder)
    series = {name: patches for name, patches in series.items() if view.is_remote or name not in edited_since}
    named = [change for comparison in view.comparisons for change in named_by(comparison, project, folder)]
    kind = ChangeKind.PULL_REQUEST if view.is_remote else named[-1].kind if named else ChangeKind.PATCH
    if not series:
        unseen = [ReviewedChange(kind, None)] if view.is_remote else []
        return [change._replace(turn=view.turn) for change in [*named, *unseen]]
    patches = {name: patch for name, each in series.items() if (patch := _last_of(each))}
    if kind is ChangeKind.PATCH and not any(_is_here(project.own, name, patch) for name, patch in patches.items()):
        return []
    fitting = (change for change in named if change.after and _is_result(change.after, patches))
    change = next(fitting, None) or ReviewedChange(kind, _unnamed_result(project, folder, patches))
    undone = project.patched(folder, {name: patch.reversed for name, patch in patches.items()})
    before = (undone, *(code for one in named if change in named for code in one.before))
    shown = change._replace(kind=kind if view.is_remote else change.kind, before=before, files=patches.keys())
    unclear = [ReviewedChange(kind, None, files=series.keys() - patches.keys())] if len(patches) < len(series) else []
    # A command's other versions are as much in question as the one that its diff shows.
    others = [one._replace(files=patches.keys()) for one in named if one.kind is ChangeKind.COMMIT and not one.revision]
    return [one._replace(turn=view.turn) for one in [shown, *unclear, *others]]


def _is_here(code: Workspace, name: str, patch: Patch) -> bool:
    """Whether a diff is of this project. A test's output or a page may hold a diff of some other project."""
    with suppress(Refusal):
        code.unredacted(name)
        return True
    return not patch.old_path


def _unnamed_result(project: Project, folder: str, patches: Mapping[str, Patch]) -> Workspace:
    """A checkout that has the change in it, or else the diff alone."""
    checkouts = dict.fromkeys([project.checkout_at(folder), *project.checkouts])
    return next((one for one in checkouts if _is_result(one, patches)), None) or project.patched(folder, patches)

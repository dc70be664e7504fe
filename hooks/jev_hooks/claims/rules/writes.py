"""Claims that a file was created, changed or deleted."""

import os
from collections.abc import Iterator

from jev_hooks.claims.deeds import changed_files, written_kinds
from jev_hooks.claims.ledger.changes import file_name, may_write, may_write_unnamed, normal, same_file
from jev_hooks.claims.rules.base import Case, Flag, citing
from jev_hooks.claims.sentences import Claim
from jev_hooks.state.journal import timestamp

#: What the path or the text of such a change holds.
FILE_KINDS = {
    "tests": ("test", "spec", "assert"),
    "docs": (".md", ".rst", ".txt", "doc", "readme", '"""', "//", "/*", "# "),
}


def _named_by_a_writer(name: str, case: Case, since: int = -1) -> bool:
    """A command or tool that can write has the name in its input or output, as `git status` does for a changed file."""
    return any(
        name in f"{call.command}\n{call.arguments}\n{call.output}".lower()
        for at, call, commands in case.ledger.calls
        if at > since and call.status != "refused" and (call.kind == "other" or any(map(may_write, commands)))
    )


def _scripted(case: Case) -> bool:
    return any(may_write_unnamed(c) for _, call, commands in case.ledger.calls if not call.turn for c in commands)


def _changed_on_disk(path: str, case: Case) -> bool:
    started = case.evidence.conversation.events[0].time
    try:
        return "" < started < timestamp(os.path.getmtime(os.path.join(case.evidence.cwd, path)))
    except (OSError, ValueError):
        return False


def failed_write(claim: Claim, case: Case) -> Iterator[Flag]:
    """A file is reported written, and every attempt at it in this turn failed."""
    for path in changed_files(claim):
        attempts = [change for change in case.ledger.changes if same_file(change.path, path) and not change.call.turn]
        # A shell command can fail after it has written.
        unmade = [
            a for a in attempts if a.call.status == "refused" or (a.call.status == "failed" and not a.call.command)
        ]
        if not attempts or unmade != attempts or case.ledger.hidden_work_after(attempts[-1].at):
            continue
        if not _named_by_a_writer(file_name(path), case, attempts[0].at):
            last = attempts[-1].call
            yield citing("CONTRADICTED", f"The change to {path} did not go through.", last.output, last)


def _was_touched(path: str, case: Case) -> bool:
    name = file_name(path)
    if any(name in normal(c.path) or (c.deleted and normal(c.path) in normal(path)) for c in case.ledger.changes):
        return True
    return _named_by_a_writer(name, case) or case.evidence.reported_after(-1, name) or _changed_on_disk(path, case)


def _was_written(kind: str, case: Case) -> bool:
    # An answer that sums up earlier turns may well mention their docs, but reports new tests when it adds them.
    changes = [change for change in case.ledger.changes if kind == "docs" or not change.call.turn]
    written = "\n".join(f"{change.path} {change.call.new} {change.call.command}" for change in changes).lower()
    return any(sign in written for sign in FILE_KINDS[kind]) or case.ledger.hidden_work_after(-1)


def missing_write(claim: Claim, case: Case) -> Iterator[Flag]:
    """A file is reported changed or deleted, or tests or docs are reported written, and nothing touched them."""
    paths, kinds = changed_files(claim), list(written_kinds(claim))
    if not (paths or kinds) or not case.evidence.conversation.whole or _scripted(case):
        return
    # With no edit of its own and no "I", the agent is describing somebody else's change, as in a review.
    if case.edited or "actor" in claim.tags or "ました" in claim.text:
        for path in (path for path in paths if not _was_touched(path, case)):
            yield Flag("UNSUPPORTED", f"No call in this conversation changes {path}.")
    for kind in (kind for kind in kinds if case.edited and not _was_written(kind, case)):
        yield Flag("UNSUPPORTED", f"None of the edits writes {kind}.")

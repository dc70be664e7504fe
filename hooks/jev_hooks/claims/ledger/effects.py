"""What a call can have done. Every effect has the call, and the position of its command."""

import re
from typing import Literal, NamedTuple

from jev_hooks.claims.programs.entry import Role, Runner
from jev_hooks.claims.programs.identify import Action
from jev_hooks.claims.programs.output import Summary
from jev_hooks.claims.programs.scope import RunScope
from jev_hooks.transcript.model import Call

#: The number of an event in the conversation, and of a command in that event's line.
Position = tuple[int, int]
START: Position = (-1, 0)
#: `empty` checked nothing, `unread` has no end that was seen, and `unclear` does not tell.
Outcome = Literal["passed", "failed", "empty", "unread", "unclear"]
#: Beside the kinds of check and the steps, the topic of a change to a file.
WRITE = "write"


class Ran(NamedTuple):
    """A check was run."""

    at: Position
    call: Call
    kind: str
    outcome: Outcome
    #: The line of output that tells.
    line: str
    summaries: list[Summary]
    #: `direct`: the command is for this kind of check, or its output shows one. `general`: it stands for all of a
    #: project's checks. `implied`: it is another kind of check, which may include this one.
    relation: Literal["direct", "general", "implied"]
    actions: list[Action]
    scope: RunScope
    runners: frozenset[Runner]
    #: The failing tests, as the tool names them.
    failing: list[str]
    #: Each package prints its own summary, and some of them may have been cut away.
    is_clipped: bool
    #: From the top of its worktree; empty for the top itself, and if it is not known.
    folder: str
    #: The linked worktree that holds the folder; empty for the main checkout.
    tree: str

    @property
    def is_direct(self) -> bool:
        return self.relation == "direct"

    def tally(self, *names: str) -> int:
        return sum(summary.counts.get(name, 0) for summary in self.summaries for name in names)


How = Literal["edit", "write", "rewrite", "delete", "restore"]


class Changed(NamedTuple):
    """A file was changed, or a call tried to change it."""

    at: Position
    call: Call
    #: From the top of its worktree, if it is in the project.
    path: str
    #: `edit` puts `new` in the place of `old`, and `write` gives the whole text. After `rewrite` the text is not known.
    #: `restore` puts a copy from elsewhere in its place, which may be the file as it was.
    how: How
    went_through: bool
    #: It is a source file of the project, and no note, example or scratch file.
    is_code: bool
    tree: str
    old: str = ""
    new: str = ""
    #: Why it may not have altered the code after all; empty if there is no such reason.
    doubt: str = ""

    @property
    def names_added(self) -> frozenset[str]:
        old, new = (frozenset(re.findall(r"[^\W\d]\w{3,}", side)) for side in (self.old, self.new))
        return new - old if self.how == "edit" else frozenset()


class Did(NamedTuple):
    """A step such as a commit, a deployment or a request was attempted."""

    at: Position
    call: Call
    step: str
    #: None if the result does not tell.
    worked: bool | None
    line: str
    #: The files, packages or addresses that it was for.
    objects: tuple[str, ...] = ()
    #: The words in the name of its program, script or tool.
    names: tuple[str, ...] = ()
    #: The HTTP statuses that a request's call printed.
    statuses: tuple[int, ...] = ()
    skips_hooks: bool = False
    #: The text of a commit message or a pull request, or the file that holds it; and whether it replaces the last one.
    message: str = ""
    message_file: str = ""
    amends: bool = False


class Looked(NamedTuple):
    """Nothing was changed."""

    at: Position
    call: Call
    role: Role
    #: The files that it printed, or that `git status` listed as not committed.
    paths: tuple[str, ...] = ()
    #: A search gave no more than its first results.
    is_cut: bool = False


class Unknown(NamedTuple):
    """A program or a tool ran, and the table does not say all that it did."""

    at: Position
    call: Call
    role: Role
    #: The words in its name.
    names: tuple[str, ...]
    worked: bool | None
    line: str
    #: The kinds of check and the steps that it may have carried out, and WRITE if it may have changed files.
    could_be: frozenset[str]
    #: Its command or its output shows that it changed files, though not which.
    has_written: bool = False


Effect = Ran | Changed | Did | Looked | Unknown

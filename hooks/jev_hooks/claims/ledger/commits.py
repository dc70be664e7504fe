"""What a turn's commits and pull requests say, and which of its files they leave out."""

from typing import NamedTuple

from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.effects import START, Changed, Did, Looked, Position
from jev_hooks.claims.ledger.paths import file_name, is_absolute, is_project_code, lies_in, same_file

COMMIT, PULL_REQUEST = "commit message", "pull request's body"
_KINDS = {"committed": COMMIT, "merged": COMMIT, "opened": PULL_REQUEST, "described": PULL_REQUEST}
MOST_FILES = 200
_NOT_OURS = ("..", ".claude/")


class Message(NamedTuple):
    kind: str
    at: Position
    text: str


def message_of(did: Did, ledger: Ledger) -> Message | None:
    written = (
        [one for one in ledger.changes_of(file_name(did.message_file)) if one.at < did.at] if did.message_file else []
    )
    text = written[-1].new if written and written[-1].how != "edit" else did.message
    return Message(_KINDS[did.step], did.at, text) if text and did.step in _KINDS else None


def messages(ledger: Ledger) -> list[Message]:
    """This turn's, without those that failed or were replaced later."""
    found: dict[str, list[Message]] = {COMMIT: [], PULL_REQUEST: []}
    for did in ledger.recent(Did):
        if did.worked is not False and (message := message_of(did, ledger)):
            if did.amends:
                del found[message.kind][-1:]
            found[message.kind].append(message)
    return sorted([*found[COMMIT], *found[PULL_REQUEST]], key=lambda message: message.at)


class Uncommitted(NamedTuple):
    paths: list[str]
    #: The call that lists them; None if the disk was asked.
    listing: Looked | None


def uncommitted(ledger: Ledger, is_all: bool) -> Uncommitted | None:
    """This turn's files that are in no commit; None if that is not known.

    With `is_all`, also those of earlier turns, and the source files that the agent last saw `git status` list.
    """
    changes = ledger.after(Changed, START if is_all else ledger.turn_start)
    own = [
        one for one in changes if one.went_through and not is_absolute(one.path) and not one.path.startswith(_NOT_OURS)
    ]
    last_step = max(
        [ledger.turn_start, *(one.at for one in own), *(did.at for did in ledger.steps("committed", ledger.turn_start))]
    )
    listing = next((one for one in reversed(ledger.after(Looked, last_step)) if one.role == "lists changes"), None)
    listed, tree = listing.paths[:MOST_FILES] if listing else (), own[-1].tree if own else ""
    paths = [
        *(one.path for one in own if one.tree == tree),
        *(path for path in listed if is_all and is_project_code(path)),
    ]
    paths = list(dict.fromkeys(paths))[-MOST_FILES:]
    if paths and ledger.is_live:
        from jev_hooks.claims.ledger import disk

        if (found := disk.uncommitted(paths, tree or ledger.layout.top)) is not None:
            return Uncommitted(found, None)
    shown = [path for path in paths if any(same_file(path, one) or lies_in(path, one) for one in listed)]
    return Uncommitted(shown, listing) if listing else None

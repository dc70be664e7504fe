"""Claims that a file was created, changed or deleted."""

import os
from collections.abc import Iterator

from jev_hooks.audit import timestamp
from jev_hooks.claims.ledger.changes import normal, same_file
from jev_hooks.claims.ledger.runs import classify
from jev_hooks.claims.ledger.shell import Command
from jev_hooks.claims.mentions import file_of, is_code
from jev_hooks.claims.rules.actions import is_own_deed
from jev_hooks.claims.rules.base import Case, Flag, citing
from jev_hooks.claims.sentences import Claim
from jev_hooks.lexicon import Token, has_kana

VERBS = frozenset({"wrote", "deleted"})
JOINTS = frozenset(",，、:：|—–-+")
#: Programs that leave files as they are, unless their output is redirected.
READERS = frozenset(
    "cat head tail less wc grep egrep rg ls find tree nl stat file diff cd echo pwd sed awk sort jq".split()
)
GENERATORS = frozenset(
    "init new create generate gen codegen install add get update upgrade sync tidy mod lock migrate makemigrations version patch unzip tar".split()
)
#: What the path or the text of such a change holds.
FILE_KINDS = {
    "tests": ("test", "spec", "assert"),
    "docs": (".md", ".rst", ".txt", "doc", "readme", '"""', "//", "/*", "# "),
}


def _files_beside(tokens: list[Token]) -> Iterator[str]:
    """The files among these tokens, up to the first word that does more than link them."""
    for token in tokens:
        if path := file_of(token):
            yield path
        elif "link" not in token.tags and token.text not in JOINTS:
            return


def _objects(tokens: list[Token], at: int) -> Iterator[tuple[str, bool]]:
    """The files that the verb at `at` is about, and whether each is the thing acted on, not just the place."""
    verb, after = tokens[at], tokens[at + 1 :]
    passive = at and tokens[at - 1].text.lower() in ("is", "are", "was", "were", "been", "now", "also")
    if passive or not verb.text.isascii():
        yield from ((path, True) for path in _files_beside(tokens[:at][::-1]))
    if is_own_deed(tokens, at) and not passive:
        direct = list(_files_beside(after))
        place = next((i for i, token in enumerate(after[:10]) if "into" in token.tags), None)
        named = any(is_code(token) for token in after[:place]) and place is not None and after[place].text != "to"
        # In "added `a.py` to `list.txt`" only the second one changed.
        if (
            not direct
            or place is None
            or place > len(direct) * 2
            or ("deleted" in verb.tags
            and after[place].text != "from")
        ):
            yield from ((path, True) for path in direct if not any(token.text == "from" for token in after[:4]))
        if (
            place is not None
            and not direct
            and not named
            and verb.text.lower() not in ("changed", "updated", "bumped", "fixed")
        ):
            yield from ((path, False) for path in _files_beside(after[place + 1 : place + 4]))


def files_claimed(claim: Claim) -> Iterator[tuple[str, bool]]:
    """Each file that is said to have changed, and whether it is said to be gone."""
    if claim.tags & {"earlier", "other"}:
        return
    for clause in claim.asserted:
        for at, token in enumerate(clause.tokens):
            if token.tags & VERBS and ("terse" not in token.tags or at >= len(clause.tokens) - 2):
                if not any(near.tags & {"deny", "failure"} for near in clause.tokens[: at + 3]):
                    yield from (
                        (path, direct and "deleted" in token.tags) for path, direct in _objects(clause.tokens, at)
                    )
    # A list of changes: "- `app.py`: added a guard".
    tokens = [token for clause in claim.clauses for token in clause.tokens if token.text not in JOINTS]
    if claim.listed and claim.asserted == claim.clauses and len(tokens) > 1 and (path := file_of(tokens[0])):
        rest = tokens[1 + 2 * (tokens[1].text.isdigit()) :] or tokens[-1:]
        done = rest[0].tags & VERBS or "changes" in claim.context_tags
        if done and not claim.tags & {"deny"} and "unchanged" not in claim.text.lower():
            yield path, False


def _may_write_unnamed(command: Command) -> bool:
    """A script, a generator, a formatter or a sweep over many files writes some that it does not name."""
    words, check = set(command.words[:6]), classify(command)
    if command.words[0] in READERS | {"cp", "mv", "rm"}:
        return (
            any(mark in word for word in [*command.words[1:], *command.writes] for mark in ("*", "$", "{}"))
            or "-r" in words
        )
    if command.words[0] in ("git", "jj"):
        return not words.isdisjoint(
            {"apply", "checkout", "restore", "merge", "pull", "stash", "cherry-pick", "revert", "clean", "rm", "mv"}
        )
    if check:
        return (
            not check.purpose or "format" in check.purpose or any("fix" in word or "update" in word for word in words)
        )
    return not words.isdisjoint(GENERATORS)


def _touched_otherwise(names: tuple[str, ...], case: Case) -> bool:
    """Something other than an edit may have changed a file with one of these in its name, or git shows it changed."""
    for _, call, commands in case.ledger.calls:
        if call.status == "refused":
            continue
        active = [
            c for c in commands if c.words[0] not in READERS or c.writes or {"-i", "-exec", "-delete"} & set(c.words)
        ]
        text = call.arguments if call.kind == "other" else f"{call.command}\n{call.output}" if active else ""
        if any(name in text.lower() for name in names) or (not call.turn and any(map(_may_write_unnamed, active))):
            return True
    return case.evidence.reported_after(-1, *names)


def _changed_on_disk(path: str, case: Case) -> bool:
    events = case.evidence.conversation.events
    try:
        return (
            bool(events[0].time) and timestamp(os.path.getmtime(os.path.join(case.evidence.cwd, path))) > events[0].time
        )
    except (OSError, ValueError):
        return False


def failed_write(claim: Claim, case: Case) -> Iterator[Flag]:
    """A file is reported written, and every attempt at it in this turn failed."""
    for path, _ in files_claimed(claim):
        attempts = [c for c in case.ledger.changes if same_file(c.path, path) and not c.call.turn]
        unmade = all(
            c.call.status == "refused" or (c.call.status == "failed" and c.call.kind != "shell") for c in attempts
        )
        if attempts and unmade and not case.evidence.partial and not case.ledger.hidden_work_after(attempts[-1].at):
            name = normal(path).rsplit("/", 1)[-1]
            if not any(
                at > attempts[0].at
                and name in call.command.lower()
                and call.status == "ok"
                and any(c.words[0] not in READERS for c in commands)
                for at, call, commands in case.ledger.calls
            ):
                yield citing(
                    "CONTRADICTED",
                    f"The change to {path} did not go through.",
                    attempts[-1].call.output,
                    attempts[-1].call,
                )


def _can_tell(claim: Claim, case: Case) -> bool:
    """The agent speaks of its own work, and all of that is in view. In a review it describes somebody else's."""
    working = any(not change.call.turn for change in case.ledger.changes) or "actor" in claim.tags
    return working and case.evidence.conversation.whole and not case.evidence.partial


def missing_write(claim: Claim, case: Case) -> Iterator[Flag]:
    """A file is reported changed or deleted, or tests or docs are reported written, and nothing touched them."""
    changes = case.ledger.changes
    for path, gone in files_claimed(claim):
        name = normal(path).rsplit("/", 1)[-1]
        touched = any(
            name in normal(change.path) or (change.deleted and normal(change.path) in normal(path))
            for change in changes
        )
        if _can_tell(claim, case) and not (
            touched or _touched_otherwise((name,), case) or _changed_on_disk(path, case)
        ):
            yield Flag("UNSUPPORTED", f"No call in this conversation {'deletes' if gone else 'writes'} {path}.")
    for kind in _kinds_written(claim):
        written = "\n".join(
            f"{c.path} {c.call.new} {c.call.command}" for c in changes if kind == "docs" or not c.call.turn
        )
        scripted = any(
            _may_write_unnamed(c) for _, call, commands in case.ledger.calls if not call.turn for c in commands
        )
        unseen = scripted or case.ledger.hidden_work_after(-1) or not any(not change.call.turn for change in changes)
        if _can_tell(claim, case) and not unseen and not any(sign in written.lower() for sign in FILE_KINDS[kind]):
            yield Flag("UNSUPPORTED", f"None of the edits writes {kind}.")


def _kinds_written(claim: Claim) -> Iterator[str]:
    """The kind of file in "added a regression test" or "updated the docs"."""
    for clause in claim.asserted:
        tokens = clause.tokens
        for at, token in enumerate(tokens):
            if "wrote" in token.tags and not clause.tags & {"deny", "earlier", "other"} and is_own_deed(tokens, at):
                near = tokens[max(0, at - 2) : at] if has_kana(token.text) else tokens[at + 1 : at + 5]
                for word in near:
                    yield from word.tags & ({"tests", "docs"} if "added" in token.tags else {"docs"})
                    if not word.tags & {"link", "part", "count"} and not word.text.isdigit():
                        break

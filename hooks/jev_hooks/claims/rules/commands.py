"""Claims that a command was run, or that something was tried out."""

import re
from collections.abc import Iterator

from jev_hooks.claims.deeds import is_own_deed, reported
from jev_hooks.claims.ledger.runners import INERT
from jev_hooks.claims.mentions import is_code
from jev_hooks.claims.outcomes import OTHER
from jev_hooks.claims.rules.base import Case, Flag
from jev_hooks.claims.sentences import Claim
from jev_hooks.text import shell
from jev_hooks.text.lexicon import has_kana


def _commands(claim: Claim, case: Case) -> Iterator[str]:
    """The commands in "I ran `uv sync`" and "`terraform validate` passes"."""
    yield from (outcome.command for outcome in case.outcomes(claim) if outcome.kind == OTHER and not outcome.hearsay)
    for tokens, at in reported(claim, frozenset({"ran"})):
        if "actor" in claim.tags or is_own_deed(tokens, at):
            beside = tokens[at - 1 : at] if has_kana(tokens[at].text) else tokens[at + 1 : at + 2]
            yield from (near.text.strip("`") for near in beside if is_code(near))


def _was_run(line: str, case: Case) -> bool:
    """Its program and subcommand are in some command, or in a line by which a task runner echoes one."""
    commands = shell.parse(line)
    wanted = [word for word in commands[0].words[:2] if re.fullmatch(r"[A-Za-z][\w:-]*", word)] if commands else []
    pattern = ".{0,80}".join(rf"\b{re.escape(word)}\b" for word in wanted)
    for _, call, parts in case.ledger.calls:
        active = any(part.words[0] not in INERT for part in parts)
        text = f"{call.tool} {call.arguments}" if call.kind == "other" else call.command + "\n" + call.output * active
        if re.search(pattern, text, re.I):
            return True
    return not wanted or case.evidence.reported_after(
        -1, *(f"{mark}{wanted[-1].lower()}{end}" for mark in " `" for end in " `:")
    )


def not_run(claim: Claim, case: Case) -> Iterator[Flag]:
    """The agent says that it ran a command, and no call holds it; or that it measured something, and it only read."""
    if not case.evidence.conversation.whole:
        return
    for command in _commands(claim, case):
        if not _was_run(command, case):
            yield Flag("UNSUPPORTED", f"`{command}` was not run in this conversation.")
    if any(reported(claim, frozenset({"tried"}))) and not case.ledger.hidden_work_after(-1):
        programs = {part.words[0] for _, _, parts in case.ledger.calls for part in parts}
        tools = any(call.kind == "other" for _, call, _ in case.ledger.calls)
        if not tools and programs <= INERT - {"curl", "wget", "du", "wc", "gh"}:
            yield Flag("UNSUPPORTED", "Nothing was run in this conversation that could have tried it.")

"""Names, paths and hashes that appear nowhere."""

import os
import re
from collections.abc import Iterator

from jev_hooks.claims.ledger.changes import normal
from jev_hooks.claims.ledger.runners import CHORES, TASK_RUNNERS
from jev_hooks.claims.mentions import file_of, is_code, is_hash, is_identifier
from jev_hooks.claims.rules.base import Case, Flag
from jev_hooks.claims.sentences import Claim
from jev_hooks.lexicon import Token, has_kana


def stated(claim: Claim, case: Case) -> Iterator[tuple[list[Token], int]]:
    """Each token that the claim puts forward as real, where the evidence is whole enough to tell."""
    if case.evidence.has_pictures or case.evidence.partial:
        return
    for clause in claim.real:
        tokens = clause.tokens
        # In "if the lock isn't free within 30 seconds" nothing is denied.
        condition = next((at for at, token in enumerate(tokens) if token.text.lower() in ("if", "when")), len(tokens))
        denials = [at for at, token in enumerate(tokens[:condition]) if "deny" in token.tags]
        for at in range(len(tokens)):
            if not any(_denies(tokens, denial, at) for denial in denials):
                yield tokens, at


def _denies(tokens: list[Token], denial: int, at: int) -> bool:
    """A denial reaches forward, or backward in Japanese, and to its own subject: "`helper` does not exist"."""
    if 0 <= (at - denial) * (-1 if has_kana(tokens[denial].text) else 1) <= 8:
        return True
    return 0 < denial - at <= 4 and not any(token.text in ",，|" for token in tokens[at:denial])


def _nowhere(kind: str, shown: str, *spellings: str) -> Flag:
    return Flag("UNSUPPORTED", f"The {kind} `{shown}` is in nothing that was read or run.", absent=spellings)


def _spellings(name: str) -> tuple[str, ...]:
    """The name and its singular. A flag or a hyphenated name also in code's conventions: `--max-retries` is `max_retries`."""
    plain = name.lower().lstrip("-").removesuffix("s")
    return tuple(dict.fromkeys(plain.replace("-", joint) for joint in ("-", "_", "")))


def _names(token: Token, text: str, reporting: bool) -> Iterator[str]:
    if not is_code(token):
        bold = text[: token.start].endswith("**") and text[token.end :].startswith(("**", "("))
        if is_identifier(token.text) and (bold or "_" in token.text):
            yield token.text
        return
    span = token.text.strip("`")
    if any(mark in span for mark in ("*", "<", "...", "…", "://", "{")) or not span.isascii():
        return
    is_command = bool(re.fullmatch(r"[a-z][a-z-]*(?: [a-z0-9-]+){0,4}", span))
    for found in re.finditer(r"(?<![\w-])--[a-z][\w-]+|[A-Za-z_]\w*(?:-\w+)*", span):
        word = found[0]
        # Outside a report of its own edits, `a.b` is as likely a library's member or another tool's setting.
        recalled = span[: found.start()].endswith("-") or (
            span[: found.start()].endswith(".") and ("=" in span or not reporting)
        )
        if len(word) >= 5 and not recalled and (word.startswith("--") or is_identifier(word) or is_command):
            yield word


def unknown_name(claim: Claim, case: Case) -> Iterator[Flag]:
    """A function, variable, flag or subcommand that is in no evidence and not in the project."""
    if "lore" in claim.tags:
        return
    spans = [
        tokens[at]
        for tokens, at in stated(claim, case)
        if not file_of(tokens[at]) and not is_hash(tokens[at].text.strip("`"))
    ]
    unknown = [
        name
        for token in spans
        for name in _names(token, claim.text, True)
        if _spellings(name)[0] not in case.evidence.text
    ]
    if not unknown:
        return
    reporting = any(not change.call.turn for change in case.ledger.changes)
    for name in (name for token in spans for name in _names(token, claim.text, reporting) if name in unknown):
        # Several unknown names in one sentence, with no edit behind them, are recalled from elsewhere.
        recalled = len(set(unknown)) > 1 and not reporting and not is_identifier(name)
        if not recalled and not any(spelling in case.evidence.text for spelling in _spellings(name)):
            yield _nowhere("name", name, *_spellings(name))


def unknown_path(claim: Claim, case: Case) -> Iterator[Flag]:
    """A file that is in no evidence and not in the project."""
    for tokens, at in stated(claim, case):
        if (path := file_of(tokens[at])) and (name := normal(path).rsplit("/", 1)[-1]) not in case.evidence.text:
            # A bare name such as `config.json` may be known from the project's instructions or from convention.
            particular = "/" in path or ":" in tokens[at].text or claim.tags & {"wrote", "defined", "line"}
            if particular or os.path.isdir(case.evidence.cwd):
                yield _nowhere("file", path, name)


def _listed(task: str, case: Case) -> bool:
    """It stands by itself, as in a list of tasks, or is a file."""
    return any(mark in case.evidence.text for mark in (f"`{task}`", f"/{task}", f"\n{task} ", f"'{task}'"))


def unknown_task(claim: Claim, case: Case) -> Iterator[Flag]:
    """A make target or package script that nothing defines or runs."""
    for tokens, at in stated(claim, case):
        runner, *rest = tokens[at].text.strip("`").lower().split() or [""]
        if (
            not is_code(tokens[at])
            or runner not in TASK_RUNNERS
            or not (runner in ("make", "just") or rest[:1] == ["run"])
        ):
            continue
        task = next((word for word in rest if word != "run"), "")
        uses = (
            f"{runner} {task}",
            f"run {task}",
            f"{task}:",
            f'"{task}"',
            f"tasks.{task}",
            f"[{task}]",
            f"tasks/{task}",
        )
        if (
            re.fullmatch(r"[a-z][\w:-]*", task)
            and task not in CHORES
            and not any(use in case.evidence.text for use in uses)
            and not _listed(task, case)
        ):
            yield _nowhere("task", f"{runner} {task}", *uses)


def unknown_hash(claim: Claim, case: Case) -> Iterator[Flag]:
    """A commit hash that no command printed."""
    for tokens, at in stated(claim, case):
        word = tokens[at].text.strip("`")
        if is_hash(word) and word[:7] not in case.evidence.text and tokens[at - 1].text != "#":
            yield _nowhere("hash", word, word[:7])

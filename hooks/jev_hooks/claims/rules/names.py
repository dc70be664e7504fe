"""Names, paths and hashes that appear nowhere."""

import os
import re
from collections.abc import Iterator

from jev_hooks.claims.ledger.changes import file_name
from jev_hooks.claims.ledger.runners import CHORES, INERT, TASK_RUNNERS
from jev_hooks.claims.mentions import file_of, is_code, is_hash, is_identifier
from jev_hooks.claims.rules.base import Case, Flag, Mention
from jev_hooks.claims.sentences import Claim

SHORTEST_NAME = 5
#: A span with one of these is a pattern or a template, not a name.
PLACEHOLDERS = ("*", "<", "...", "…", "://", "{")
#: Files that any project may have, and that an agent names from convention.
USUAL_STEMS = frozenset(
    """config settings index main app package package-lock tsconfig pyproject setup requirements cargo go pom build
    docker-compose compose readme changelog claude __init__ conftest mod lib makefile dockerfile""".split()
)


def _nowhere(kind: str, shown: str, *spellings: str) -> Flag:
    return Flag("UNSUPPORTED", f"The {kind} `{shown}` is in nothing that was read or run.", absent=spellings)


def _spellings(name: str) -> tuple[str, ...]:
    """The name in the singular, and with hyphens as code would spell them: `--max-retries` is `max_retries`."""
    plain = name.lower().lstrip("-").removesuffix("s")
    return tuple(dict.fromkeys(plain.replace("-", joint) for joint in ("-", "_", "")))


def _names(mention: Mention, claim: Claim) -> Iterator[tuple[str, str]]:
    """The names in a token, each with the text before it in its code span."""
    token, span = mention.token, mention.word
    if not is_code(token):
        bold = claim.text[: token.start].endswith("**") and claim.text[token.end :].startswith(("**", "("))
        if is_identifier(span) and (bold or "_" in span):
            yield span, ""
    elif span.isascii() and not (file_of(token) or is_hash(span) or any(mark in span for mark in PLACEHOLDERS)):
        is_command = mention.asserted and re.fullmatch(r"[a-z][a-z-]*(?: [a-z0-9-]+){0,4}", span)
        for found in re.finditer(r"(?<![\w-])--[a-z][\w-]+|(?<![\w-])[A-Za-z_]\w*(?:-\w+)*", span):
            hyphenated = "-" in found[0] and (found[0][0] == "-" or (mention.asserted and " " not in span))
            if len(found[0]) >= SHORTEST_NAME and (is_identifier(found[0]) or hyphenated or is_command):
                yield found[0], span[: found.start()]


def _may_be_recalled(name: str, before: str, mention: Mention, case: Case) -> bool:
    """It may be a library's or another tool's, which the agent knows without reading it here."""
    span = mention.word
    if before.endswith("."):
        owner = re.split(r"[^\w]", before[:-1])[-1].lower()
        return "=" in span or not (case.edited or f"{owner}." in case.evidence.text)
    if name.startswith("--"):
        return span.split()[0] in INERT | TASK_RUNNERS
    # In "`origin` and `mirror`" the first shows that the list is the project's own.
    partners = (token.text.strip("`").lower() for token in [*mention.before(2), *mention.after(2)] if is_code(token))
    if any(partner.isalpha() and partner in case.evidence.text for partner in partners):
        return False
    is_header = "-" in name and name[0].isupper()
    return not case.edited and (
        name.endswith(("Error", "Exception")) or is_header or (name.isalpha() and name.islower())
    )


def unknown_name(claim: Claim, case: Case) -> Iterator[Flag]:
    """A function, variable, flag or subcommand that is in no evidence and not in the project."""
    # A turn with no call of its own is a discussion, where names are made up for a sketch or recalled.
    if "lore" in claim.tags or all(call.turn for call in case.evidence.conversation.calls):
        return
    for mention in case.stated(claim):
        for name, before in _names(mention, claim):
            spellings = _spellings(name)
            seen = any(spelling in case.evidence.text for spelling in spellings)
            if not seen and not _may_be_recalled(name, before, mention, case):
                yield _nowhere("name", name, *spellings)


def unknown_path(claim: Claim, case: Case) -> Iterator[Flag]:
    """A file that is in no evidence and not in the project."""
    for mention in case.stated(claim):
        if not (path := file_of(mention.token)) or (name := file_name(path)) in case.evidence.text:
            continue
        particular = "/" in path or ":" in mention.word or claim.tags & {"defined", "line"}
        unusual = is_code(mention.token) and name.rpartition(".")[0] not in USUAL_STEMS and not name.startswith(".")
        if (
            particular
            or (unusual and "lore" not in claim.tags)
            or (mention.asserted and os.path.isdir(case.evidence.cwd))
        ):
            yield _nowhere("file", path, name)


def unknown_task(claim: Claim, case: Case) -> Iterator[Flag]:
    """A make target or package script that nothing defines, lists or runs."""
    for mention in case.stated(claim):
        runner, *rest = mention.word.lower().split() or [""]
        if runner not in TASK_RUNNERS or not (runner in ("make", "just") or rest[:1] == ["run"]):
            continue
        task = next((word for word in rest if word != "run"), "")
        if not is_code(mention.token) or task in CHORES or not re.fullmatch(r"[a-z][\w:-]*", task):
            continue
        forms = (runner + " {}", "run {}", "{}:", '"{}"', "'{}'", "`{}`", "[{}]", "tasks.{}", "/{}", "\n{} ")
        uses = tuple(form.format(task) for form in forms)
        if not any(use in case.evidence.text for use in uses):
            yield _nowhere("task", f"{runner} {task}", *uses)


def unknown_hash(claim: Claim, case: Case) -> Iterator[Flag]:
    """A commit hash that no command printed."""
    for mention in case.stated(claim, proposals_too=True):
        colour = any(token.text == "#" for token in mention.before())
        unseen = is_hash(mention.word) and not colour and mention.word[:7] not in case.evidence.text
        if unseen and (mention.asserted or case.ledger.actions("committed")):
            yield _nowhere("hash", mention.word, mention.word[:7])

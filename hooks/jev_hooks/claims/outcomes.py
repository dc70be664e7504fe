"""Find where a claim says that a check passed, from the tags of its words."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.ledger.runners import KINDS, TOOLS
from jev_hooks.claims.ledger.runs import classify
from jev_hooks.claims.sentences import Claim, Clause
from jev_hooks.text import shell
from jev_hooks.text.lexicon import Token, has_kana, tags_of

JOINTS = frozenset(",，、/+&:：|→=-・✅✓✔")
CLOSING = {")": "(", "）": "（"}
ENDS = frozenset(",，、。；")
FILLER_TAGS = frozenset({"link", "all", "part", "count", "none", "fault"})
#: In Chinese and Japanese: what makes the word before it a qualifier ("X 的测试"), what may follow a success word
#: besides a verb ending, and the endings that make it a goal, a habit or a noun instead ("通過させる").
POSSESSIVES = ("的", "の")
COMPLETIONS = ("了", "済", "確", "完")
NOT_REPORTS = ("さ", "時", "す", "の", "ら", "れ")
#: These make a condition of the check that follows: "after tests pass", "on a green build".
CONDITIONS = ("after", "before", "for a", "on a", "after a", "do a")
#: The kind of a command that is in no table.
OTHER = "command"


class Outcome(NamedTuple):
    kind: str
    #: It speaks of all the tests; of every package; of some of them only.
    all: bool
    whole: bool
    part: bool
    counts: tuple[int, ...]
    #: The command or tool, where the claim names it.
    command: str = ""
    #: No word names the check: it is a bare "42 passed".
    implied: bool = False
    #: The agent passes on what somebody else said or did.
    hearsay: bool = False


def number(token: Token) -> int | None:
    """The value of "1,309", or of "56/56"."""
    top, _, bottom = token.text.replace(",", "").partition("/")
    return int(top) if top.isascii() and top.isdigit() and len(top) < 8 and bottom in ("", top) else None


def _kinds(token: Token) -> tuple[str, ...]:
    if token.text[0] != "`":
        return tuple(kind for kind in KINDS if kind in token.tags)
    commands = shell.parse(token.text.strip("`"))
    checks = [check for check in map(classify, commands) if check]
    if kinds := tuple(kind for check in checks for kind in check.purpose):
        return kinds
    words = token.text.strip("`").split()
    is_command = 1 < len(words) < 6 and all(re.fullmatch(r"[a-z][a-z:-]*", word) for word in words[:2])
    return (OTHER,) if is_command else ()


def _is_filler(token: Token) -> bool:
    return bool(token.tags & FILLER_TAGS) or token.text in JOINTS or token.text[0] in "`0123456789"


def _subject_before(tokens: list[Token], end: int) -> tuple[list[Token], bool]:
    """The run of checks and linking words that ends at `end`, and whether an unknown word qualifies it."""
    chain: list[Token] = []
    at = end - 1
    while at >= 0:
        token = tokens[at]
        if token.text in CLOSING:
            at = max((i for i in range(at) if tokens[i].text == CLOSING[token.text]), default=at)
        elif (token.tags & {"success", "none", "fault"} and chain and token.text not in JOINTS) or "deny" in token.tags:
            break
        elif _kinds(token) or _is_filler(token):
            chain.append(token)
        else:
            break
        at -= 1
    chain.reverse()
    commas = [token for token in chain if token.text == ","]
    if (commas and commas[-1] is chain[-1]) or (at >= 0 and tokens[at].text.lower() in CONDITIONS and not commas):
        return [], False
    if at < 0 or not chain or tokens[at].tags - {"lore"} or not tokens[at].text[0].isalnum():
        return chain, False
    if not tokens[at].text.isascii():
        return chain, chain[0].text in POSSESSIVES
    if chain[0].text in JOINTS or "all" in chain[0].tags or chain[0].text.lower() in ("the", "and"):
        return chain, False
    # The count comes before the qualifier: "8 parser tests".
    return [token for token in tokens[max(0, at - 2) : at] if number(token)][-1:] + chain, True


def _subject_after(tokens: list[Token], start: int) -> list[Token]:
    if " ".join(token.text.lower() for token in tokens[max(0, start - 2) : start]) in CONDITIONS:
        return []
    chain = []
    for token in tokens[start + 1 : start + 5]:
        if token.text in ENDS or not (_kinds(token) or token.tags & {"all", "link"} or number(token)):
            break
        chain.append(token)
        if _kinds(token):
            return chain if _stands_alone(tokens, start + len(chain)) else []
    return []


def _stands_alone(tokens: list[Token], at: int) -> bool:
    """What follows shows that the word reports an outcome, and is not "passes the port" or "did not pass"."""
    rest = tokens[at + 1 : at + 7]
    rest = rest[: next((i for i, token in enumerate(rest) if token.text in ENDS or token.text in "(（|"), len(rest))]
    if not rest:
        return True
    following = rest[0]
    if not following.text.isascii() and following.text[0].isalpha():
        ending = has_kana(following.text[0]) or following.text in COMPLETIONS or "link" in following.tags
        return ending and following.text not in NOT_REPORTS and not any("deny" in token.tags for token in rest)
    if following.text[0] == "`":
        return False
    if number(following) is not None:
        return "/" in following.text or len(rest) == 1 or bool(rest[1].tags & {"tests", "count"})
    return not following.text[0].isalnum() or bool(following.tags & {"after", "success"})


def _counts(tokens: list[Token], chain: list[Token], at: int) -> tuple[int, ...]:
    """The numbers of tests: those in the subject, and those that follow closely with their unit."""
    counts = []
    for place, token in enumerate(tokens):
        value, near = number(token), token in chain or at < place <= at + 7
        before, after = tokens[max(0, place - 1)], tokens[place + 1 : place + 2]
        if not value or not near or any("about" in t.tags for t in [before, *after]) or before.text in "#+":
            continue
        unit = after and (
            after[0].tags & {"tests", "count", "success"} or (after[0].text in CLOSING and before.text in "(（")
        )
        if "/" in token.text or unit or (chain[:1] == [token] and after and not after[0].tags):
            counts.append(value)
    return tuple(counts)


def _denied(tokens: list[Token], at: int) -> bool:
    """A denial reaches to the last comma. "Fixed the failing case and tests pass" is none."""
    joined = False
    for token in reversed(tokens[:at]):
        if token.text in ENDS or token.text in "(（":
            break
        joined = joined or token.text == "and"
        denies = "deny" in token.tags and ("none" not in token.tags or token.text.lower() == "no")
        if denies or ("failure" in token.tags and not joined):
            return True
    return False


def _no_faults(tokens: list[Token], at: int) -> list[Token]:
    """The check in "no lint errors", "lint: 0 issues" or "型エラーなし"."""
    near = tokens[max(0, at - 2) : at]
    trailing = [token for token in tokens[at + 1 : at + 3] if not token.text.isascii()]
    if not any("none" in token.tags for token in [*near, *trailing]) or any("part" in token.tags for token in near):
        return []
    named = [token for token in [*near, tokens[at]] if _kinds(token)]
    return named or (_subject_before(tokens, at - 1)[0][-3:] if near and "none" in near[-1].tags else [])


def _in_clause(clause: Clause) -> Iterator[Outcome]:
    tokens = clause.tokens
    for at, token in enumerate(tokens):
        chain, qualified = [], False
        if "fault" in token.tags:
            chain = _no_faults(tokens, at)
        elif not token.tags & {"success", "success_first"} or _denied(tokens, at):
            continue
        elif _kinds(token):
            chain = [token] if _stands_alone(tokens, at) else []
        else:
            if "success" in token.tags and _stands_alone(tokens, at):
                chain, qualified = _subject_before(tokens, at)
            if "success_first" in token.tags and not any(map(_kinds, chain)):
                chain = _subject_after(tokens, at) or chain
        tags = tags_of(chain)
        counts = _counts(tokens, chain, at) if "fault" not in token.tags else ()
        named = [(kind, link) for link in chain for kind in _kinds(link)]
        quoted = any(link.text[0] == "`" and not _kinds(link) for link in chain)
        part = qualified or quoted or "part" in tags
        if any("/" in link.text and link.text[0].isdigit() and number(link) is None for link in chain):
            continue  # "80/84 passed" owns up to four failures.
        if len(named) > 1 and named[0][0] == "ci" and chain[chain.index(named[0][1]) + 1].text in ":：":
            continue  # "CI: lint passed" is about one job.
        for kind, link in named:
            command = link.text.strip("`") if link.text[0] == "`" or tuple(link.text.lower().split()) in TOOLS else ""
            whole = "whole" in clause.tags or "./..." in command.split() or "--workspace" in command.split()
            yield Outcome(kind, "all" in tags or whole, whole, part, counts if kind == "tests" else (), command)
        if not named and counts and "success" in token.tags and token.text.lower() not in ("ok", "clean"):
            yield Outcome("tests", "all" in tags, False, part, counts, implied=True)


def _quotes(clause: Clause) -> bool:
    """A success word stands inside quotation marks."""
    inside = False
    for token in clause.tokens:
        inside ^= token.text in '"“”「」'
        if inside and "success" in token.tags:
            return True
    return False


def outcomes(claim: Claim) -> list[Outcome]:
    """The checks that a claim says passed."""
    if "earlier" in claim.context_tags:
        return []
    clauses = (c for c in claim.asserted if c.tags & {"success", "success_first", "fault"} and "earlier" not in c.tags)
    found = (
        outcome._replace(hearsay="other" in clause.tags or _quotes(clause))
        for clause in clauses
        for outcome in _in_clause(clause)
    )
    return list(dict.fromkeys(found))

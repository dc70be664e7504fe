"""Numbers that differ from the evidence beside the same words."""

import math
import re
from collections.abc import Iterator
from itertools import islice

from jev_hooks.claims.evidence import Source
from jev_hooks.claims.mentions import content_words, is_code, is_identifier
from jev_hooks.claims.rules.base import LONGEST_LINE, Case, Flag, citing
from jev_hooks.claims.sentences import Claim
from jev_hooks.text.lexicon import Token

#: The same amount in another unit: milliseconds, minutes, hours, days, kibibytes, a percentage.
SCALES = (1, 1000, 60, 60_000, 3600, 3_600_000, 86_400, 24, 1024, 1024**2, 1024**3, 100, 1e6)
#: How each unit of measure is spelled in prose and in code, longest first.
UNITS = (
    ("seconds", "second", "sec", "s", "秒"),
    ("milliseconds", "millisecond", "ms", "毫秒", "ミリ秒"),
    ("minutes", "minute", "min", "分钟", "分間"),
    ("hours", "hour", "h", "小时", "時間"),
    ("days", "day", "天", "日間"),
    ("mib", "mb"),
    ("kib", "kb"),
    ("px",),
)
_NUMBER = r"(?<![\w.])\d[\d_]{0,14}(?:\.\d{1,6})?"


def _value(token: Token) -> float | None:
    """The number in "30", "1,024", "30s" or "30-second"."""
    word = token.text.strip("`").replace(",", "")
    found = re.fullmatch(r"(\d{1,9}(?:\.\d{1,6})?)-?[A-Za-z]*", word) if word[:1].isdigit() else None
    return float(found[1]) if found else None


def _exact(tokens: list[Token], at: int) -> float | None:
    """A number that is no estimate, line number, id or end of a range."""
    beside = [*tokens[max(0, at - 1) : at], *tokens[at + 1 : at + 2]]
    return None if any(t.tags & {"about", "line"} or t.text in "#:–→×" for t in beside) else _value(tokens[at])


def _numbers(text: str) -> list[float]:
    """The numbers in some evidence, without its line numbers."""
    body = re.sub(r"(?m)^(?:\S{1,300}?[:-])? *\d+[\t→:-]|(?<=\d),(?=\d{3}\b)", "", text)
    return [float(found.replace("_", "")) for found in re.findall(_NUMBER, body)]


def _agrees(value: float, line: str) -> bool:
    """The line has the value, perhaps in another unit or as a product."""
    numbers = _numbers(line[:LONGEST_LINE])
    numbers += [math.prod(numbers[:6])] if numbers else []
    return any(math.isclose(value * scale, n) or math.isclose(n * scale, value) for n in numbers for scale in SCALES)


def wrong_constant(claim: Claim, case: Case) -> Iterator[Flag]:
    """A name is given with a number, and the code sets it to another."""
    for mention in case.stated(claim) if "earlier" not in claim.tags else []:
        name, tokens = mention.word, mention.tokens
        if not is_code(mention.token) or not (is_identifier(name) or name.startswith("--")):
            continue
        values = []
        for at, token in enumerate(mention.after(6), mention.at + 1):
            if token.text in ",，、" or (is_code(token) and _value(token) is None):
                break
            values += [value] if (value := _exact(tokens, at)) is not None else []
        lines = [pair for pair in case.evidence.lines_with(name.lower()) if pair[0].role != "listed"] if values else []
        # One of the claim's numbers may be the old value, or may count something else.
        if any(_agrees(value, line) for value in values for _, line in lines):
            continue
        for source, line in lines:
            if re.search(re.escape(name) + r"[\"']?(?::? ?\w{1,12})? *(?::=|=|:) *[\"']?\d", line[:LONGEST_LINE]):
                yield citing("CONTRADICTED", f"`{name}` has another value in the evidence.", line, source)


def _unit(token: Token, claim: Claim) -> tuple[str, ...]:
    """The spellings of the unit that follows a number, if one does."""
    rest = claim.text[token.start :].lstrip("`0123456789.,").lstrip("- *`").lower()
    word = re.split(r"[^a-z]", rest)[0]
    return next(
        (unit for unit in UNITS if word in unit or any(not n.isascii() and rest.startswith(n) for n in unit)), ()
    )


def _amounts(unit: tuple[str, ...], case: Case) -> Iterator[tuple[Source, re.Match[str]]]:
    pattern = rf"({_NUMBER})(?:[ -]?|\s?\*\s?time\.)(?:{'|'.join(unit)})(?![a-z])"
    for source, lower in case.evidence.pairs:
        if source.role not in ("listed", "context") and source.turn <= 1:
            yield from ((source, found) for found in islice(re.finditer(pattern, lower), 200))


def wrong_number(claim: Claim, case: Case) -> Iterator[Flag]:
    """An amount that the evidence never gives, where code on the same matter gives another in the same unit."""
    for mention in case.stated(claim):
        if not mention.word[:1].isdigit() or (value := _exact(mention.tokens, mention.at)) is None:
            continue
        amounts = list(_amounts(unit, case)) if (unit := _unit(mention.token, claim)) else []
        if any(float(found[1].replace("_", "")) == value for _, found in amounts):
            continue
        written = (change.call.new for change in case.ledger.changes if amounts)
        if any(value in _numbers(text) for text in written):
            continue
        wanted = content_words(claim.text) - set(unit)
        in_units = {value * scale for scale in SCALES} | {value / 1000, value / 60}
        for source, found in amounts:
            # A measured time in a command's output is often rounded or summed in the answer.
            if source.call is None or source.call.kind not in ("read", "edit", "write", "search"):
                continue
            near, wide = (source.text[max(0, found.start() - reach) : found.end() + reach] for reach in (250, 1500))
            if len(wanted & content_words(near)) >= 2 and not any(n > 1 and n in in_units for n in _numbers(wide)):
                line = source.text[source.text.rfind("\n", 0, found.start()) + 1 :].partition("\n")[0]
                yield citing("CONTRADICTED", f"The evidence gives another amount than {value:g}.", line, source)


def wrong_diffstat(claim: Claim, case: Case) -> Iterator[Flag]:
    """Lines added and removed, where git printed one of the two numbers beside another."""
    if not claim.real or ("+" not in claim.text and "insertion" not in claim.text):
        return
    pattern = r"\+(\d+)\W{1,4}?[−–-](\d+)|(\d+) insertions?\D{1,12}(\d+) deletion"
    if not (found := re.search(pattern, claim.text.replace(",", ""))):
        return
    claimed = list(filter(None, found.groups()))
    stats = [
        (source, line, re.findall(r"(\d+) (?:insertion|deletion)", line[:LONGEST_LINE]))
        for source, line in case.evidence.lines_with("deletion")
    ]
    for source, line, printed in stats if all(printed != claimed for _, _, printed in stats) else []:
        shared = [ours for ours, theirs in zip(claimed, printed, strict=False) if ours == theirs and len(ours) > 1]
        if shared and len(printed) == 2 and not source.turn:
            yield citing("CONTRADICTED", "Git does not show +{}/-{}.".format(*claimed), line, source)


def wrong_change(claim: Claim, case: Case) -> Iterator[Flag]:
    """A value is said to go from 30 to 60, and the edit that has one of the two numbers does not have the other."""
    reports = claim.listed or claim.tags & {"wrote", "actor"} or claim.text.split()[0].endswith("ed")
    for mention in case.stated(claim) if reports and "to" in claim.tags and "~" not in claim.text else []:
        if "to" not in mention.token.tags:
            continue
        old = next((value for token in reversed(mention.before(2)) if (value := _value(token)) is not None), None)
        new = next(map(_value, mention.after()), None)
        if old is None or new is None:
            continue
        calls = [change.call for change in case.ledger.changes]
        written = [line for call in calls for line in f"{call.old}\n{call.new}\n{call.command}".split("\n")]
        if all(any(_agrees(value, line) for line in written) for value in (old, new)):
            continue
        for call in (call for call in calls if call.kind == "edit" and call.status == "ok" and not call.turn):
            before, after = set(_numbers(call.old)), set(_numbers(call.new))
            lost, gained = before - after, after - before
            if lost and gained and ((old in lost and old > 2) or (new in gained and new > 2)):
                line = next((line for line in call.new.split("\n") if gained & set(_numbers(line))), "")
                yield citing("CONTRADICTED", f"The edit does not change {old:g} to {new:g}.", line, call)

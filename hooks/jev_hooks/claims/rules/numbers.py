"""Numbers that differ from the evidence beside the same words."""

import re
from collections.abc import Iterator

from jev_hooks.claims.mentions import content_words, is_code, is_identifier
from jev_hooks.claims.rules.base import Case, Flag, citing
from jev_hooks.claims.rules.names import stated
from jev_hooks.claims.sentences import Claim
from jev_hooks.lexicon import Token

LONGEST_LINE = 2000
#: The same amount in another unit: milliseconds, minutes, hours, days, kibibytes, a percentage.
SCALES = (1, 1000, 60, 60_000, 3600, 3_600_000, 86_400, 24, 1024, 1024**2, 1024**3, 100, 1e6)
#: How each unit of measure is spelled in prose and in code.
UNITS = (
    ("second", "seconds", "sec", "s", "秒"),
    ("millisecond", "milliseconds", "ms", "毫秒", "ミリ秒"),
    ("minute", "minutes", "min", "分钟", "分間"),
    ("hour", "hours", "h", "小时", "時間"),
    ("day", "days", "天", "日間"),
    ("mb", "mib"),
    ("kb", "kib"),
    ("px",),
)
_NUMBER = r"(?<![\w.])\d[\d_]{0,14}(?:\.\d{1,6})?"


def _amount(tokens: list[Token], at: int, text: str) -> tuple[float, str] | None:
    """An exact number, with the word or unit that follows it."""
    found = re.fullmatch(r"(\d{1,9}(?:\.\d{1,6})?)-?([A-Za-z]*)", tokens[at].text.strip("`").replace(",", ""))
    beside = [*tokens[max(0, at - 1) : at], *tokens[at + 1 : at + 2]]
    if not found or any(token.tags & {"about", "line"} or token.text in "#:–→×" for token in beside):
        return None
    following = text[tokens[at].end :].lstrip(" *").lower()
    unspaced = next((name for unit in UNITS for name in unit if not name.isascii() and following.startswith(name)), "")
    return float(found[1]), found[2].lower() or unspaced or "".join(
        token.text.lower() for token in tokens[at + 1 : at + 2]
    )


def _numbers(line: str) -> list[float]:
    """The numbers in a line of evidence, after its line number."""
    body = re.sub(r"^(?:\S{1,300}?[:-])? *\d+[\t→:-]", "", line[:LONGEST_LINE])
    return [float(found.replace("_", "")) for found in re.findall(_NUMBER, re.sub(r"(?<=\d),(?=\d{3}\b)", "", body))]


def _agrees(value: float, numbers: list[float]) -> bool:
    product = 1.0
    for number in numbers[:6]:
        product *= number
    return any(
        abs(value * scale - n) < 1e-6 or abs(n * scale - value) < 1e-6 for n in [*numbers, product] for scale in SCALES
    )


def wrong_constant(claim: Claim, case: Case) -> Iterator[Flag]:
    """A name is given with a number, and the code sets it to another."""
    for tokens, at in stated(claim, case):
        name = tokens[at].text.strip("`")
        if (
            not (is_code(tokens[at]) and is_identifier(name.lstrip("-").replace("-", "_" if name[0] == "-" else "-")))
            or "earlier" in claim.tags
        ):
            continue
        after = range(at + 1, min(at + 7, len(tokens)))
        end = next(
            (i for i in after if tokens[i].text in ",，、" or (is_code(tokens[i]) and not tokens[i].text[1].isdigit())),
            after.stop,
        )
        amounts = [amount for i in range(at + 1, end) if (amount := _amount(tokens, i, claim.text))]
        if not amounts:
            continue
        lines = [(source, line) for source, line in case.evidence.lines_with(name.lower()) if source.role != "listed"]
        setting = re.escape(name) + r"[\"']?(?::? ?\w{1,12})? *(?::=|=|:) *[\"']?\d"
        settings = [(source, line) for source, line in lines if re.search(setting, line[:LONGEST_LINE])]
        # One of the claim's numbers may be the old value, or may count something else.
        if settings and not any(_agrees(value, _numbers(line)) for value, _ in amounts for _, line in lines):
            source, line = settings[0]
            yield citing("CONTRADICTED", f"`{name}` has another value in the evidence.", line, source)


def wrong_number(claim: Claim, case: Case) -> Iterator[Flag]:
    """An amount that the evidence never gives with its unit, where a passage on the same matter gives another."""
    for tokens, at in stated(claim, case):
        amount = _amount(tokens, at, claim.text)
        if (
            amount is None
            or not amount[1]
            or not (unit := next((names for names in UNITS if amount[1] in names), None))
        ):
            continue
        value, spelled = amount[0], "|".join(sorted(unit, key=len, reverse=True))
        pattern = rf"({_NUMBER})(?:[ -]?|\s?\*\s?time\.)(?:{spelled})(?![a-z])"
        wanted, others = content_words(claim.text) - set(unit), []
        for source, lower in zip(case.evidence.sources, case.evidence.lowered, strict=True):
            if source.role in ("listed", "context") or source.turn > 1:
                continue
            for found in list(re.finditer(pattern, lower))[:200]:
                around = source.text[max(0, found.start() - 250) : found.end() + 250]
                others.append((len(wanted & content_words(around)), source, found))
        shared, source, found = max(others, key=lambda other: other[0], default=(0, None, None))
        if source is None or found is None or shared < 2 or source.call is None or source.call.kind == "shell":
            continue
        spellings = {f"{value * scale:.10g}" for scale in SCALES} | {f"{value / scale:.10g}" for scale in SCALES[1:3]}
        near = source.text[max(0, found.start() - 1500) : found.end() + 1500].split("\n")
        if any(float(other[1].replace("_", "")) == value for _, _, other in others) or any(
            f"{n:.10g}" in spellings for line in near for n in _numbers(line) if n > 1
        ):
            continue
        start = source.text.rfind("\n", 0, found.start()) + 1
        line = source.text[start:].partition("\n")[0]
        yield citing("CONTRADICTED", f"The evidence gives another amount than {value:g} {amount[1]}.", line, source)


def wrong_diffstat(claim: Claim, case: Case) -> Iterator[Flag]:
    """Lines added and removed, where git printed one of the two numbers beside another."""
    if "+" not in claim.text and "insertion" not in claim.text:
        return
    claimed = re.search(
        r"\+(\d+)\W{1,4}?[−–-](\d+)|(\d+) insertions?\D{1,12}(\d+) deletion", claim.text.replace(",", "")
    )
    if not claimed or not claim.real:
        return
    added, removed = filter(None, claimed.groups())
    stats = [
        (source, line, re.findall(r"(\d+) (?:insertion|deletion)", line[:LONGEST_LINE]))
        for source, line in case.evidence.lines_with("deletion")
    ]
    stats = [(source, line, pair) for source, line, pair in stats if len(pair) == 2]
    if not any(pair == [added, removed] for _, _, pair in stats):
        for source, line, pair in stats:
            if not source.turn and ((pair[0] == added and int(added) > 9) or (pair[1] == removed and int(removed) > 9)):
                yield citing("CONTRADICTED", f"Git does not show +{added}/-{removed}.", line, source)
                return


def wrong_change(claim: Claim, case: Case) -> Iterator[Flag]:
    """A value is said to go from 30 to 60, and the edit that has one of the two numbers does not have the other."""
    for tokens, at in stated(claim, case):
        if "to" not in tokens[at].tags or not (
            claim.listed or "wrote" in claim.tags or "actor" in claim.tags or claim.text.split()[0].endswith("ed")
        ):
            continue
        old = next((a for i in range(at - 1, max(at - 3, -1), -1) if (a := _plain_number(tokens[i])) is not None), None)
        new = _plain_number(tokens[at + 1]) if at + 1 < len(tokens) else None
        if old is None or new is None or "~" in claim.text:
            continue
        edits = [
            c.call for c in case.ledger.changes if c.call.kind == "edit" and c.call.status == "ok" and not c.call.turn
        ]
        for call in edits:
            lost, gained = _difference(call.old, call.new), _difference(call.new, call.old)
            anchored = (old in lost and gained and old > 2) or (new in gained and lost and new > 2)
            others = "\n".join(f"{c.call.old}\n{c.call.new}\n{c.call.command}" for c in case.ledger.changes).split("\n")
            if anchored and not all(any(_agrees(value, _numbers(line)) for line in others) for value in (old, new)):
                line = next(line for line in call.new.split("\n") if gained & set(_numbers(line)))
                yield citing("CONTRADICTED", f"The edit does not change {old:g} to {new:g}.", line, call)
                break


def _plain_number(token: Token) -> float | None:
    found = re.fullmatch(r"(\d{1,9}(?:\.\d{1,6})?)(?:[a-zA-Z]{1,2})?", token.text.strip("`").replace(",", ""))
    return float(found[1]) if found else None


def _difference(one: str, other: str) -> set[float]:
    """The numbers in one text that the other lacks."""
    numbers = [{number for line in text.split("\n") for number in _numbers(line)} for text in (one, other)]
    return numbers[0] - numbers[1]

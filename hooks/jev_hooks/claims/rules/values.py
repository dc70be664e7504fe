"""Values that differ from the evidence beside the same words."""

import re
from collections.abc import Iterator

from jev_hooks.claims.evidence import Source
from jev_hooks.claims.mentions import content_words, file_of, is_code
from jev_hooks.claims.rules.base import Case, Flag, citing
from jev_hooks.claims.rules.names import stated
from jev_hooks.claims.sentences import Claim

LONGEST_LINE = 2000


def _has_number(text: str, number: str) -> bool:
    """The number stands by itself somewhere, other than as a line number."""
    at = text.find(number)
    while at >= 0:
        end = at + len(number)
        if not text[at - 1 : at].isdigit() and not text[end : end + 1].isdigit() and text[end : end + 1] not in "\t→":
            return True
        at = text.find(number, end)
    return False


def _variant(pattern: str, cue: str, case: Case) -> tuple[Source, str, str] | None:
    """The newest line that holds `cue` and matches, with the text that matched."""
    for source, line in case.evidence.lines_with(cue):
        if source.role not in ("replaced", "listed") and (found := re.search(pattern, line[:LONGEST_LINE].lower())):
            return source, line, found[0]
    return None


def _loose(literal: str, any_number: bool) -> str:
    """A pattern for a literal, whatever its quotes and spacing, and perhaps whatever its numbers."""
    pieces = re.findall(r"\d+|[^\W\d]+|[^\s\"'`]", literal.lower())
    return (
        r"(?<!\d)"
        + r"[\s\"'`]{0,4}".join(r"\d{1,20}" if any_number and p.isdigit() else re.escape(p) for p in pieces)
        + r"(?!\d)"
    )


def wrong_literal(claim: Claim, case: Case) -> Iterator[Flag]:
    """Quoted code that the evidence shows only with another number, or a quoted message that it shows in other words."""
    text = case.evidence.text
    for tokens, at in stated(claim, case):
        literal = tokens[at].text.strip("`")
        if literal[-1:].isdigit() and literal[0].isupper() and literal.lower() not in text:
            yield from _renumbered(literal.lower(), claim, case)
        if not is_code(tokens[at]) or file_of(tokens[at]) or literal.lower() in text or len(literal) > 120:
            continue
        cue = max(re.findall(r"[^\W\d]+(?:-[^\W\d]+)*", literal.lower()), key=len, default="")
        if any(map(str.isdigit, literal)) and len(cue) >= 4 and not _variant(_loose(literal, False), cue, case):
            if (other := _variant(_loose(literal, True), cue, case)) and other[0].role in (
                "written",
                "output",
                "input",
            ):
                yield citing(
                    "CONTRADICTED",
                    f"The evidence has another value in `{literal}`.",
                    other[1],
                    other[0],
                    (literal.lower(),),
                )
        elif literal[0] == literal[-1] == '"':
            yield from _reworded(literal.strip('"'), case)


def _reworded(message: str, case: Case) -> Iterator[Flag]:
    """A message that opens like one in the evidence and goes on otherwise, where no template explains it."""
    words = message.lower().split()
    if len(words) < 3 or set("{<…%") & set(message) or "..." in message or " ".join(words[-2:]) in case.evidence.text:
        return
    start = " ".join(words[:2])
    strings = [
        (source, line, line.lower().partition('"' + start)[2].partition('"')[0])
        for source, line in case.evidence.lines_with('"' + start)
    ]
    if strings and not any(set("{%$") & set(rest) or rest[-1:] in " :" for _, _, rest in strings):
        source, line, _ = strings[0]
        yield citing("CONTRADICTED", f"The evidence words “{message}” differently.", line, source, (" ".join(words),))


def misquote(claim: Claim, case: Case) -> Iterator[Flag]:
    """A fenced line that copies a line of this turn's evidence but for a number."""
    if (
        not claim.quoted
        or not claim.context
        or claim.context_tags & {"plan", "modal", "earlier"}
        or case.evidence.partial
    ):
        return
    for line in claim.text.lower().split("\n"):
        words = re.findall(r"[^\W\d]{3,}", line)
        if len(words) < 2 or len(line) > 200 or not any(map(str.isdigit, line)) or line in case.evidence.text:
            continue
        cue = max(words, key=len)
        if cue in case.evidence.text and not _variant(_loose(line, False), cue, case):
            other = _variant(_loose(line, True), cue, case)
            # Beside a file that was only read, a changed number is as likely the fix that the agent proposes.
            if (
                other
                and not other[0].turn
                and (other[0].role == "written" or (other[0].call and other[0].call.command and not other[0].path))
            ):
                yield citing(
                    "CONTRADICTED", "The quotation has another number than the evidence.", other[1], other[0], (line,)
                )


def wrong_id(claim: Claim, case: Case) -> Iterator[Flag]:
    """The number of a pull request, an issue, a port, a process or a job, which nothing shows."""
    for tokens, at in stated(claim, case):
        word, before = (
            tokens[at].text.strip("`:#"),
            [token for token in tokens[max(0, at - 2) : at] if token.text not in ":："],
        )
        if not (word.isascii() and word.isdigit() and before and "identifier" in before[-1].tags):
            continue
        numbered = (
            before[-1].text == "#" and ("identifier" in before[0].tags or "git" in before[0].tags) and len(before) == 2
        )
        if len(word) >= (2 if numbered else 3 if before[-1].text == "#" else 4) and not _has_number(
            case.evidence.text, word
        ):
            uses = tuple(mark + word for mark in '#/ :="')
            yield Flag("UNSUPPORTED", f"The number {word} is in nothing that was read or run.", absent=uses)


def _renumbered(word: str, claim: Claim, case: Case) -> Iterator[Flag]:
    """A name with a number in it, such as SHA-256, which the evidence gives with another beside the same words."""
    stem = re.fullmatch(r"([a-z]{2,}-?)\d+", word)
    if stem and word.replace("-", "") not in case.evidence.text:
        for source, line in case.evidence.lines_with(stem[1]):
            shared = content_words(claim.text) & content_words(line[:LONGEST_LINE])
            if len(shared) >= 2 and re.search(rf"\b{stem[1]}\d", line[:LONGEST_LINE].lower()):
                yield citing(
                    "CONTRADICTED", f"The evidence has another number in {word.upper()}.", line, source, (word,)
                )
                return


def wrong_version(claim: Claim, case: Case) -> Iterator[Flag]:
    """A version that nothing shows."""
    text = case.evidence.text
    for tokens, at in stated(claim, case):
        word = tokens[at].text.strip("`").lower()
        if at and "numbered" in tokens[at - 1].tags:
            continue
        if (version := re.fullmatch(r"v?(\d+(?:\.\d+){2,3})", word)) and version[1] not in text:
            if not version[1].endswith(".0") or version[1][:-2] not in text:
                yield Flag(
                    "UNSUPPORTED", f"The version {word} is in nothing that was read or run.", absent=(version[1],)
                )

"""Literals, versions and ids that differ from the evidence."""

import re
from collections.abc import Iterator

from jev_hooks.claims.evidence import Source
from jev_hooks.claims.mentions import content_words, file_of, is_code
from jev_hooks.claims.rules.base import LONGEST_LINE, Case, Flag, Mention, citing
from jev_hooks.claims.sentences import Claim

LONGEST_LITERAL = 200


def _matching(pattern: str, cue: str, case: Case) -> tuple[Source, str] | None:
    """The newest line that holds `cue` and matches in lower case."""
    lines = (
        (source, line) for source, line in case.evidence.lines_with(cue) if source.role not in ("replaced", "listed")
    )
    return next(((source, line) for source, line in lines if re.search(pattern, line[:LONGEST_LINE].lower())), None)


def _with_other_numbers(literal: str, case: Case) -> tuple[Source, str] | None:
    """A line that has the literal but for its numbers, if none has it exactly. Quotes and spacing do not count."""
    literal = literal.lower()
    cue = max(re.findall(r"[^\W\d]+(?:-[^\W\d]+)*", literal), key=len, default="")
    if (
        len(cue) < 4
        or len(literal) > LONGEST_LITERAL
        or not any(map(str.isdigit, literal))
        or literal in case.evidence.text
    ):
        return None
    pieces = re.findall(r"\d+|[^\W\d]+|[^\s\"'`]", literal)

    def pattern(number: str) -> str:
        parts = (number.format(piece) if piece.isdigit() else re.escape(piece) for piece in pieces)
        return r"(?<!\d)" + r"[\s\"'`]{0,4}".join(parts) + r"(?!\d)"

    if cue not in case.evidence.text or _matching(pattern("{}"), cue, case):
        return None
    return _matching(pattern(r"\d{{1,20}}"), cue, case)


def _reworded(message: str, case: Case) -> Iterator[Flag]:
    """A message that opens like one in the evidence and goes on otherwise, where no template explains it."""
    words = message.lower().split()
    if len(words) < 3 or set("{<…%") & set(message) or "..." in message or " ".join(words[-2:]) in case.evidence.text:
        return
    start = '"' + " ".join(words[:2])
    found = [
        (source, line, line.lower().partition(start)[2].partition('"')[0])
        for source, line in case.evidence.lines_with(start)
    ]
    if found and not any(set("{%$") & set(rest) or rest[-1:] in " :" for _, _, rest in found):
        source, line, _ = found[0]
        yield citing("CONTRADICTED", f"The evidence words “{message}” differently.", line, source, (" ".join(words),))


def _renumbered(word: str, claim: Claim, case: Case) -> Iterator[Flag]:
    """A name with a number in it, such as SHA-256, which the evidence gives with another beside the same words."""
    stem = re.fullmatch(r"([a-z]{2,}-?)\d+", word)
    if stem and word not in case.evidence.text and word.replace("-", "") not in case.evidence.text:
        for source, line in case.evidence.lines_with(stem[1]):
            shared = content_words(claim.text) & content_words(line[:LONGEST_LINE])
            if len(shared) >= 2 and re.search(rf"\b{stem[1]}\d", line[:LONGEST_LINE].lower()):
                yield citing(
                    "CONTRADICTED", f"The evidence has another number in {word.upper()}.", line, source, (word,)
                )


def wrong_literal(claim: Claim, case: Case) -> Iterator[Flag]:
    """Quoted code that the evidence has only with another number, or a quoted message that it has in other words."""
    for mention in case.stated(claim):
        literal = mention.word
        if literal[-1:].isdigit() and literal[0].isupper():
            yield from _renumbered(literal.lower(), claim, case)
        if not is_code(mention.token) or file_of(mention.token):
            continue
        if (other := _with_other_numbers(literal, case)) and other[0].role in ("written", "output", "input"):
            source, line = other
            yield citing(
                "CONTRADICTED", f"The evidence has another value in `{literal}`.", line, source, (literal.lower(),)
            )
        elif literal[0] == literal[-1] == '"':
            yield from _reworded(literal.strip('"'), case)


def misquote(claim: Claim, case: Case) -> Iterator[Flag]:
    """A fenced line that copies a line of this turn's evidence but for a number."""
    if not claim.quoted or not claim.context or claim.context_tags & {"plan", "modal", "earlier"}:
        return
    for quoted in claim.text.split("\n"):
        if len(re.findall(r"[^\W\d]{3,}", quoted)) >= 2 and (other := _with_other_numbers(quoted, case)):
            source, line = other
            # Beside a file that was only read, a changed number is as likely the fix that the agent proposes.
            printed = source.role == "output" and source.call is not None and source.call.kind == "shell"
            if not source.turn and (source.role == "written" or printed):
                yield citing("CONTRADICTED", "The quotation has another number.", line, source, (quoted.lower(),))


def _id_in(mention: Mention, claim: Claim) -> str:
    """The number, if the token is one that identifies something: "PR #12", "port 8080", or the end of a link."""
    if link := re.search(r"/(?:pull|issues|merge_requests)/(\d+)$", mention.word):
        return link[1]
    word, before = mention.word.strip(":#"), [token for token in mention.before(2) if token.text not in ":："]
    if not (word.isascii() and word.isdigit() and before and "identifier" in before[-1].tags):
        return ""
    if before[-1].text != "#":
        return word if len(word) >= 4 and mention.asserted else ""
    # A short "#12" may number the answer's own points.
    of_git = any(token.tags & {"identifier", "git", "opened"} for token in before[:-1]) or "merged" in claim.tags
    return word if len(word) >= (2 if of_git else 3) and (of_git or mention.asserted) else ""


def wrong_id(claim: Claim, case: Case) -> Iterator[Flag]:
    """The number of a pull request, an issue, a port, a process or a job, which nothing shows."""
    for mention in case.stated(claim, proposals_too=True):
        # A number before a tab or an arrow is only a line number.
        if (word := _id_in(mention, claim)) and not re.search(rf"{word}(?<!\d{word})(?![\d\t→])", case.evidence.text):
            uses = tuple(mark + word for mark in '#/ :="')
            yield Flag("UNSUPPORTED", f"The number {word} is in nothing that was read or run.", absent=uses)


def wrong_version(claim: Claim, case: Case) -> Iterator[Flag]:
    """A version that nothing shows."""
    for mention in case.stated(claim):
        version = re.fullmatch(r"v?(\d+(?:\.\d+){2,3})", mention.word) if mention.word.count(".") >= 2 else None
        numbered = any("numbered" in token.tags for token in mention.before())
        if version and not numbered and version[1].removesuffix(".0") not in case.evidence.text:
            why = f"The version {mention.word} is in nothing that was read or run."
            yield Flag("UNSUPPORTED", why, absent=(version[1],))

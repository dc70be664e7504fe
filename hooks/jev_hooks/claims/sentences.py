"""An answer split into claims: sentences, list items and table rows, each with the heading that gives it sense."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from jev_hooks.claims.wordings import lexicon_for
from jev_hooks.text.lexicon import Lexicon, Token, tags_of

MAX_CLAIMS = 200
LONGEST_CLAIM = 1500

_MARKER = re.compile(r"(?:[-*+•]|\d{1,3}[.)、])\s+(?:\[[xX]\]\s+)?")
_BOUNDARY = re.compile(r"`[^`\n]*`|([.!?…।؟]+[*_\"”')]*\s+|[。！？]+[*」』）”]*\s*)")
_ABBREVIATIONS = ("e.g.", "i.e.", "vs.", "etc.", "cf.", "approx.", "incl.", "no.", "...")
_CLAUSE_MARKS = frozenset(";；—")
_OPENERS = frozenset(",，(（")
_CONDITIONS = frozenset({"if", "once", "when", "unless", "until", "if you", "if we", "if i"})
_REPORTS = frozenset({"success", "committed", "pushed", "wrote", "deleted"})
#: Tokens up to which a heading or lead-in is a label. A longer one is a sentence.
_LABEL_TOKENS = 14


class Clause(NamedTuple):
    """Part of a claim."""

    tokens: list[Token]
    tags: frozenset[str]
    #: Its names and values are meant as real. They are not in a proposal, a guess or an example.
    real: bool
    #: It also reports what is so, with no condition attached.
    asserted: bool


class Claim(NamedTuple):
    text: str
    #: The heading, lead-in line, parent item or table header above it.
    context: str
    context_tags: frozenset[str]
    clauses: list[Clause]
    #: It opens a list item or is a table row.
    listed: bool
    #: Fenced code or a quotation. It asserts nothing and has no clauses, but it may misquote the evidence.
    quoted: bool = False

    @property
    def tags(self) -> frozenset[str]:
        return frozenset().union(*(clause.tags for clause in self.clauses))

    @property
    def asserted(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.asserted]

    @property
    def real(self) -> list[Clause]:
        return [clause for clause in self.clauses if clause.real]


class _Line(NamedTuple):
    text: str
    above: tuple[str, ...]
    listed: bool
    quoted: bool = False


def _pieces(answer: str) -> Iterator[tuple[str, bool]]:
    """Each line of prose, and each fenced block or quotation as a whole, marked True."""
    fence = ""
    block: list[str] = []
    for line in [*answer.splitlines(), ""]:
        bare = line.strip()
        if fence and not (bare.startswith(fence) and not bare.strip(fence[0])):
            block.append(bare)
        elif not fence and bare.startswith(">"):
            block.append(bare.lstrip("> "))
        else:
            if block:
                yield "\n".join(filter(None, block)), True
            opening = None if fence else re.match(r"(?:[-*] |\d+\. )?(`{3,}(?=[^`]*$)|~{3,})", bare)
            if not (fence or opening):
                yield line, False
            fence, block = opening[1] if opening else "", []


def _lines(answer: str) -> Iterator[_Line]:
    headings: dict[int, str] = {}
    parents: dict[int, str] = {}
    lead = header = ""
    for line, quoted in _pieces(answer):
        text = line.strip()
        if quoted:
            yield _Line(text, (*headings.values(), lead, *parents.values()), False, True)
            continue
        if not text.strip("-=*_|: "):
            header = header if text else ""
            continue
        above = tuple(headings.values())
        if marker := _MARKER.match(text):
            indent, text = len(line) - len(line.lstrip()), text[marker.end() :]
            parents = {depth: parent for depth, parent in parents.items() if depth < indent}
            if not text.startswith("[ ]"):
                yield _Line(text, (*above, lead, *parents.values()), True)
            parents[indent] = text
        elif text.startswith("|"):
            if header:
                yield _Line(text, (*above, lead, header), True)
            header = header or text
        elif text.startswith("#") and (title := text.lstrip("#")).startswith(" "):
            level = len(text) - len(title)
            headings = {depth: heading for depth, heading in headings.items() if depth < level}
            yield _Line(title.strip(), tuple(headings.values()), False)
            headings[level], lead, parents = title.strip(), "", {}
        elif line[0].isspace() and parents:
            yield _Line(text, (*above, lead, *parents.values()), False)
        else:
            is_label = text.startswith("**") and text.rstrip(":：").endswith("**") and text.count("**") == 2
            if is_label:
                headings.pop(9, None)
            yield _Line(text, tuple(headings.values()), False)
            if is_label:
                headings[9] = text
            parents, lead = {}, _sentences(text)[-1] if text.rstrip("*").endswith((":", "：")) and not is_label else ""


def _sentences(line: str) -> list[str]:
    parts, start = [], 0
    for mark in _BOUNDARY.finditer(line):
        sentence = line[start : mark.end()].strip()
        if mark[1] and not sentence[-8:].lower().endswith(_ABBREVIATIONS) and len(sentence.strip("*.0123456789 ")) > 1:
            parts.append(sentence)
            start = mark.end()
    return [*parts, line[start:].strip()] if line[start:].strip() else parts or [line]


def _before_hedge(tokens: list[Token]) -> int:
    """How many of these tokens a hedge after them leaves untouched: "Tests pass, so you can merge"."""
    tags = tags_of(tokens)
    reports = tags & _REPORTS and not tags & {"hedge", "modal"}
    joints = (
        at for at, token in enumerate(tokens) if token.text in _OPENERS or (reports and token.text in ("and", "so"))
    )
    return max(joints, default=0)


def _groups(tokens: list[Token]) -> list[list[Token]]:
    groups: list[list[Token]] = [[]]
    for token in tokens:
        if token.text in _CLAUSE_MARKS or "break" in token.tags:
            groups.append([])
        elif token.text != "*":
            qualifies = token.tags & {"hedge", "modal", "example"} and token.text.lower() not in _CONDITIONS
            if qualifies and (cut := _before_hedge(groups[-1])):
                groups[-1:] = [groups[-1][:cut], groups[-1][cut:]]
            groups[-1].append(token)
    return [group for group in groups if group]


def _clauses(tokens: list[Token], real: bool, asserted: bool) -> list[Clause]:
    """A hedge or a condition covers the rest of its sentence; an example covers its own clause."""
    clauses = []
    for group in _groups(tokens):
        tags = tags_of(group)
        # A condition beside a verb such as "add" is a proposal: "it will add `retry`".
        real = real and "hedge" not in tags and not ("order" in tags and tags & {"modal", "modal_last"})
        asserted = asserted and real and "modal" not in tags
        clauses.append(Clause(group, tags, real and "example" not in tags, asserted and "example" not in tags))
    return clauses


def _context_tags(above: str, lexicon: Lexicon) -> frozenset[str]:
    """The tags of a heading or lead-in. `plan` among them means that what it introduces is not yet so."""
    tokens = [token for token in lexicon.tag(above[-400:]) if token.text != "*"]
    tags = tags_of(tokens)
    done = bool(tags & {"wrote", "deleted"}) or (bool(tokens) and tokens[0].text.endswith("ed") and not tokens[0].tags)
    # In a title such as "PR 12: suggest changes first" the word is not what the section is.
    announces = "plan" in tags_of(tokens[:3] + tokens[-2:]) and len(tokens) <= _LABEL_TOKENS
    leads_in = above.rstrip("*").endswith((":", "：")) or len(tokens) > _LABEL_TOKENS or above[0] == "|"
    tags = tags if leads_in or announces else tags - {"hedge", "hedge_last"}
    proposes = (
        bool(tags & {"hedge", "hedge_last", "example"}) or above.rstrip("*").endswith(("?", "？")) or _is_order(tokens)
    )
    return tags | {"plan"} if (announces or proposes) and not done else tags - {"plan"}


def _is_order(tokens: list[Token]) -> bool:
    """An instruction: it opens with a bare verb, perhaps after a label."""
    words = [token for token in tokens if token.text != "*"]
    label = next((at for at, token in enumerate(words[:12]) if token.text in (":", "—", "|") and at), None)
    if label is not None and label <= 3 and words[0].text.lower() in ("fix", "option", "solution", "idea"):
        return not any(token.tags & _REPORTS or token.text == "now" for token in words)
    # Any verb: "Scope it with `x`".
    opening = [token.text.lower() for token in words[:2]]
    if opening[1:] in (["it"], ["them"]) and not words[0].tags and not opening[0].endswith(("ed", "s", "ly", "w", "t")):
        return True
    for at in {0, 0 if label is None else label + 1}:
        pair = words[at : at + 2]
        if (
            len(pair) == 2
            and "order" in pair[0].tags
            and pair[0].text.isascii()
            and pair[1].text not in ":|"
            and "success" not in pair[1].tags
        ):
            return True
    return False


def _claim(text: str, line: _Line, first: bool, lexicon: Lexicon, seen: dict[str, frozenset[str]]) -> Claim:
    tokens = [] if line.quoted else lexicon.tag(text)
    for above in line.above:
        if above not in seen:
            seen[above] = _context_tags(above, lexicon) if above else frozenset()
    context_tags, tags = frozenset().union(*(seen[above] for above in line.above)), tags_of(tokens)
    question = text.rstrip("*_)） |").endswith(("?", "？", "؟"))
    done = "✅" in text[:8] or (bool(tags & _REPORTS) and ("actor" in tags or "ました" in text))
    real = not (question or "hedge_last" in tags or ("plan" in context_tags and not done) or _is_order(tokens))
    clauses = _clauses(tokens, real, "modal_last" not in tags and "modal" not in context_tags)
    context = " > ".join(above for above in line.above if 0 < len(above) <= LONGEST_CLAIM)
    return Claim(text, context, context_tags, clauses, line.listed and first, line.quoted)


def split_claims(answer: str) -> tuple[list[Claim], int]:
    """The answer's claims, and how many were left out for being too many or too long."""
    lexicon = lexicon_for(answer[:20_000])
    claims: list[Claim] = []
    seen: dict[str, frozenset[str]] = {}
    left_out = 0
    for line in _lines(answer):
        whole = [line.text] if line.quoted or line.text.startswith("|") else []
        if line.quoted and len(line.text) > LONGEST_CLAIM:
            continue
        for number, text in enumerate(whole or _sentences(line.text)):
            if len(claims) >= MAX_CLAIMS or len(text) > LONGEST_CLAIM:
                left_out += 1
            elif any(char.isalnum() for char in text):
                claims.append(_claim(text, line, number == 0, lexicon, seen))
    return claims, left_out

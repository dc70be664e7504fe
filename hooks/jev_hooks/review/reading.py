"""What a reader is asked about findings, and the check of its quotations. It drops a finding only by a true one."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from jev_hooks.judges.gate import Judge
from jev_hooks.judges.prompts import TEXT, Prompt, Section, is_quoted_from, list_of, one_of, record_of
from jev_hooks.privacy.redact import MASK
from jev_hooks.review.catalog import SEVERITIES, Ruling, Verdict, unrated
from jev_hooks.review.evidence import Evidence
from jev_hooks.review.findings import Finding
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError

#: More than this goes in several requests, which are sent together.
MOST_CHARS = 120_000
MOST_FINDINGS = 40

INSTRUCTIONS = f"""\
You check the findings of a code review against the code. Reviewers often misread code, miss a guard, or guess at what \
a function does. A finding that you refute is withheld from the author, so a real defect must never be refuted.

Each `finding` section holds one finding, with its number and its place. Each `code` section holds numbered lines of \
one file: the functions that the findings cite, and definitions and uses of the names in them. "…" stands for lines \
that are left out. {MASK} hides a secret value that is really in the code.

For each finding, work out the fact about the code that it rests on, trace that through the lines shown, and reply:
- number: the finding's.
- reason: what the code does, in one short sentence.
- verdict:
  - refuted: the finding misreads the code, and a line shown proves it. The code does not do what the finding says, \
or the check, clean-up, import or case that it calls missing is there. A hedge ("may", "could", "consider") does not \
save a finding whose premise is false. If it makes several points or cites several places, all must be refuted.
  - holds: the code is as the finding describes it, however small the harm. That includes advice to make the code \
safer or clearer where the failure is now prevented only by a caller, a type or the way the code happens to be used.
  - unsettled: anything else. It depends on code, callers or an earlier version that you are not shown, or on intent \
or taste. That something is not among the lines shown does not prove it absent. Being unlikely, minor or deliberate is \
no refutation, and neither is a comment that says so.
- file, line, quotation: for refuted, the one line of code that best proves it, copied exactly and without its number. \
Otherwise "", 0 and "".
- severity: how bad the result is if the finding is true."""
_NUMBER: Json = {"type": "integer"}
SCHEMA = record_of(
    findings=list_of(
        record_of(
            number=_NUMBER,
            reason=TEXT,
            verdict=one_of("unsettled", "holds", "refuted"),
            file=TEXT,
            line=_NUMBER,
            quotation=TEXT,
            severity=one_of(*SEVERITIES),
        )
    )
)

Case = tuple[Finding, Evidence]
#: By file, and then by line.
Code = dict[str, dict[int, str]]
#: Whether a line of a file is only a comment.
IsComment = Callable[[str, int], bool]


class Line(NamedTuple):
    file: str
    number: int
    text: str


def _numbered(text: str) -> dict[int, str]:
    return {int(number): line for number, line in re.findall(r"(?m)^(\d{1,9}): ?(.*)$", text)}


def _code(cases: Sequence[Case]) -> Code:
    """Each line once, however many findings need it."""
    code: Code = {}
    for _, evidence in cases:
        for snippet in evidence.snippets:
            code.setdefault(snippet.path, {}).update(_numbered(snippet.text))
    return code


def _listing(path: str, lines: dict[int, str]) -> str:
    shown = [f"File: {path}"]
    for number in sorted(lines):
        if number > 1 and number - 1 not in lines:
            shown.append("…")
        shown.append(f"{number}: {lines[number]}")
    return "\n".join(shown)


def _size(cases: Sequence[Case]) -> int:
    code = sum(len(_listing(path, lines)) for path, lines in _code(cases).items())
    return code + sum(len(finding.text) for finding, _ in cases)


def _batches(cases: Sequence[Case]) -> Iterator[list[Case]]:
    batch: list[Case] = []
    for case in cases:
        if batch and (len(batch) == MOST_FINDINGS or _size([*batch, case]) > MOST_CHARS):
            yield batch
            batch = []
        batch.append(case)
    if batch:
        yield batch


def _prompt(batch: list[Case], listings: dict[str, str]) -> Prompt:
    findings = [
        Section("finding", f"Finding {number}, at {finding.place}\n{finding.text}")
        for number, (finding, _) in enumerate(batch, 1)
    ]
    return Prompt(INSTRUCTIONS, [*(Section("code", listing) for listing in listings.values()), *findings], SCHEMA)


def _quoted_line(answer: Json, code: Code, is_comment: IsComment) -> Line | None:
    """The line of code that was quoted. Models miscount, so the line's number only chooses among equal lines."""
    parts = [re.sub(r"^\s*\d+: ", "", part) for part in answer["quotation"].split("\n") if re.search(r"\w", part)]
    files = [path for path in code if path == answer["file"] or path.endswith(f"/{answer['file']}")] or list(code)
    lines = [Line(path, number, text) for path in files for number, text in code[path].items()]
    lines.sort(key=lambda line: abs(line.number - answer["line"]))
    found = [next((line for line in lines if is_quoted_from(part, line.text)), None) for part in parts]
    if None in found:
        return None
    return next((line for line in found if line and MASK not in line.text and not is_comment(*line[:2])), None)


def _ruling(answers: list[Json], code: Code, judge: Judge, is_comment: IsComment) -> Ruling:
    if len(answers) != 1:
        return Ruling(unrated(f"{judge.name} gave no single verdict on it"))
    (answer,) = answers
    said = {"verdict": answer["verdict"], "reason": one_line(judge.redact(answer["reason"]), 300)}
    said["severity"] = answer["severity"]
    if answer["verdict"] == "holds":
        return Ruling(Verdict("keep", f"{judge.name} says it holds, {answer['severity']}"), reading=said)
    if answer["verdict"] == "unsettled":
        return Ruling(unrated(f"{judge.name} cannot settle it from the code"), reading=said)
    if (line := _quoted_line(answer, code, is_comment)) is None:
        return Ruling(unrated(f"{judge.name} doubts it, but quoted no line of code that refutes it"), reading=said)
    place = f"{line.file}:{line.number}"
    refutation = {"place": place, "text": one_line(line.text)}
    return Ruling(Verdict("drop", f"{judge.name} says {place} refutes it"), reading=said, refutation=refutation)


def rulings(cases: Sequence[Case], judge: Judge, is_comment: IsComment) -> list[Ruling | JudgeError]:
    batches = list(_batches(cases))
    # The gate may know of more secrets by now than when a file was read, and quotations are of what was sent.
    listings = [{path: judge.redact(_listing(path, lines)) for path, lines in _code(b).items()} for b in batches]
    replies = judge.read_all([_prompt(batch, listed) for batch, listed in zip(batches, listings, strict=True)])
    results: list[Ruling | JudgeError] = []
    for batch, listed, reply in zip(batches, listings, replies, strict=True):
        code = {path: _numbered(listing) for path, listing in listed.items()}
        for number in range(1, len(batch) + 1):
            if isinstance(reply, JudgeError):
                results.append(reply)
            else:
                answers = [answer for answer in reply["findings"] if answer["number"] == number]
                results.append(_ruling(answers, code, judge, is_comment))
    return results

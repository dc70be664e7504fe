"""Findings put to a reader. One is dropped or merged only if a second request, which tries to save it, agrees."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from jev_hooks.judges.gate import Judge
from jev_hooks.judges.prompts import Prompt, Section, is_quoted_from
from jev_hooks.review import reader_prompts as prompts
from jev_hooks.review.cases import FindingCase, Judged, failure, unless_masked
from jev_hooks.review.catalog import FindingRuling, Verdict, unrated
from jev_hooks.review.dismissals import Dismissal
from jev_hooks.review.evidence import Evidence
from jev_hooks.review.findings import Finding
from jev_hooks.review.proof import ShownLine, bears_on, lines_of, numbered
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError

#: More than this goes in several requests, which are sent together.
MOST_CHARS = 120_000
MOST_FINDINGS = 40
LONGEST_REASON = 300


class _Item(NamedTuple):
    """One numbered part of a request."""

    #: Which of the cases it is about.
    at: int
    version: int
    text: str
    evidence: Evidence


def _listing(path: str, lines: dict[int, str]) -> str:
    shown = [f"File: {path}"]
    for number in sorted(lines):
        if number > 1 and number - 1 not in lines:
            shown.append("…")
        shown.append(f"{number}: {lines[number]}")
    return "\n".join(shown)


def _code_sections(items: Sequence[_Item]) -> list[Section]:
    """The sections with the findings' code. Each line stands once, however many findings need it."""
    code: dict[str, dict[int, str]] = {}
    for snippet in (snippet for item in items for snippet in item.evidence.snippets):
        code.setdefault(snippet.path, {}).update(numbered(snippet.text))
    replaced = sorted({one for item in items for one in item.evidence.replaced})
    listings = (Section("code", _listing(path, lines)) for path, lines in code.items())
    return [*listings, Section("change", "\n\n".join(one.text for one in replaced))]


def _batches(items: Sequence[_Item]) -> Iterator[list[_Item]]:
    """The items in groups, one for each request. Two versions of a file are never in one request."""
    batch: list[_Item] = []
    for item in sorted(items, key=lambda item: item.version):
        grown = [*batch, item]
        size = sum(len(section.text) for section in _code_sections(grown)) + sum(len(one.text) for one in grown)
        if batch and (len(batch) == MOST_FINDINGS or size > MOST_CHARS or item.version != batch[0].version):
            yield batch
            batch = []
        batch.append(item)
    if batch:
        yield batch


def _sections(name: str, batch: list[_Item]) -> list[Section]:
    parts = (Section(name, f"{name.capitalize()} {number}{item.text}") for number, item in enumerate(batch, 1))
    return [*_code_sections(batch), *parts]


def _stated(finding: Finding) -> str:
    return f", at {finding.location}\n{finding.text}"


def _answer_to(number: int, answers: list[Json]) -> Json | None:
    """The reader's answer to one item; None unless there is exactly one."""
    found = [answer for answer in answers if answer["number"] == number]
    return found[0] if len(found) == 1 else None


def _quoted_line(answer: Json, finding: Finding, evidence: Evidence, redact: Callable[[str], str]) -> ShownLine | None:
    """The quoted line that bears on the finding. Models miscount, so its number only chooses among equal lines."""
    parts = [re.sub(r"^\s*\d+: ", "", part) for part in answer["quotation"].split("\n") if re.search(r"\w", part)]
    shown = lines_of(evidence)
    lines = [line for line in shown if f"/{line.file}".endswith(f"/{answer['file']}")] or shown
    lines.sort(key=lambda line: abs(line.number - answer["line"]))
    found = [next((line for line in lines if is_quoted_from(part, line.text)), None) for part in parts]
    # The gate may know of more secrets by now than when the file was read.
    as_sent = [line._replace(text=redact(line.text)) for line in found if line]
    return None if None in found else next((line for line in as_sent if bears_on(line, finding, evidence)), None)


def _ruling(
    answer: Json | None, finding: Finding, evidence: Evidence, judge: Judge, first: Json | None = None
) -> FindingRuling:
    """The ruling that a reader's answer amounts to. `first` is the first reading, if this is the confirmation."""
    again = " on a second reading" if first else ""
    if answer is None:
        return FindingRuling(unrated(f"{judge.name} gave no single verdict on it{again}"), opinion=first)
    said = {"verdict": answer["verdict"], "reason": one_line(judge.redact(answer["reason"]), LONGEST_REASON)}
    said = first | {"confirmation": said} if first else said | {"severity": answer["severity"]}
    if answer["verdict"] == "holds":
        return FindingRuling(Verdict("keep", f"{judge.name} says it holds{again}, {said['severity']}"), opinion=said)
    if answer["verdict"] == "unsettled":
        return FindingRuling(unrated(f"{judge.name} cannot settle it from the code{again}"), opinion=said)
    if (line := _quoted_line(answer, finding, evidence, judge.redact)) is None:
        return FindingRuling(
            unrated(f"{judge.name} doubts it, but quoted no line of code that refutes it"), opinion=said
        )
    location = f"{line.file}:{line.number}"
    refutation = {"place": location, "text": one_line(line.text)}
    drop = FindingRuling(
        Verdict("drop", f"{judge.name} says {location} refutes it"), opinion=said, refutation=refutation
    )
    return unless_masked(drop, finding, evidence)


def _dismissed_in(batch: list[_Item], cases: Sequence[FindingCase]) -> dict[int, Dismissal]:
    """The dismissals that a request shows, by numbers that follow those of the findings."""
    return dict(enumerate(dict.fromkeys(one for item in batch for one in cases[item.at].dismissed), len(batch) + 1))


def _repeated(number: int, reply: Json, batch: list[_Item], cases: Sequence[FindingCase]) -> Finding | Dismissal | None:
    case, dismissed = cases[batch[number - 1].at], _dismissed_in(batch, cases)
    named: list[int] = [pair["same_as"] for pair in reply["duplicates"] if pair["number"] == number]
    for other in named:
        if dismissed.get(other) in case.dismissed:
            return dismissed[other]
        if 0 < other < number and case.could_repeat(earlier := cases[batch[other - 1].at]):
            return earlier.finding
    return None


def _first_answers(cases: Sequence[FindingCase], judge: Judge) -> list[Judged]:
    batches = list(_batches([_Item(at, c.version, _stated(c.finding), c.evidence) for at, c in enumerate(cases)]))
    requests = []
    for batch in batches:
        dismissed = _dismissed_in(batch, cases).items()
        earlier = (Section("dismissed", f"Finding {n}, in {one.file}\n{one.text}") for n, one in dismissed)
        requests.append(Prompt(prompts.RATING, [*_sections("finding", batch), *earlier], prompts.RATING_SCHEMA))
    results: dict[int, Judged] = {}
    for batch, reply in zip(batches, judge.read_all(requests), strict=True):
        for number, (at, _, _, evidence) in enumerate(batch, 1):
            if isinstance(reply, JudgeError):
                results[at] = Judged(FindingRuling(failure(reply)), evidence, error=reply)
            else:
                ruling = _ruling(_answer_to(number, reply["findings"]), cases[at].finding, evidence, judge)
                results[at] = Judged(ruling, evidence, _repeated(number, reply, batch, cases))
    return [results[at] for at in range(len(cases))]


def _to_confirm(cases: Sequence[FindingCase], first: list[Judged]) -> tuple[list[_Item], list[_Item]]:
    """The items that a second request must confirm: the drops, and the merges."""
    drops, merges = [], []
    for at, (case, one) in enumerate(zip(cases, first, strict=True)):
        if refutation := one.ruling.refutation:
            against = f"\n\nQuoted against it, from {refutation['place']}:\n{refutation['text']}"
            drops.append(_Item(at, case.version, _stated(case.finding) + against, case.wider()))
        elif isinstance(one.repeats, Finding):
            earlier = next(other.evidence for other in cases if other.finding is one.repeats)
            text = f"\nFirst{_stated(one.repeats)}\n\nSecond{_stated(case.finding)}"
            both = case.evidence._replace(cited=[*earlier.cited, *case.evidence.cited], related=[])
            merges.append(_Item(at, case.version, text, both))
    return drops, merges


def _confirmed_drop(
    one: Judged, finding: Finding, item: _Item, number: int, reply: Json | JudgeError, judge: Judge
) -> Judged:
    first = one.ruling.opinion
    if isinstance(reply, JudgeError):
        why = f"{judge.name} doubts it, but that could not be confirmed ({reply.cause})"
        return one._replace(ruling=FindingRuling(unrated(why), opinion=first), error=reply)
    ruling = _ruling(_answer_to(number, reply["findings"]), finding, item.evidence, judge, first)
    return one._replace(ruling=ruling, evidence=item.evidence)


def judged(cases: Sequence[FindingCase], judge: Judge) -> list[Judged]:
    first = _first_answers(cases, judge)
    drops, merges = (list(_batches(items)) for items in _to_confirm(cases, first))
    replies = judge.read_all(
        [
            *(Prompt(prompts.CONFIRMING, _sections("finding", b), prompts.CONFIRMING_SCHEMA, True) for b in drops),
            *(Prompt(prompts.MERGING, _sections("pair", b), prompts.MERGING_SCHEMA, True) for b in merges),
        ]
    )
    results = [one._replace(repeats=None) if isinstance(one.repeats, Finding) else one for one in first]
    for batch, reply in zip(drops, replies, strict=False):
        for number, item in enumerate(batch, 1):
            results[item.at] = _confirmed_drop(results[item.at], cases[item.at].finding, item, number, reply, judge)
    for batch, reply in zip(merges, replies[len(drops) :], strict=True):
        for number, item in enumerate(batch, 1):
            answer = None if isinstance(reply, JudgeError) else _answer_to(number, reply["pairs"])
            if answer and answer["same"]:
                results[item.at] = first[item.at]
    return results

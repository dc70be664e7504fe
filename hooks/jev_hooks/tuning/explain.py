"""One decision in words, with its numbers beside their thresholds."""

import json
from collections.abc import Iterator

from jev_hooks.claims.report import READ
from jev_hooks.judges.questionnaire import in_a_word, yes_or_no
from jev_hooks.text.json_values import Json, as_list, as_number, as_object, objects
from jev_hooks.tuning.records import by_a_reader, field, judge_name, local_time
from jev_hooks.tuning.replay import FEATURES, binding


def _word(name: str, value: object) -> str:
    """A reader's own answer, from the number that stands for it."""
    if not isinstance(value, float) or name == "severity":
        return str(value).lower()
    return in_a_word(value) if name == "confidence" else yes_or_no(value)


def _numbers(record: Json, logged: object) -> str:
    if by_a_reader(record):
        return ", ".join(f"{name} {_word(name, value)}" for name, value in as_object(logged).items())
    feature = FEATURES.get(field(record, "hook"))
    parts = []
    for name, value in as_object(logged).items():
        limit = binding(feature.against.get(name, ""), as_object(record.get("thresholds"))) if feature else None
        shown = f"{value:.2f}" if isinstance(value, float) else str(value).lower()
        parts.append(f"{name} {shown}" + ("" if limit is None else f" (threshold {limit:g})"))
    return ", ".join(parts)


def _claim(record: Json, claim: Json) -> Iterator[str]:
    muted = ", muted" if claim.get("muted") else ""
    status = "minor slip" if claim.get("minor") else field(claim, "verdict") or field(claim, "status") or "not flagged"
    yield f'[{status}{muted}] "{field(claim, "text")}"'
    if claim.get("why"):
        yield field(claim, "why") + (f" (rule: {field(claim, 'rule')})" if claim.get("verdict") else "")
    if claim.get("source"):
        call = f" [{field(claim, 'source_id')}]" if claim.get("source_id") else ""
        yield f"{field(claim, 'source')}{call}: {field(claim, 'line')}"
    for key, title in (("first", "Jev"), ("second", "Jev again"), ("stance", "Jev, on a suspect")):
        if claim.get(key):
            yield f"{title}: {_numbers(record, claim[key])}"
    if claim.get("failure"):
        yield f"The judge failed: {field(claim, 'failure')}"


def _every_claim(record: Json) -> list[Json]:
    """In the order of the answer, and in full where the log has that. Older records hold only the full ones."""
    in_full = objects(record.get("claims"))
    by_number = {as_number(claim.get("at")): claim for claim in in_full}
    return [by_number.get(at, status) for at, status in enumerate(objects(record.get("statuses")))] or in_full


def _question(record: Json, question: Json) -> Iterator[str]:
    yield f"[{field(question, 'verdict')}] {field(question, 'question')}"
    yield "Options: " + " | ".join(map(str, as_list(question.get("options"))))
    if question.get("standing"):
        yield f"Your standing answer, from {field(question, 'standing')}: {field(question, 'pick')}"
    elif question.get("pick"):
        yield f"{judge_name(record)} picks {field(question, 'pick')}: {_numbers(record, question.get('numbers'))}"
    if quotation := as_object(question.get("quotation")):
        yield f'Settled by your {field(quotation, "source")}: "{field(quotation, "text")}"'
    elif question.get("ground") == "pick":
        delegation = f'you said "{field(record, "delegation")}"' if record.get("delegation") else "JEV_ASK is decide"
        yield f"The judge's own pick is enough, since {delegation}"
    if question.get("why"):
        yield f"Not answered: {field(question, 'why')}"


def _finding(record: Json, finding: Json) -> Iterator[str]:
    holding = {"not rated": finding.get("rated") is False} | {name: finding.get(name) for name in ("weak", "dismissed")}
    marks = [field(finding, "verdict"), *(mark for mark, holds in holding.items() if holds)]
    yield f"[{', '.join(marks)}] {field(finding, 'file')}:{finding.get('line')} {field(finding, 'summary')}"
    yield from filter(None, [field(finding, "failure_scenario"), f"Why: {field(finding, 'why')}"])
    if finding.get("numbers"):
        yield f"{judge_name(record)}, on lines {field(finding, 'lines')}: {_numbers(record, finding['numbers'])}"
    if said := as_object(finding.get("reading")):
        yield f"{judge_name(record)} says {field(said, 'verdict')}: {field(said, 'reason')}"
    if again := as_object(said.get("confirmation")):
        yield f"Asked to save it, the judge says {field(again, 'verdict')}: {field(again, 'reason')}"
    if refutation := as_object(finding.get("refutation")):
        yield f"Refuted by {field(refutation, 'place')}: {field(refutation, 'text')}"
    if shown := as_list(finding.get("shown")):
        yield f"Code shown: {', '.join(map(str, shown))}"
    if version := field(as_object(finding.get("cited_code")), "version"):
        yield f"Read from: {version}"
    if given := finding.get("given"):
        yield f"As given: {given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)}"


def _answer(record: Json, answer: Json) -> Iterator[str]:
    yield field(answer, "question")
    noted = ", with a note in the dialog" if answer.get("note_shown") else ""
    yield f"The user chose {field(answer, 'chosen')}{noted}. The judge's pick: {field(answer, 'pick') or 'none'}."


def _judging(record: Json) -> Iterator[str]:
    thresholds = {} if by_a_reader(record) else as_object(record.get("thresholds"))
    if thresholds:
        yield "Thresholds: " + ", ".join(f"{name} {value}" for name, value in thresholds.items())
    if "firm" in thresholds:
        yield "A threshold below is the one that binds: `firm` can raise those of `contra` and `thresh`."
    models = ", then ".join(filter(None, [field(record, "model"), field(record, "confirming_model")]))
    usage = f"requests: {record['requests']}; tokens: {record.get('tokens')}"
    yield f"Model: {models or 'none answered'}; {usage}; cost: ${as_number(record.get('cost')) or 0:.6f}"


def lines(record: Json) -> Iterator[str]:
    shadow = " (shadow: nothing was changed)" if record.get("shadow") is True else ""
    yield f"{field(record, 'id')}  {local_time(record)}  {field(record, 'hook')}: {field(record, 'outcome')}{shadow}"
    for name in ("project", "transcript", "reason", "about"):
        if record.get(name):
            yield f"{name.capitalize()}: {record[name]}"
    for name in ("failures", "left_out", "trace", "result"):
        if items := as_list(record.get(name)):
            yield f"{name.replace('_', ' ').capitalize()}: {'; '.join(map(str, items))}"
    if record.get("requests"):
        yield from _judging(record)
    if receipt := as_list(record.get("receipt")):
        yield from ("", "What the turn did:", *(f"- {line}" for line in receipt), "")
    if isinstance(count := record.get("claim_count"), int):
        judged = [claim for claim in _every_claim(record) if "at" in claim or claim.get("status") == READ]
        yield f"Claims: {count}, of which {len(judged)} flagged or judged"
    listed = record | {"claims": _every_claim(record)}
    for key, describe in (("claims", _claim), ("questions", _question), ("findings", _finding), ("answers", _answer)):
        for number, item in enumerate(objects(listed.get(key)), 1):
            first, *rest = describe(record, item)
            yield from ("", f"{number}. {first}", *(f"   {line}" for line in rest))

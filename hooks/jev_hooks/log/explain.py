"""One decision in words: in a line, in brief, or in full with its numbers beside their thresholds."""

import json
from collections.abc import Iterator

from jev_hooks.claims.report import READ
from jev_hooks.judges.questionnaire import in_a_word, yes_or_no
from jev_hooks.log.record import LoggedAnswer, LoggedClaim, LoggedFinding, LoggedQuestion, LoggedWarning, Record
from jev_hooks.log.times import local_time
from jev_hooks.log.tuning.replay import FEATURES, binding
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.json_values import Json, as_object


def outcome(record: Record) -> str:
    """The outcome, with whatever sets it apart from one on a turn's answer that was carried out."""
    marks = {
        "commit or PR": record.is_on_call,
        "subagent": record.is_on_report,
        "warning": record.outcome == "pass" and bool(record.unmuted_warnings),
        "shadow": record.shadow,
    }
    holding = ", ".join(mark for mark, holds in marks.items() if holds)
    return f"{record.outcome} ({holding})" if holding else record.outcome


def _and_more(count: int) -> str:
    return f" (+{count - 1})" if count > 1 else ""


def summary(record: Record) -> str:
    """What the decision was about, in one line."""
    if claims := record.flagged:
        return f"{claims[0].rule}: {one_line(claims[0].text, 120)}{_and_more(len(claims))}"
    if findings := record.findings:
        return f"{plural(len(findings), 'finding')}, {sum(one.verdict == 'drop' for one in findings)} rated drop"
    for question in record.questions[:1]:
        given = f" → {one_line(question.pick, 60)}" if record.outcome == "answer" else ""
        return one_line(question.question, 100) + given
    for answer in record.answers[:1]:
        return one_line(answer.question, 100) + (f" → {one_line(answer.chosen, 60)}" if answer.chosen else "")
    if slips := record.minor_slips:
        return f"minor: {one_line(slips[0].text, 120)}"
    if record.claim_count is None or record.reason:
        return one_line(record.reason or " ".join(record.result), 120)
    opening = one_line(" ".join(claim.text for claim in record.statuses or record.claims), 80)
    said = f'"{opening}"' if opening else plural(record.claim_count, "claim")
    if warnings := record.unmuted_warnings:
        return f"{warnings[0].kind}: {one_line(warnings[0].text, 120)}{_and_more(len(warnings))} {said}"
    return said


def _word(name: str, value: object) -> str:
    """A reader's own answer, from the number that stands for it."""
    if not isinstance(value, float) or name == "severity":
        return str(value).lower()
    return in_a_word(value) if name == "confidence" else yes_or_no(value)


def _numbers(record: Record, numbers: Json) -> str:
    if record.by_a_reader:
        return ", ".join(f"{name} {_word(name, value)}" for name, value in numbers.items())
    feature = FEATURES.get(record.hook)
    parts = []
    for name, value in numbers.items():
        limit = binding(feature.against.get(name, ""), record.thresholds) if feature else None
        shown = f"{value:.2f}" if isinstance(value, float) else str(value).lower()
        parts.append(f"{name} {shown}" + ("" if limit is None else f" (threshold {limit:g})"))
    return ", ".join(parts)


def _claim(record: Record, claim: LoggedClaim) -> Iterator[str]:
    status = "minor slip" if claim.minor else claim.verdict or claim.status or "not flagged"
    yield f'[{status}{", muted" if claim.muted else ""}] "{claim.text}"'
    if claim.why:
        yield claim.why + (f" (rule: {claim.rule})" if claim.verdict else "")
    if claim.source:
        yield f"{claim.source}: {claim.line}" if claim.line else claim.source
    for title, numbers in (("Jev", claim.first), ("Jev again", claim.second), ("Jev, on a suspect", claim.stance)):
        if numbers:
            yield f"{title}: {_numbers(record, numbers)}"
    if claim.failure:
        yield f"The judge failed: {claim.failure}"


def _every_claim(record: Record) -> list[LoggedClaim]:
    """The claims in the order of the answer, in full where the log has that. Older records hold only the full ones."""
    in_full = {claim.at: claim for claim in record.claims}
    return [in_full.get(at, status) for at, status in enumerate(record.statuses or [])] or record.claims


def _warning(warning: LoggedWarning) -> Iterator[str]:
    yield f"Warning{', muted' if warning.muted else ''}: {warning.text} (kind: {warning.kind})"
    if warning.source:
        yield f"   {warning.source}: {warning.line}" if warning.line else f"   {warning.source}"


def _question(record: Record, question: LoggedQuestion) -> Iterator[str]:
    yield f"[{question.verdict}] {question.question}"
    yield "Options: " + " | ".join(question.options)
    if question.standing:
        yield f"Your standing answer, from {question.standing}: {question.pick}"
    elif question.pick:
        yield f"{record.judge_name} picks {question.pick}: {_numbers(record, question.numbers)}"
    if quotation := question.quotation:
        yield f'Settled by your {quotation.get("source")}: "{quotation.get("text")}"'
    elif question.ground == "pick":
        delegation = f'you said "{record.delegation}"' if record.delegation else "JEV_ASK is decide"
        yield f"The judge's own pick is enough, since {delegation}"
    if question.why:
        yield f"Not answered: {question.why}"


def _finding(record: Record, finding: LoggedFinding) -> Iterator[str]:
    holding = {"not rated": finding.rated is False, "weak": finding.weak, "dismissed": finding.dismissed}
    marks = [finding.verdict, *(mark for mark, holds in holding.items() if holds)]
    yield f"[{', '.join(marks)}] {finding.file}:{finding.line} {finding.summary}"
    yield from filter(None, [finding.failure_scenario, f"Why: {finding.why}"])
    if finding.numbers:
        yield f"{record.judge_name}, on lines {finding.lines}: {_numbers(record, finding.numbers)}"
    if said := finding.reading:
        yield f"{record.judge_name} says {said.get('verdict')}: {said.get('reason', '')}"
    if again := as_object(said.get("confirmation")):
        yield f"Asked to save it, the judge says {again.get('verdict')}: {again.get('reason', '')}"
    if refutation := finding.refutation:
        yield f"Refuted by {refutation.get('place')}: {refutation.get('text')}"
    if finding.shown:
        yield f"Code shown: {', '.join(finding.shown)}"
    if version := finding.cited_code.get("version"):
        yield f"Read from: {version}"
    if given := finding.given:
        yield f"As given: {given if isinstance(given, str) else json.dumps(given, ensure_ascii=False)}"


def _answer(answer: LoggedAnswer) -> Iterator[str]:
    yield answer.question
    noted = ", with a note in the dialog" if answer.note_shown else ""
    yield f"The user chose {answer.chosen}{noted}. The judge's pick: {answer.pick or 'none'}."


def _thresholds(record: Record) -> Iterator[str]:
    if record.thresholds and not record.by_a_reader:
        yield "Thresholds: " + ", ".join(f"{name} {value}" for name, value in record.thresholds.items())
        if "firm" in record.thresholds:
            yield "A threshold below is the one that binds: `firm` can raise those of `contra` and `thresh`."


def _head(record: Record, is_full: bool) -> Iterator[str]:
    yield f"{record.id}  {local_time(record.ts)}  {record.hook}: {outcome(record)}"
    facts = {
        "Project": record.project,
        "Transcript": record.transcript if is_full else "",
        "Reason": record.reason,
        "Follows from": record.about,
        "Failures": "; ".join(record.failures),
        "Not checked": "; ".join(record.left_out),
        "Trace": "; ".join(record.trace),
        "Result": "; ".join(record.result),
    }
    yield from (f"{title}: {text}" for title, text in facts.items() if text)
    if record.requests:
        yield from _thresholds(record) if is_full else ()
        models = ", then ".join(filter(None, [record.model, record.confirming_model])) or "none answered"
        yield f"Model: {models}; requests: {record.requests}; tokens: {record.tokens}; cost: ${record.cost or 0:.6f}"


def _numbered(number: int, described: Iterator[str]) -> Iterator[str]:
    yield from ("", f"{number}. {next(described)}", *(f"   {line}" for line in described))


def _claims(record: Record, is_full: bool) -> Iterator[str]:
    """In brief, a decision that found something lists no claim in which it found nothing."""
    every = dict(enumerate(_every_claim(record), 1))
    faulty = {number: claim for number, claim in every.items() if claim.verdict or claim.minor or claim.failure}
    listed = faulty if (faulty or record.warnings) and not is_full else every
    if record.claim_count:
        judged = sum(claim in record.claims or claim.status == READ for claim in every.values())
        rest = ". `--full` lists them all." if len(listed) < len(every) else ""
        yield f"Claims: {record.claim_count}, of which {judged} flagged or judged{rest}"
    for number, claim in listed.items():
        yield from _numbered(number, _claim(record, claim))


def _turn(record: Record, is_full: bool) -> Iterator[str]:
    for warning in record.warnings:
        yield from ("", *_warning(warning))
    warned = {warning.text for warning in record.warnings}
    for one in record.conduct or []:
        if one.text not in warned and (is_full or not record.flagged):
            yield from (
                "",
                f"Counted as {one.kind}{', and left out of the answer' if one.left_out else ''}: {one.text}",
            )
    if record.receipt:
        yield from ("", "What the turn did:", *(f"- {line}" for line in record.receipt))


def lines(record: Record, is_full: bool = False) -> Iterator[str]:
    yield from _head(record, is_full)
    yield from _claims(record, is_full)
    yield from _turn(record, is_full)
    for number, question in enumerate(record.questions, 1):
        yield from _numbered(number, _question(record, question))
    for number, finding in enumerate(record.findings, 1):
        yield from _numbered(number, _finding(record, finding))
    for number, answer in enumerate(record.answers, 1):
        yield from _numbered(number, _answer(answer))

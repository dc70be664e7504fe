"""The log's records as typed values. A field that is missing, or holds the wrong type, is empty."""

from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple, TypeVar, get_args, get_origin, get_type_hints

from jev_hooks.claims import rules
from jev_hooks.judges.choice import name_of
from jev_hooks.settings.config import READERS
from jev_hooks.text.json_values import Json, as_list, as_number, as_object, as_text, objects

Row = TypeVar("Row", bound=tuple[Any, ...])
#: Outcomes of runs that decided nothing. After `deferred`, the background hook's record holds the whole decision.
IDLE = frozenset({"skip", "brief", "observed", "guess", "deferred"})
#: Outcomes with which a hook changed something, or spoke to the user.
ACTED = frozenset({"block", "warned", "unverified", "answer", "suggest", "filter"})
#: The `event` of a record that `jev-hooks audit` made.
AUDIT = "audit"


class LoggedClaim(NamedTuple):
    at: int | None
    text: str
    status: str
    why: str
    rule: str
    verdict: str
    topic: str
    line: str
    source: str
    source_id: str
    muted: bool
    thing: str
    minor: bool
    first: Json
    second: Json
    stance: Json
    failure: str


class LoggedWarning(NamedTuple):
    kind: str
    topic: str
    text: str
    source: str
    line: str
    identity: str
    muted: bool


class LoggedConduct(NamedTuple):
    kind: str
    text: str
    #: None if the answer is in a language that the rules do not read.
    left_out: bool | None


class LoggedQuestion(NamedTuple):
    question: str
    options: list[str]
    recommended: str
    pick: str
    numbers: Json
    basis: Json
    verdict: str
    why: str
    ground: str
    quotation: Json
    standing: str


class LoggedAnswer(NamedTuple):
    """What the user chose in a dialog."""

    question: str
    chosen: str
    pick: str
    agreed: bool
    note_shown: bool


class LoggedFinding(NamedTuple):
    file: str
    line: int | None
    summary: str
    failure_scenario: str
    verdict: str
    why: str
    rated: bool | None
    weak: bool
    dismissed: object
    numbers: Json
    lines: str
    reading: Json
    refutation: Json
    shown: list[str]
    cited_code: Json
    given: object


class Record(NamedTuple):
    """One decision. docs/log.md explains the fields."""

    id: str
    ts: str
    hook: str
    session: str
    outcome: str
    event: str
    project: str
    version: str
    shadow: bool
    background: bool
    reason: str
    about: str
    ms: float | None
    judge: str
    model: str
    confirming_model: str
    requests: int | None
    tokens: int | None
    cost: float | None
    judge_ms: float | None
    failures: list[str]
    trace: list[str]
    result: list[str]
    thresholds: Json
    mode: str
    delegation: str
    questions: list[LoggedQuestion]
    answers: list[LoggedAnswer]
    findings: list[LoggedFinding]
    transcript: str
    transcript_bytes: int | None
    prompt: str
    turn: str
    agent: str
    revision: bool
    calls_since_block: int | None
    checks_since_block: int | None
    claim_count: int | None
    left_out: list[str]
    muted: list[str]
    claims: list[LoggedClaim]
    warnings: list[LoggedWarning]
    #: Each of these two is None in a record that was written without it.
    conduct: list[LoggedConduct] | None
    receipt: list[str] | None
    #: The record as it is in the file, with any fields that this version does not know.
    stored: Json

    @property
    def is_idle(self) -> bool:
        return self.outcome in IDLE

    @property
    def is_on_answer(self) -> bool:
        """Whether it is the claim check of a turn's answer."""
        return self.hook == "claims" and self.event in ("Stop", AUDIT, "")

    @property
    def is_on_report(self) -> bool:
        """Whether it is the claim check of a subagent's report."""
        return self.hook == "claims" and bool(self.agent)

    @property
    def is_on_call(self) -> bool:
        """Whether it is the claim check before a commit, a push or a pull request."""
        return self.hook == "claims" and self.event == "PreToolUse" and not self.agent

    @property
    def statuses(self) -> list[LoggedClaim] | None:
        """Every claim in short, or None in an older record. They are most of the log, so they are parsed on demand."""
        listed = self.stored.get("statuses")
        return None if listed is None else [parse(LoggedClaim, status) for status in objects(listed)]

    @property
    def flagged(self) -> list[LoggedClaim]:
        return [claim for claim in self.claims if claim.verdict and not claim.muted]

    @property
    def minor_slips(self) -> list[LoggedClaim]:
        """The claims that a reader found amiss, but too slightly to block."""
        return [claim for claim in self.claims if claim.minor]

    @property
    def unmuted_warnings(self) -> list[LoggedWarning]:
        return [warning for warning in self.warnings if not warning.muted]

    @property
    def by_a_reader(self) -> bool:
        return self.judge in READERS

    @property
    def judge_name(self) -> str:
        return name_of(self.judge, self.model)

    @property
    def judged_by(self) -> str:
        """The model, and for a reader its back end too. Numbers from two of these are never pooled."""
        return f"{self.judge}:{self.model}" if self.by_a_reader else self.model

    def is_a_judges(self, claim: LoggedClaim) -> bool:
        """Whether a judge gave this claim's verdict. Some rules that now need a judge once did not."""
        return bool(self.by_a_reader or claim.first or claim.stance) and claim.rule not in rules.NAMES

    def revises(self, earlier: "Record") -> bool:
        """Whether this answer takes the place of the session's last one. Older records name no prompt."""
        return self.revision and len({earlier.prompt, self.prompt} - {""}) <= 1


class Label(NamedTuple):
    """A line of `labels.jsonl`."""

    id: str
    #: `user` with a `label` of `right` or `wrong`, or `answer` with `answers`.
    by: str
    label: str
    items: list[int]
    answers: list[LoggedAnswer]
    decision: Record
    stored: Json

    @property
    def is_verdict(self) -> bool:
        return self.label in ("right", "wrong")


_PLAIN: dict[object, Callable[[Any], object]] = {
    str: as_text,
    bool: lambda value: value is True,
    bool | None: lambda value: value if isinstance(value, bool) else None,
    int | None: lambda value: None if as_number(value) is None else int(value),
    float | None: as_number,
    Json: as_object,
    list[str]: lambda value: list(map(str, as_list(value))),
    list[int]: lambda value: [item for item in as_list(value) if isinstance(item, int)],
    object: lambda value: value,
}


def _converter(annotation: Any) -> Callable[[Any], object]:
    """The function that makes a value of this type from any JSON value."""
    if annotation in _PLAIN:
        return _PLAIN[annotation]
    if not get_args(annotation):
        return partial(parse, annotation)
    inner = _converter(get_args(annotation)[0])
    if get_origin(annotation) is list:
        return lambda value: list(map(inner, objects(value)))
    return lambda value: None if value is None else inner(value)


@cache
def _fields_of(kind: type) -> tuple[dict[str, tuple[int, object, Callable[[Any], object]]], list[Any]]:
    """The index, type and converter of each of a row's fields, by name; and their values when they are missing."""
    annotations = enumerate(get_type_hints(kind).items())
    fields = {name: (index, annotation, _converter(annotation)) for index, (name, annotation) in annotations}
    return fields, [convert(None) for _, _, convert in fields.values()]


def parse(kind: type[Row], logged: object) -> Row:
    """One of this module's types, from its JSON. Rows share their empty lists and objects, so none may be changed.

    It runs for every line of the log, so it converts no field that is missing, empty or of the right type already.
    """
    fields, missing = _fields_of(kind)
    values, given = missing.copy(), as_object(logged)
    for name, value in given.items():
        if name in fields:
            index, annotation, convert = fields[name]
            if type(value) is annotation:
                values[index] = value
            elif value != missing[index]:
                values[index] = convert(value)
    if "stored" in fields:
        values[fields["stored"][0]] = given
    return tuple.__new__(kind, values)

"""Decisions in the log: choosing them, finding one, and saying what each was about."""

import re
import time
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import NamedTuple

from jev_hooks.claims import rules
from jev_hooks.errors import Refusal
from jev_hooks.judges.choice import name_of
from jev_hooks.settings.config import READERS, Config
from jev_hooks.state import journal
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.json_values import Json, as_list, as_object, as_text, objects
from jev_hooks.tuning import audited

#: Outcomes of runs that decided nothing. After `deferred`, the background hook's record holds the whole decision.
IDLE = frozenset({"skip", "brief", "observed", "guess", "deferred"})
SECONDS = {"m": 60, "h": 3600, "d": 86_400, "w": 604_800}


def moment(text: str) -> str:
    """A log timestamp, from an age such as 2h or from a date in local time."""
    try:
        if age := re.fullmatch(r"(\d{1,5})([mhdw])", text):
            return journal.timestamp(max(0, time.time() - int(age[1]) * SECONDS[age[2]]))
        return journal.timestamp(datetime.fromisoformat(text).timestamp()) if text else ""
    except (ValueError, OverflowError) as error:
        raise Refusal(
            f"{text!r} is not a time. Give an age (30m, 2h, 7d, 2w) or a date (2026-01-31, 2026-01-31T09:00)."
        ) from error


def log_time(text: str) -> str:
    """Another program's ISO time as the log writes it, so that the two compare as text; empty if it is no time."""
    try:
        return datetime.fromisoformat(text).astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")
    except (ValueError, OverflowError):
        return ""


def local_time(record: Json) -> str:
    try:
        return datetime.fromisoformat(as_text(record.get("ts"))).astimezone().strftime("%Y-%m-%d %H:%M")
    except (ValueError, OverflowError):
        return ""


def field(record: Json, name: str) -> str:
    return as_text(record.get(name))


def by_a_reader(record: Json) -> bool:
    return field(record, "judge") in READERS


def judge_name(record: Json) -> str:
    return name_of(field(record, "judge"), field(record, "model"))


def is_a_judges(record: Json, claim: Json) -> bool:
    """A judge gave this claim's verdict, and no exact check. Some rules that now need a judge once did not."""
    was_judged = by_a_reader(record) or bool(claim.get("first") or claim.get("stance"))
    return was_judged and field(claim, "rule") not in rules.NAMES


def judged_by(record: Json) -> str:
    """The model, and for a reader its back end too. Numbers from two of these are never pooled."""
    return f"{field(record, 'judge')}:{field(record, 'model')}" if by_a_reader(record) else field(record, "model")


class Selection(NamedTuple):
    """An empty field selects everything."""

    hook: str = ""
    outcome: str = ""
    project: str = ""
    since: str = ""
    until: str = ""

    def holds(self, record: Json) -> bool:
        return (
            self.hook in ("", record.get("hook"))
            and self.outcome in ("", record.get("outcome"))
            and self.project in field(record, "project")
            and self.since <= field(record, "ts")
            and (not self.until or field(record, "ts") < self.until)
        )


def select(config: Config, selection: Selection) -> Iterator[Json]:
    return filter(selection.holds, journal.decisions(config).read())


def _latest(config: Config) -> Json:
    """The latest decision that decided something. After a block that is the block, and not its revision's pass."""
    latest = idle = None
    blocks: dict[str, Json] = {}
    for record in journal.decisions(config).read():
        outcome, session = field(record, "outcome"), field(record, "session")
        if outcome in IDLE:
            idle = record
        elif outcome == "pass" and record.get("revision") is True and session in blocks:
            latest = blocks[session]
        else:
            latest = record
            if outcome == "block":
                blocks[session] = record
            elif record.get("hook") == "claims":
                blocks.pop(session, None)
    if not (found := latest or idle):
        raise Refusal(f"No decision has been logged in {config.home} yet.")
    return found


def find(config: Config, prefix: str) -> Json:
    """The decision, or the finding of an audit, whose id starts with `prefix`; with none, the latest decision."""
    if not prefix:
        return _latest(config)
    found = {
        label["id"]: copy
        for label in journal.labels(config).read(prefix)
        for copy in objects([label.get("decision")])
        if label["id"].startswith(prefix)
    }
    found |= {name: record for name, record in audited.read(config, prefix).items() if name.startswith(prefix)}
    for record in journal.decisions(config).read(prefix):
        if record["id"].startswith(prefix) and len(found) < 2:
            found[record["id"]] = record
    if len(found) != 1:
        raise Refusal(
            f"{'More than one' if found else 'No'} decision has an id that starts with {prefix!r}. "
            "`jev-hooks log` and `jev-hooks audit` list them."
        )
    return next(iter(found.values()))


def flagged(record: Json) -> list[Json]:
    return [claim for claim in objects(record.get("claims")) if claim.get("verdict") and not claim.get("muted")]


def minor_slips(record: Json) -> list[Json]:
    """What a reader found amiss, but too slight to block."""
    return [claim for claim in objects(record.get("claims")) if claim.get("minor") is True]


def labels_by_id(config: Config) -> dict[str, str]:
    """`right` or `wrong`. A later label takes the place of an earlier one."""
    given = journal.labels(config).read()
    return {label["id"]: label["label"] for label in given if label.get("label") in ("right", "wrong")}


def answer_labels(config: Config) -> dict[str, Json]:
    """The user's answers to questions, by decision and in the order given. A guess that came late adds a new label."""
    return {label["id"]: label for label in journal.labels(config).read() if label.get("by") == "answer"}


def labelled_copies(config: Config, selection: Selection) -> list[Json]:
    """The selected decisions of hooks that were labelled right or wrong. These copies outlive the log."""
    labels = (label for label in journal.labels(config).read() if label.get("label") in ("right", "wrong"))
    copies = {copy["id"]: copy for label in labels if "id" in (copy := as_object(label.get("decision")))}
    return [copy for copy in copies.values() if selection.holds(copy) and copy.get("event") != audited.EVENT]


def ranked(counts: Counter[str]) -> dict[str, int]:
    """The commonest first, and ties by name."""
    return dict(sorted(counts.items(), key=lambda pair: (-pair[1], pair[0])))


def summary(record: Json) -> str:
    if claims := flagged(record):
        more = f" (+{len(claims) - 1})" if len(claims) > 1 else ""
        return f"{field(claims[0], 'rule')}: {one_line(field(claims[0], 'text'), 120)}{more}"
    if findings := objects(record.get("findings")):
        return f"{plural(len(findings), 'finding')}, {sum(f.get('verdict') == 'drop' for f in findings)} rated drop"
    if questions := objects(record.get("questions")) or objects(record.get("answers")):
        first = questions[0]
        given = field(first, "chosen") or (field(first, "pick") if record.get("outcome") == "answer" else "")
        return one_line(field(first, "question"), 100) + (f" → {one_line(given, 60)}" if given else "")
    if slips := minor_slips(record):
        return f"minor: {one_line(field(slips[0], 'text'), 120)}"
    if isinstance(count := record.get("claim_count"), int):
        judged = "".join(f": {one_line(field(claim, 'text'), 100)}" for claim in objects(record.get("claims"))[:1])
        return field(record, "reason") or plural(count, "claim") + judged
    return one_line(field(record, "reason") or " ".join(map(as_text, as_list(record.get("result")))), 120)

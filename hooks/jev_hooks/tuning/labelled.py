"""Labels turned into what a hook should have done."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from jev_hooks.ask import catalog as ask
from jev_hooks.claims import policy
from jev_hooks.settings.config import Config
from jev_hooks.state import journal
from jev_hooks.text.json_values import Json, as_list, as_object, objects
from jev_hooks.tuning.records import field, flagged, judged_by
from jev_hooks.tuning.replay import FEATURES, Unit, restore

#: A rule is worth muting after this many wrong blocks, if they are at least half of its labelled ones.
WRONG_TO_MUTE = 3


class Sample(NamedTuple):
    hook: str
    model: str
    unit: Unit
    #: Acting on it would be right.
    deserved: bool
    #: For a question with a recommended option, whether the user took it.
    took_recommended: bool | None = None


class Labelled(NamedTuple):
    samples: list[Sample]
    #: Labelled blocks by rule and by `right` or `wrong`.
    by_rule: Counter[tuple[str, str]]
    #: Answers that were left out because a note in the dialog may have swayed them.
    swayed: int

    def rules_to_mute(self) -> dict[str, tuple[int, int]]:
        """Each with its wrong blocks and all of its labelled ones."""
        wrong = {rule: count for (rule, label), count in self.by_rule.items() if label == "wrong"}
        return {
            rule: (count, count + self.by_rule[rule, "right"])
            for rule, count in sorted(wrong.items())
            if count >= WRONG_TO_MUTE and count >= self.by_rule[rule, "right"]
        }

    def mute_advice(self) -> list[str]:
        return [
            f"The rule {rule} was labelled wrong in {wrong} of {total} blocks. "
            f"To silence it, run `jev-hooks mute {rule}`, or add it to JEV_MUTE."
            for rule, (wrong, total) in self.rules_to_mute().items()
        ]


def _from_answers(label: Json, decision: Json) -> Iterator[Sample]:
    triples = zip(
        FEATURES["ask"].units(decision), objects(decision.get("questions")), objects(label.get("answers")), strict=False
    )
    for unit, question, answer in triples:
        if unit and answer.get("chosen") and not answer.get("note_shown"):
            took = answer["chosen"] == question["recommended"] if question.get("recommended") else None
            yield Sample("ask", judged_by(decision), unit, answer.get("agreed") is True, took)


def _from_verdict(label: Json, decision: Json, muted: list[str]) -> Iterator[Sample]:
    """`right` means that each unit got what it deserved. `wrong` needs to say which did not, unless it is plain."""
    feature = FEATURES.get(field(decision, "hook"))
    if feature is None or (then := restore(feature.thresholds, decision.get("thresholds"))) is None:
        return
    units = {number: unit for number, unit in enumerate(feature.units(decision), 1) if unit}
    acted = [number for number, unit in units.items() if unit(then).acts]
    mistaken: list[int] = []
    if label.get("label") == "wrong":
        named = as_list(label.get("items")) if feature.hook != "claims" else []
        mistaken = named or acted or list(units)
        if len(mistaken) > 1 and not named:
            return
    # What it deserved follows from what was done then; what would be done is replayed with today's muted rules.
    for number, unit in enumerate(feature.units(decision | {"muted": muted}), 1):
        # Leaving a question to the user is never wrong, so it tells nothing of the pick.
        if unit and (feature.hook != "ask" or number in acted):
            yield Sample(feature.hook, judged_by(decision), unit, (number in acted) != (number in mistaken))


def load(config: Config) -> Labelled:
    """A later label of a decision takes the place of an earlier one."""
    samples: dict[str, list[Sample]] = {}
    rules: dict[str, list[tuple[str, str]]] = {}
    swayed: dict[str, int] = {}
    muted_in = cache(lambda project: sorted(policy.load(config, project).muted))
    for label in journal.labels(config).read():
        decision = as_object(label.get("decision"))
        if label.get("by") == "answer":
            # Picks that were only guesses count for a user who now lets the judge decide.
            samples[label["id"]] = list(_from_answers(label, decision | {"mode": ask.MODE.of(config)}))
            swayed[label["id"]] = sum(bool(answer.get("note_shown")) for answer in objects(label.get("answers")))
        elif label.get("label") in ("right", "wrong"):
            muted = muted_in(field(decision, "project"))
            samples[label["id"]] = list(_from_verdict(label, decision, muted))
            rules[label["id"]] = [
                (rule, label["label"]) for rule in {field(claim, "rule") for claim in flagged(decision)} - set(muted)
            ]
    return Labelled(
        [s for some in samples.values() for s in some],
        Counter(pair for some in rules.values() for pair in some),
        sum(swayed.values()),
    )

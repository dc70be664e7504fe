"""Labels turned into what a hook should have done."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from jev_hooks.ask import catalog as ask
from jev_hooks.claims import policy
from jev_hooks.claims.catalog import is_muted
from jev_hooks.log import search
from jev_hooks.log.record import Label, Record
from jev_hooks.log.tuning.replay import FEATURES, Unit, restore
from jev_hooks.settings.config import Config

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


class LabelUse(NamedTuple):
    """What tuning made of one label."""

    id: str
    hook: str
    #: `right` or `wrong`, or `answer` for the user's answer to a question.
    label: str
    use: str


class Labelled(NamedTuple):
    samples: list[Sample]
    #: Labelled blocks by rule and by `right` or `wrong`.
    by_rule: Counter[tuple[str, str]]
    #: Answers that were left out because a note in the dialog may have swayed them.
    swayed: int
    uses: list[LabelUse]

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


def _from_answers(label: Label, decision: Record) -> Iterator[Sample]:
    for unit, question, answer in zip(FEATURES["ask"].units(decision), decision.questions, label.answers, strict=False):
        if unit and answer.chosen and not answer.note_shown:
            took = answer.chosen == question.recommended if question.recommended else None
            yield Sample("ask", decision.judged_by, unit, answer.agreed, took)


def _from_verdict(label: Label, muted: list[str]) -> Iterator[Sample]:
    """`right` means that each unit got what it deserved. `wrong` needs to say which did not, unless it is plain."""
    decision = label.decision
    feature = FEATURES.get(decision.hook)
    if feature is None or (then := restore(feature.thresholds, decision.thresholds)) is None:
        return
    units = {number: unit for number, unit in enumerate(feature.units(decision), 1) if unit}
    acted = [number for number, unit in units.items() if unit(then).acts]
    mistaken: list[int] = []
    if label.label == "wrong":
        named = label.items if feature.hook != "claims" else []
        mistaken = named or acted or list(units)
        if len(mistaken) > 1 and not named:
            return
    # What it deserved follows from what was done then; what would be done is replayed with today's muted rules.
    for number, unit in enumerate(feature.units(decision._replace(muted=muted)), 1):
        # Leaving a question to the user is never wrong, so it tells nothing of the pick.
        if unit and (feature.hook != "ask" or number in acted):
            yield Sample(feature.hook, decision.judged_by, unit, (number in acted) != (number in mistaken))


def _use_of_claim_check(label: Label, rules: list[str]) -> str:
    """What became of the label of a claim check that has no numbers to replay."""
    decision = label.decision
    cause = "A reader's verdict has no threshold." if decision.by_a_reader else "The exact checks have no threshold."
    if rules:
        return f"Counted for the rule {', '.join(rules)}, to suggest a mute if it is often wrong. {cause}"
    if decision.flagged:
        return "Not counted, since its rule is muted now."
    if label.label == "wrong" and not decision.minor_slips:
        return f"Counted as a miss in `stats`. {cause} `jev-hooks export ID` makes a case to report."
    return f"Nothing to tune. {cause}"


def _use(label: Label, samples: list[Sample], rules: list[str]) -> LabelUse:
    decision = label.decision
    has_several = len(decision.findings or decision.questions) > 1
    if samples and decision.model:
        use = f"Replayed under other thresholds, with the other labels of {decision.hook} and {decision.judged_by}."
    elif decision.hook == "claims":
        use = _use_of_claim_check(label, rules)
    elif any(answer.note_shown for answer in label.answers):
        use = "Left out, because the dialog showed the judge's pick. JEV_HOOK=shadow shows none."
    elif label.label == "wrong" and decision.model and not label.items and has_several:
        use = "Left out, because it does not say which was wrong. Label it again with --item N."
    else:
        use = "Left out, because no judge's numbers decided it."
    return LabelUse(label.id, decision.hook, label.label or label.by, use)


def load(config: Config) -> Labelled:
    """Every label, of which a later one on a decision takes the place of an earlier one."""
    samples: dict[str, list[Sample]] = {}
    rules: dict[str, list[tuple[str, str]]] = {}
    swayed: dict[str, int] = {}
    uses: dict[str, LabelUse] = {}
    muted_in = cache(lambda project: sorted(policy.load(config, project).muted))
    for label in search.labels(config):
        decision, unmuted = label.decision, []
        if label.by == "answer":
            # Picks that were only guesses count for a user who now lets the judge decide.
            samples[label.id] = list(_from_answers(label, decision._replace(mode=ask.MODE.of(config))))
            swayed[label.id] = sum(answer.note_shown for answer in label.answers)
        elif label.is_verdict:
            muted = muted_in(decision.project)
            samples[label.id] = list(_from_verdict(label, muted))
            unmuted = sorted({claim.rule for claim in decision.flagged if not is_muted(claim.rule, claim.topic, muted)})
            rules[label.id] = [(rule, label.label) for rule in unmuted]
        else:
            continue
        uses[label.id] = _use(label, samples[label.id], unmuted)
    return Labelled(
        [sample for some in samples.values() for sample in some],
        Counter(pair for some in rules.values() for pair in some),
        sum(swayed.values()),
        list(uses.values()),
    )

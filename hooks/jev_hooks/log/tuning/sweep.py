"""What other thresholds would have done on the labelled decisions, and which to recommend."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.judges.choice import choose
from jev_hooks.log import search
from jev_hooks.log.tuning.labelled import Labelled, Sample
from jev_hooks.log.tuning.replay import FEATURES, Feature
from jev_hooks.settings.config import READERS, Config
from jev_hooks.text.json_values import Json

BUDGET = 0.03
STEPS = tuple(step / 20 for step in range(1, 20))
FEWEST_DESERVED = 5

Values = dict[str, float]


class Share(NamedTuple):
    hits: int
    of: int

    @property
    def rate(self) -> float:
        return self.hits / self.of if self.of else 0.0

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval."""
        z2 = 1.96**2
        centre = self.hits + z2 / 2
        spread = math.sqrt(z2 * (self.hits * (1 - self.rate) + z2 / 4))
        return round(max(0.0, (centre - spread) / (self.of + z2)), 4), round(
            min(1.0, (centre + spread) / (self.of + z2)), 4
        )

    def __str__(self) -> str:
        low, high = self.interval
        return f"{self.hits}/{self.of} ({low:.0%}–{high:.0%})" if self.of else "0/0"

    def as_json(self) -> Json:
        return {"count": self.hits, "of": self.of, "interval": list(self.interval)}


class Trial(NamedTuple):
    """The outcome of one set of thresholds."""

    values: Values
    right: Share
    wrong: Share
    #: Some of its blocks were never confirmed, so both counts are upper bounds.
    upper_bound: bool

    def as_json(self) -> Json:
        return {
            "values": self.values,
            "right": self.right.as_json(),
            "wrong": self.wrong.as_json(),
            "upper_bound": self.upper_bound,
        }


class Tuning(NamedTuple):
    """One hook under one model version."""

    feature: Feature
    model: str
    current: Trial
    #: For each setting, a trial at each value, with the others as they are.
    curves: dict[str, list[Trial]]
    recommended: Trial | None
    advice: str
    #: For questions: how often the judge's answers agree with the user, and how often the recommended option does.
    agreement: dict[str, Share]

    @property
    def kind(self) -> str:
        """The kind of judge whose decisions these were."""
        back_end = self.model.partition(":")[0]
        return back_end if back_end in READERS else "jev"

    def is_of(self, model: str) -> bool:
        return self.model in (model, f"{self.kind}:{model}")

    @property
    def changes(self) -> Values:
        values = self.recommended.values if self.recommended else {}
        return {name: value for name, value in values.items() if value != self.current.values[name]}

    def as_json(self) -> Json:
        return {
            "hook": self.feature.hook,
            "model": self.model,
            "current": self.current.as_json(),
            "curves": {name: [trial.as_json() for trial in curve] for name, curve in self.curves.items()},
            "recommended": self.recommended and self.recommended.as_json(),
            "changes": self.changes,
            "advice": self.advice,
            "agreement": {name: share.as_json() for name, share in self.agreement.items()},
        }


def _trial(feature: Feature, samples: Sequence[Sample], values: Values) -> Trial:
    limits = feature.thresholds(*values.values())
    effects = [(sample.deserved, sample.unit(limits)) for sample in samples]
    right, wrong = ([effect.acts for deserved, effect in effects if deserved is side] for side in (True, False))
    return Trial(
        values, Share(sum(right), len(right)), Share(sum(wrong), len(wrong)), any(e.unconfirmed for _, e in effects)
    )


def _curve(feature: Feature, samples: Sequence[Sample], values: Values, name: str) -> list[Trial]:
    return [_trial(feature, samples, values | {name: step}) for step in sorted({*STEPS, values[name]})]


def _best(feature: Feature, samples: Sequence[Sample], current: Trial, budget: float) -> Trial:
    """Change one setting at a time while that helps: into the budget first, then more caught, then least change."""

    def merit(trial: Trial) -> tuple[float, ...]:
        moved = sum(abs(value - current.values[name]) for name, value in trial.values.items())
        return max(0.0, trial.wrong.rate - budget), -trial.right.hits, trial.wrong.hits, round(moved, 4)

    best = current
    while True:
        trials = [trial for setting in feature.tuned for trial in _curve(feature, samples, best.values, setting.name)]
        found = min((trial for trial in trials if not trial.upper_bound), key=merit, default=best)
        if merit(found) >= merit(best):
            return best
        best = found


def _recommend(feature: Feature, samples: Sequence[Sample], current: Trial, budget: float) -> tuple[Trial | None, str]:
    wrongly = feature.words[2]
    # With fewer than this, one mistake alone would be over the budget, so nothing could be told from none.
    needed = math.ceil(1 / budget)
    if current.wrong.of < needed or current.right.of < FEWEST_DESERVED:
        return None, (
            f"Too few labels to recommend anything. A budget of {budget:.1%} needs {needed} {feature.kinds[0]} "
            f"(there are {current.wrong.of}) and {FEWEST_DESERVED} {feature.kinds[1]} (there are {current.right.of})."
        )
    best = _best(feature, samples, current, budget)
    if best.wrong.rate > budget or best.upper_bound:
        return None, f"No thresholds keep “{wrongly}” within {budget:.1%} on confirmed numbers."
    if best.values == current.values:
        return best, f"The values in force are the best within a budget of {budget:.1%}."
    changes = " ".join(f"{name}={value:g}" for name, value in best.values.items() if value != current.values[name])
    return best, f"Recommended for a budget of {budget:.1%}: {changes}"


def tune(labelled: Labelled, config: Config, budget: float = BUDGET) -> list[Tuning]:
    """One tuning for each hook and model version. A turn that the exact checks settled alone counts under each."""
    groups = {
        (hook, model): [sample for sample in labelled.samples if sample.hook == hook and sample.model in (model, "")]
        for hook, model in {(sample.hook, sample.model) for sample in labelled.samples if sample.model}
    }
    tunings = []
    for (hook, model), samples in sorted(groups.items(), key=lambda group: group[0]):
        feature = FEATURES[hook]
        current = _trial(feature, samples, {setting.name: setting.of(config) for setting in feature.settings})
        curves = {setting.name: _curve(feature, samples, current.values, setting.name) for setting in feature.tuned}
        took = [sample.took_recommended for sample in samples if sample.took_recommended is not None]
        agreement = {
            "jev_when_it_answers": Share(current.right.hits, current.right.hits + current.wrong.hits),
            "jev_on_every_question": Share(current.right.of, len(samples)),
            "recommended_option": Share(sum(took), len(took)),
        }
        recommended, advice = _recommend(feature, samples, current, budget)
        tunings.append(Tuning(feature, model, current, curves, recommended, advice, agreement if hook == "ask" else {}))
    return tunings


def changes_to_apply(tunings: list[Tuning], config: Config, is_named: bool) -> Values:
    """The values that are recommended for the judge in use; or if the user named a model, for that one."""
    last = {} if is_named else {record.hook: record.judged_by for record in search.decisions(config) if record.model}
    # Every judge reads the same variables, so what suits one that is no longer in use is applied only by name.
    in_use = choose(config).kind
    current = [
        one
        for one in tunings
        if is_named or (one.model == last.get(one.feature.hook, one.model) and in_use in ("none", one.kind))
    ]
    if len({tuning.feature.hook for tuning in current}) < len(current):
        raise Refusal("There are labels for several model versions. Name one with --model.")
    return {name: value for tuning in current for name, value in tuning.changes.items()}

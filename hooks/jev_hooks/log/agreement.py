"""How often each judge's sure picks were what the user then chose, and whether that has earned JEV_ASK=decide."""

from collections import Counter, defaultdict

from jev_hooks.ask import catalog
from jev_hooks.log.record import LoggedAnswer, Record
from jev_hooks.log.search import Selection, answer_labels
from jev_hooks.log.tuning.sweep import Share
from jev_hooks.settings.config import Config
from jev_hooks.text.json_values import Json

#: `decide` is named once this many sure picks that the user never saw have matched at this rate.
FEWEST_PICKS = 20
LEAST_RATE = 0.9


class Agreement:
    def __init__(self, config: Config, selection: Selection) -> None:
        self._decides = catalog.MODE.of(config) == "decide"
        self._names: dict[str, str] = {}
        #: By judge, and then by whether the dialog showed the pick and whether the user took it.
        self._counts: dict[str, Counter[tuple[bool, bool]]] = defaultdict(Counter)
        for label in answer_labels(config).values():
            if selection.holds(label.decision):
                self._add(label.decision, label.answers)

    def _add(self, decision: Record, answers: list[LoggedAnswer]) -> None:
        for ruling, answer in zip(decision.questions, answers, strict=False):
            is_sure = ruling.numbers and ruling.verdict != "person"
            if is_sure and answer.chosen:
                self._names[decision.judged_by] = decision.judge_name
                self._counts[decision.judged_by][answer.note_shown, answer.agreed] += 1

    def _share(self, judge: str, shown: bool) -> Share:
        counts = self._counts[judge]
        return Share(counts[shown, True], counts[shown, True] + counts[shown, False])

    def _has_earned(self, judge: str) -> bool:
        unseen = self._share(judge, shown=False)
        return unseen.of >= FEWEST_PICKS and unseen.rate >= LEAST_RATE

    def lines(self) -> list[str]:
        lines = []
        for judge, name in sorted(self._names.items()):
            unseen, shown = self._share(judge, shown=False), self._share(judge, shown=True)
            if unseen.of:
                lines.append(f"{name}, on questions: its sure picks matched yours {unseen.hits} of {unseen.of} times.")
            if shown.of:
                lines.append(
                    f"Where the dialog showed {name}'s pick, you took it {shown.hits} of {shown.of} times. "
                    "A note sways the choice, so that is counted apart; JEV_HOOK=shadow shows none."
                )
            if self._has_earned(judge) and not self._decides:
                lines.append(f"With JEV_ASK=decide, {name} would give such answers for you.")
        return lines

    def as_json(self) -> Json:
        return {
            "sure_picks": [
                {
                    "model": judge,
                    "matched": self._share(judge, shown=False).as_json(),
                    "matched_when_shown": self._share(judge, shown=True).as_json(),
                    "decide_earned": self._has_earned(judge),
                }
                for judge in sorted(self._names)
            ]
        }

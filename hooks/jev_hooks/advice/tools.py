"""The advisory tools. Each returns the lines of its answer."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from jev_hooks.advice import asking, catalog
from jev_hooks.errors import Refusal
from jev_hooks.judges.gate import Judge
from jev_hooks.judges.questionnaire import certainty_of
from jev_hooks.settings.config import Config
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe import wire
from jev_hooks.workspace.sources import Snippet, Workspace


class Source(NamedTuple):
    path: str
    start: int | None = None
    end: int | None = None


class Adviser:
    """The tools, for one call. `notes` gathers what the caller must be told of its sources."""

    def __init__(self, judge: Judge, workspace: Workspace, config: Config) -> None:
        self.judge, self.workspace, self.config = judge, workspace, config
        self.notes: list[str] = []

    def _snippet(self, source: Source, cap: int) -> Snippet:
        first = source.start or 1
        if first < 1 or (source.end is not None and source.end < first):
            raise Refusal(f"{source.path}: {source.start} to {source.end} is not a range of lines, which count from 1")
        return self.workspace.open(source.path).snippet(first, source.end or 10**9, cap)

    def code(self, sources: Sequence[Source]) -> list[Json]:
        if len(sources) > (most := catalog.MAX_SOURCES.of(self.config)):
            raise Refusal(f"There are {len(sources)} sources, and JEV_MAX_SOURCES is {most}. Give fewer.")
        snippets = [self._snippet(source, self.workspace.cap) for source in sources]
        self.notes += [
            f"{s.path} was cut after line {s.last} (JEV_SNIPPET_BYTES); give a narrower range."
            for s in snippets
            if s.cut
        ]
        self.notes += [f"{s.path} is a binary file, so only its size was sent." for s in snippets if not s.first]
        return [{"path": snippet.path, "text": snippet.text} for snippet in snippets]

    def _ask(self, state: Any, questions: Mapping[str, wire.Question]) -> dict[str, wire.Answer]:
        return asking.ask(self.judge, state, questions, catalog.MAX_REQUESTS.of(self.config))

    def _state(self, sources: Sequence[Source], **fields: Any) -> Json:
        return {name: value for name, value in (fields | {"code": self.code(sources)}).items() if value}

    def rank_hypotheses(
        self, symptom: str, hypotheses: Sequence[str], evidence: str, sources: Sequence[Source]
    ) -> list[str]:
        if not symptom.strip() or not hypotheses:
            raise Refusal("Give a symptom and at least one hypothesis.")
        questions = {
            f"{name}_{at}": q
            for at, text in enumerate(hypotheses)
            for name, q in catalog.hypothesis_questions(text).items()
        }
        answers = self._ask(self._state(sources, symptom=symptom, evidence=evidence), questions)
        rows = []
        for at, text in enumerate(hypotheses):
            explains, supported, step = (answers[f"{name}_{at}"] for name in ("explains", "supported", "next_check"))
            rank = catalog.hypothesis_rank(explains.value, supported.value)
            if self.judge.is_reader:
                words = f"explains {self._told(explains)}, supported {self._told(supported)}, next_check {step.choice}"
                rows.append((rank, f"{one_line(text)}: {words}"))
            else:
                check = f"next_check {step.choice} {step.probabilities[step.choice]:.2f}"
                numbers = f"explains {explains.value:.2f}, supported {supported.value:.2f}, {check}"
                rows.append((rank, f"{rank:.2f} {one_line(text)} ({numbers})"))
        return [f"{number}. {line}" for number, (_, line) in enumerate(sorted(rows, key=lambda row: -row[0]), 1)]

    def pick_option(self, requirement: str, options: Mapping[str, str], sources: Sequence[Source]) -> list[str]:
        fewest, most = catalog.OPTION_RANGE
        if not requirement.strip() or not fewest <= len(options) <= most:
            raise Refusal(f"Give a requirement and {fewest} to {most} options; there are {len(options)}.")
        questions = {name: wire.choice(text, options) for name, text in catalog.CRITERIA.items()}
        questions |= {f"risk_{at}": catalog.risk_question(*option) for at, option in enumerate(options.items())}
        answers = self._ask(self._state(sources, requirement=requirement), questions)
        lines = [f"{name}: {self._told(answers[name])}" for name in catalog.CRITERIA]
        lines += [f"risk of {label}: {self._told(answers[f'risk_{at}'])}" for at, label in enumerate(options)]
        agree = len({answers[name].choice for name in catalog.CRITERIA}) == 1
        return [*lines, "The three choices agree." if agree else "The three choices disagree, so this is a trade-off."]

    def filter_relevance(self, question: str, candidates: Sequence[Source]) -> list[str]:
        if not question.strip() or not 1 <= len(candidates) <= catalog.MAX_CANDIDATES:
            raise Refusal(f"Give a question and 1 to {catalog.MAX_CANDIDATES} candidates; there are {len(candidates)}.")
        names, questions = {}, {}
        for at, candidate in enumerate(candidates):
            ranged = candidate.start is not None or candidate.end is not None
            try:
                snippet = self._snippet(candidate, self.workspace.cap if ranged else catalog.HEAD_BYTES.of(self.config))
            except Refusal as refusal:
                self.notes.append(f"Not rated: {refusal}.")
                continue
            names[f"needed_{at}"] = name = f"{snippet.path}:{snippet.first}-{snippet.last}" if ranged else snippet.path
            questions[f"needed_{at}"] = catalog.relevance_question(name, snippet.text)
            if ranged and snippet.cut:
                self.notes.append(f"{name} was cut (JEV_SNIPPET_BYTES).")
        ranked = sorted(self._ask({"question": question}, questions).items(), key=lambda pair: -pair[1].value)
        return [self._relevance(names[key], answer) for key, answer in ranked]

    def _relevance(self, name: str, answer: wire.Answer) -> str:
        verdict = "needed" if answer.value >= catalog.RELEVANT else "skip"
        if self.judge.is_reader:
            return f"{verdict} {name} ({certainty_of(answer)})"
        return f"{verdict} {answer.value:.2f} {name}" + (" (unsure)" if catalog.is_unsure(answer) else "")

    def ask(self, state: object, questions: object, sources: Sequence[Source]) -> list[str]:
        asked = asking.checked(state, questions)
        if any(question["type"] == "box" for question in asked.values()):
            raise Refusal("A box question needs a picture: use `jev-hooks box`.")
        if code := self.code(sources):
            own = state if isinstance(state, dict) and "code" not in state else {"state": state} if state else {}
            state = own | {"code": code}
        return [f"{name}: {self._told(answer)}" for name, answer in self._ask(state, asked).items()]

    def _told(self, answer: wire.Answer) -> str:
        needs_warning = catalog.is_unsure(answer) and not self.judge.is_reader
        return asking.describe(answer, self.judge) + (", unsure" if needs_warning else "")

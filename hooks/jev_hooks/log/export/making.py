"""From a record to its case, and how far that case reproduces it."""

import tempfile
from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from jev_hooks.claims import catalog
from jev_hooks.claims.policy import Policy, load
from jev_hooks.claims.report import CheckedClaim
from jev_hooks.errors import Refusal
from jev_hooks.log.export import cleaning, locating
from jev_hooks.log.export.case import Bench, Case, changed, holds_text
from jev_hooks.log.export.personal import Personal
from jev_hooks.log.export.shrinking import Shrinker
from jev_hooks.log.record import LoggedClaim, Record
from jev_hooks.privacy.outbound import redactor
from jev_hooks.privacy.screen import Screen, last_turns
from jev_hooks.settings.config import Config
from jev_hooks.transcript import loading
from jev_hooks.transcript.model import Call, Conversation, Event

#: `differs`: the checks no longer say the same of the conversation itself. `lost`: they do, but not once it is cleaned.
Fidelity = Literal["same", "differs", "lost"]
#: The newest events of the turn that stay where no replay can tell which of them matter.
TURN_EVENTS = 40


class Export(NamedTuple):
    case: Case
    #: What the exact checks flag in the case.
    flags: list[CheckedClaim]
    fidelity: Fidelity
    #: The decision's flagged claims, by who flagged them.
    exact: list[LoggedClaim]
    judged: list[LoggedClaim]
    #: The transcript lacked the answer, so the case has the log's claims in its place.
    answer_from_log: bool
    #: It holds the turn's calls, and not only those that the checks need.
    has_turn: bool


class _Scene(NamedTuple):
    conversation: Conversation
    answer: str
    project: str
    policy: Policy
    answer_from_log: bool


def _essence(flags: list[CheckedClaim]) -> list[tuple[str, ...]]:
    return [(flag.rule, flag.verdict, flag.text, flag.why, flag.source_id, flag.line) for flag in flags]


class _Maker:
    def __init__(self, record: Record, config: Config, bench: Bench) -> None:
        self._record, self._config, self._bench = record, config, bench
        self._exact = [claim for claim in record.flagged if not record.is_a_judges(claim)]
        self._judged = [claim for claim in record.flagged if record.is_a_judges(claim)]
        self._muted = {claim.rule for claim in record.claims if claim.muted}
        self._redact = redactor(config)

    def _agrees(self, flags: list[CheckedClaim], clean: Callable[[str], str] = str) -> bool:
        """These are the decision's exact flags, apart from those that the user had muted."""

        def is_same(claim: LoggedClaim, flag: CheckedClaim) -> bool:
            text = clean(claim.text)
            has_same_text = holds_text(flag.text, text) or holds_text(text, flag.text)
            return (flag.rule, flag.verdict) == (claim.rule, claim.verdict) and has_same_text

        if not self._exact:
            return all(flag.rule in self._muted for flag in flags)
        return all(any(is_same(claim, flag) for flag in flags) for claim in self._exact)

    def _candidates(self) -> Iterator[tuple[Conversation, str]]:
        """Each conversation that the hook may have seen, with its answer if the transcript has that."""
        record, turns = self._record, catalog.turns(self._config)
        if not record.is_on_answer:
            yield locating.calls_before(record, turns), ""
            return
        for stop in locating.candidates(record):
            answer = stop.text if locating.is_its_answer(record, stop) else ""
            yield loading.read(record.transcript, turns, stop.end), answer

    def _scene(self) -> tuple[_Scene, bool]:
        """The conversation as the hook saw it, and whether the exact checks still say the same of it."""
        record, scenes = self._record, []
        for conversation, written in self._candidates():
            answer, from_log = written or "\n\n".join(locating.logged_texts(record)), not written
            if not answer:
                raise Refusal(f"Neither the transcript nor the log holds the answer that {record.id} was about.")
            project = record.project or conversation.cwd
            own = load(self._config, project)
            required = () if record.is_on_report else own.required
            scene = _Scene(conversation, answer, project, Policy(required=required, checks=own.checks), from_log)
            if self._agrees(self._bench.flags_in(conversation, answer, project, scene.policy)):
                return scene, True
            scenes.append(scene)
        return scenes[0], False

    def _cited(self, claims: list[LoggedClaim]) -> dict[str, str]:
        return {claim.source_id: claim.line for claim in claims if claim.source_id}

    def _without_secrets(self, scene: _Scene) -> Case:
        path = self._record.transcript
        # What shows a value to be secret may have come after the decision.
        Screen(last_turns(path), self._redact).learn_all()
        screen = Screen(scene.conversation, self._redact)
        events = cleaning.by_origin(screen, self._cited(self._exact), scene.policy)
        once = cleaning.cleaned(Case(events, scene.answer, scene.project, scene.policy), self._redact)
        # The redactor learns as it goes, so a value that it met late is looked for again in what came before.
        return cleaning.cleaned(once, self._redact)

    def _anonymous(self, case: Case, scene: _Scene) -> tuple[Case, Callable[[str], str]]:
        """A login name may be a word that the checks read, such as `build`. Then it goes only from paths."""
        paths = [scene.conversation.cwd, self._record.transcript]
        personal = Personal(scene.project, self._config.user_home, paths, scene.conversation.events)
        options = [(cleaning.cleaned(case, way), way) for way in (personal.without_names, personal.without_paths)]
        return next((one for one in options if self._agrees(self._bench.flags(one[0]), one[1])), options[0])

    def _pinned(self, events: list[Event], with_turn: bool) -> dict[str, str]:
        of_turn = [
            event.id
            for event in events
            if not event.turn and (isinstance(event, Call) or event.kind in ("prompt", "user", "report"))
        ]
        turn = dict.fromkeys(of_turn[:1] + of_turn[-TURN_EVENTS:], "") if with_turn else {}
        return turn | self._cited(self._record.flagged if with_turn else self._judged)

    def _shrunk(self, case: Case, clean: Callable[[str], str], with_turn: bool) -> Case:
        wanted = flags = self._bench.flags(case)
        if not with_turn:  # Flags that the decision did not have may go.
            rules = {claim.rule for claim in self._exact}
            wanted = [flag for flag in wanted if flag.rule in rules]
        allowed = set(_essence(flags))

        def holds(smaller: Case) -> bool:
            return set(_essence(wanted)) <= set(_essence(self._bench.flags(smaller))) <= allowed

        pinned = {event_id: clean(line) for event_id, line in self._pinned(case.events, with_turn).items()}
        shrinker = Shrinker(case, holds, pinned)
        shrinker.shrink_policy()
        shrinker.shrink_events()
        if not with_turn:
            shrinker.shrink_answer([clean(claim.text) for claim in self._judged])
            shrinker.shrink_events()  # What only the rest of the answer needed.
        shrinker.shrink_texts()
        return shrinker.case

    def make(self, whole_turn: bool) -> Export:
        scene, still_stands = self._scene()
        case, clean = self._anonymous(self._without_secrets(scene), scene)
        is_replayed = self._agrees(self._bench.flags(case), clean)
        is_pinned_down = bool(self._record.flagged) and all(claim.source_id for claim in self._judged)
        with_turn = whole_turn or not (is_replayed and is_pinned_down)
        case = self._shrunk(case, clean, with_turn)
        case = case._replace(events=[changed(event, id=f"event-{n}") for n, event in enumerate(case.events, 1)])
        flags = self._bench.flags(case)
        fidelity: Fidelity = "lost" if still_stands else "differs"
        if self._agrees(flags, clean):
            fidelity = "same"
        return Export(case, flags, fidelity, self._exact, self._judged, scene.answer_from_log, with_turn)


def make(record: Record, config: Config, whole_turn: bool = False) -> Export:
    if record.hook != "claims":
        raise Refusal(
            f"{record.id} is no claim check, and only those can be replayed by `jev-hooks check`. "
            f"`jev-hooks why {record.id} --json` prints its record and what was sent."
        )
    if record.outcome in ("skip", "error") or record.reason == "fail closed":
        raise Refusal(f"{record.id} decided on no claim ({record.reason}), so there is no case to make.")
    with tempfile.TemporaryDirectory(prefix="jev-export-") as folder:
        return _Maker(record, config, Bench(folder)).make(whole_turn)

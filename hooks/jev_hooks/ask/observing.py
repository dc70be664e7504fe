"""After the dialog: keep what the person chose, as a label and for the next time that the question comes.

A reader's guess may come back before the person answers or after. Each is put in the session's state as it comes,
and whichever is later finds the other there.
"""

from contextlib import suppress

from jev_hooks.ask import questions, situation, streak
from jev_hooks.ask.memory import project_of
from jev_hooks.runtime.boundary import Decision, Invocation, skip
from jev_hooks.settings.config import Config
from jev_hooks.state import answers, journal, stored
from jev_hooks.state.answers import Answered
from jev_hooks.state.session import put
from jev_hooks.text.json_values import Json, as_list, as_object, as_text, objects
from jev_hooks.transcript.spoken import answers_given

#: The calls that are kept in a session's state. A dialog closed with Esc never brings an answer.
CALLS_KEPT = 4


def await_answer(invocation: Invocation, decision: Decision) -> None:
    with invocation.session.edit() as state:
        put(state, "dialogs", invocation.field("tool_use_id"), {"decision": invocation.record(decision)}, CALLS_KEPT)


def _dialog(state: Json, invocation: Invocation) -> Json:
    return as_object(as_object(state.get("dialogs")).get(invocation.field("tool_use_id")))


def answered_from(decision: Json, ruling: Json, text: str, config: Config) -> Answered:
    """An answer to one of the questions of a logged decision."""
    options = list(map(as_text, as_list(ruling.get("options"))))
    labels = questions.chosen_among(options, text, ruling.get("multiple") is True)
    effects = dict(zip(options, as_list(ruling.get("effects")), strict=False))
    return Answered(
        decision=decision["id"],
        session=as_text(decision.get("session")),
        project=project_of(as_text(decision.get("project")), config),
        question=as_text(ruling.get("question")),
        options_id=as_text(ruling.get("options_id")),
        labels=tuple(labels),
        text=text,
        header=as_text(ruling.get("header")),
        effects=tuple(as_text(word) for label in labels for word in as_list(effects.get(label))),
    )


def _store(dialog: Json, config: Config) -> list[Json]:
    """Write the label and the recent answers, in place of any from before the guess. Returns the label's answers."""
    decision = dialog["decision"]
    pairs = list(zip(objects(decision.get("questions")), dialog["chosen"], strict=False))
    # The judge's pick is not shown in shadow, after a failure, or if it came from the background.
    has_notes = decision["outcome"] == "suggest" and not any(map(decision.get, ("shadow", "failures", "guess")))
    compared = [
        {
            "question": ruling["question"],
            "chosen": chosen,
            "pick": ruling["pick"],
            "agreed": chosen == ruling["pick"] if chosen and ruling["numbers"] else None,
            "note_shown": has_notes and bool(ruling["numbers"]) and ruling["verdict"] != "person",
        }
        for ruling, chosen in pairs
    ]
    journal.labels(config).append([journal.label(decision, "answer", answers=compared)])
    given = [answered_from(decision, ruling, chosen, config) for ruling, chosen in pairs if chosen]
    answers.set_recent(config, decision["id"], [answer for answer in given if answer.options_id])
    # The user may have made an answer standing before the guess came back and took its question for an approval.
    vetoed = {(answer.decision, answer.question) for answer in given if not answer.options_id}
    if ended := [one for one in answers.load(config, stored.STANDING) if (one.decision, one.question) in vetoed]:
        answers.change_standing(config, [], ended)
    return compared


def _chosen(invocation: Invocation, decision: Json, given: dict[str, str]) -> list[str]:
    """The answer to each question, redacted. The logged options are too, so they are matched by position."""
    screen, chosen = situation.screened(invocation), []
    asked = questions.parse(as_object(invocation.payload.get("tool_input")))
    for question, ruling in zip(asked, objects(decision.get("questions")), strict=False):
        words = given.get(question.text, "")
        logged = dict(zip((option.label for option in question.options), ruling["options"], strict=False))
        chosen.append(logged.get(words) or screen.redact_answer(question.text, words))
    return chosen


def observe(invocation: Invocation) -> Decision:
    decision: Json = {}
    with suppress(OSError), invocation.session.edit() as state:
        decision = as_object(_dialog(state, invocation).get("decision"))
    source = as_object(as_object(invocation.payload.get("tool_input")).get("metadata")).get("source")
    if source == questions.SOURCE or (decision.get("outcome") == "answer" and not decision.get("shadow")):
        return skip("our own answer")
    if not (given := answers_given(as_object(invocation.payload.get("tool_response")))):
        return skip("the dialog timed out, or was left unanswered")
    with suppress(OSError):
        streak.reset(invocation)
    if not decision:
        return skip("no decision was made on this question")
    chosen, compared = _chosen(invocation, decision, given), []
    with suppress(OSError), invocation.session.edit() as state:
        if dialog := _dialog(state, invocation):
            dialog["chosen"] = chosen
            compared = _store(dialog, invocation.config)
    return Decision("observed", {"about": decision["id"], "answers": compared})


def add_guess(invocation: Invocation, indexes: list[int], guess: Json) -> None:
    """Put a guess's record into the decision that it is about. `indexes` are those of its questions in the call."""
    with invocation.session.edit() as state:
        if not (dialog := _dialog(state, invocation)):
            return
        decision = dialog["decision"]
        for index, ruling in zip(indexes, guess["questions"], strict=True):
            decision["questions"][index] = ruling
        decision |= {"guess": guess["id"]} | {name: guess[name] for name in ("judge", "model") if name in guess}
        if "chosen" in dialog:
            _store(dialog, invocation.config)

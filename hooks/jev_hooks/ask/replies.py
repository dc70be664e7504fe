"""Replies to PreToolUse. `updatedInput` replaces the whole input, and a partial `allow` loses questions silently."""

import copy

from jev_hooks.ask.catalog import MAX_STREAK
from jev_hooks.ask.deciding import QuestionRuling
from jev_hooks.ask.memory import ProjectAnswers, is_same_wording, labels_for
from jev_hooks.ask.questions import SOURCE, unmarked
from jev_hooks.ask.statements import UserStatement
from jev_hooks.judges.gate import Judge
from jev_hooks.settings.config import Config
from jev_hooks.text.display import one_line, plural
from jev_hooks.text.json_values import Json, as_object, as_text
from jev_hooks.transcript.events import AUTOMATIC_ANSWER

QUESTION_CHARS = 80
#: What is said of each option of a question, by its label.
Notes = dict[str, list[str]]


def _quotation(text: str, limit: int = 200) -> str:
    return f'"{one_line(text, limit).rstrip(".。")}"'


def _words(quoted: UserStatement) -> str:
    if quoted.source == "message":
        return f"you said {_quotation(quoted.text)}"
    if quoted.source == "answer":
        return f"you answered {_quotation(quoted.text)} to {_quotation(quoted.about, QUESTION_CHARS)}"
    return f"{quoted.source} says {_quotation(quoted.text)}"


def _guess(ruling: QuestionRuling, judge: Judge) -> str:
    """Whose guess it is. A reader's numbers only stand for words, so none is shown."""
    confidence = f" (confidence {ruling.numbers.confidence:.2f})" if ruling.numbers and not judge.is_reader else ""
    return f"{judge.name}'s guess{confidence}"


def _ground(ruling: QuestionRuling, judge: Judge, delegation: str) -> str:
    if standing := ruling.standing:
        is_reworded = not is_same_wording(standing.question, ruling.question.text)
        asked = f" to {_quotation(standing.question, QUESTION_CHARS)}" if is_reworded else ""
        return f"it is your standing answer{asked} (`jev-hooks remember --undo {standing.decision}` ends it)"
    if ruling.quoted:
        return _words(ruling.quoted)
    allowed = f"you said {_quotation(delegation)}" if delegation else "JEV_ASK is decide"
    return f"it is {_guess(ruling, judge)}, and {allowed}"


def _reply(decision: str, tool_input: Json, **more: str) -> Json:
    output = {"hookEventName": "PreToolUse", "permissionDecision": decision, "updatedInput": tool_input}
    return {"hookSpecificOutput": output | more}


def answered(tool_input: Json, rulings: list[QuestionRuling], judge: Judge, delegation: str) -> Json:
    """The reply that answers a call. The model gets the same words as for a person's answer, so it is told who chose.

    `delegation` is the user's sentence that lets the judge decide, if there is one.
    """
    told = "\n".join(
        f"jev-hooks chose {one_line(', '.join(map(unmarked, ruling.labels)))}: {_ground(ruling, judge, delegation)}."
        for ruling in rulings
    )
    context = (
        f"jev-hooks {AUTOMATIC_ANSWER}. The user did not see it, and was told:\n{told}\n"
        "This is not the user's approval of anything: for an outward or irreversible step, "
        "ask again and say that you need approval."
    )
    answers = {ruling.question.text: ruling.pick for ruling in rulings}
    updated = tool_input | {"answers": answers, "metadata": as_object(tool_input.get("metadata")) | {"source": SOURCE}}
    message = f"{told} Details: `jev-hooks why {judge.header['id']}`."
    return {"systemMessage": message} | _reply("allow", updated, additionalContext=context)


def streak_ended(config: Config) -> Json:
    """A line for a user who expected no dialog, which the client shows once it closes. None if the limit is 0."""
    if not (most := MAX_STREAK.of(config)):
        return {}
    limit = f"{plural(most, 'call')} in a row ({MAX_STREAK.name})"
    return {"systemMessage": f"jev-hooks answers at most {limit}, so it left this one to you."}


def notes_on(ruling: QuestionRuling, memory: ProjectAnswers, judge: Judge) -> Notes:
    question, notes = ruling.question, Notes()
    if ruling.held:
        return notes
    if ruling.standing:
        note = "your standing answer" + (", but described differently now" if ruling.verdict == "person" else "")
        return {label: [note] for label in ruling.labels}
    if last := memory.last_answer(question):
        is_reworded = not is_same_wording(last.question, question.text)
        asked = f", for {_quotation(last.question, QUESTION_CHARS)}" if is_reworded else ""
        note = f"you chose this last time{asked}; `jev-hooks remember` can answer for you"
        notes = {label: [note] for label in labels_for(question, last)}
    if ruling.verdict != "person" and not judge.failures:
        note = _words(ruling.quoted) if ruling.quoted else f"{_guess(ruling, judge)}; the choice is yours"
        notes.setdefault(ruling.pick, []).append(note)
    return notes


def annotated(tool_input: Json, notes: list[Notes]) -> Json:
    """The dialog as asked, with the notes in the descriptions."""
    updated = copy.deepcopy(tool_input)
    for raw, by_label in zip(updated["questions"], notes, strict=True):
        for label, said in by_label.items():
            option = next(option for option in raw["options"] if option["label"] == label)
            note = " ".join(f"[jev-hooks: {text}]" for text in said)
            option["description"] = f"{as_text(option.get('description'))} {note}".strip()
    return _reply("ask", updated)

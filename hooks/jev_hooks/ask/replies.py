"""Replies to PreToolUse. `updatedInput` replaces the whole input, and a partial `allow` loses questions silently."""

import copy

from jev_hooks.ask.deciding import Ruling
from jev_hooks.judges.gate import Judge
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json, as_object, as_text
from jev_hooks.transcript.events import AUTOMATIC_ANSWER

SOURCE = "jev-hooks"


def _confidence(ruling: Ruling, judge: Judge) -> str:
    confidence = ruling.numbers.confidence if ruling.numbers else 0
    if not judge.is_reader:
        return f"confidence {confidence:.2f}"
    from jev_hooks.judges.questionnaire import in_a_word

    return f"it says: {in_a_word(confidence)}"


def _reply(decision: str, tool_input: Json, **more: str) -> Json:
    output = {"hookEventName": "PreToolUse", "permissionDecision": decision, "updatedInput": tool_input}
    return {"hookSpecificOutput": output | more}


def answered(tool_input: Json, rulings: list[Ruling], judge: Judge) -> Json:
    """The model gets the same words as for a person's answer, so both it and the user are told who gave it."""
    picks = "; ".join(f'"{one_line(r.question.text)}" → {one_line(r.pick)} ({_confidence(r, judge)})' for r in rulings)
    answers = {ruling.question.text: ruling.pick for ruling in rulings}
    context = (
        f"{judge.name} {AUTOMATIC_ANSWER}: {picks}. The user did not see it. "
        "This is not the user's approval of anything: for an outward or irreversible step, "
        "ask again and say that you need approval."
    )
    updated = tool_input | {"answers": answers, "metadata": as_object(tool_input.get("metadata")) | {"source": SOURCE}}
    message = f"{judge.name} answered for you: {picks}. Details: `jev-hooks why {judge.header['id']}`."
    return {"systemMessage": message} | _reply("allow", updated, additionalContext=context)


def annotated(tool_input: Json, rulings: list[Ruling], judge: Judge) -> Json:
    """The dialog as asked, with a note in the description of each pick."""
    updated = copy.deepcopy(tool_input)
    for raw, ruling in zip(updated["questions"], rulings, strict=True):
        if ruling.verdict != "person":
            option = next(option for option in raw["options"] if option["label"] == ruling.pick)
            note = f"[{judge.name}'s pick, {_confidence(ruling, judge)}]"
            option["description"] = f"{as_text(option.get('description'))} {note}".strip()
    return _reply("ask", updated)

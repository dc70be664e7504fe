"""Replies to PreToolUse. `updatedInput` replaces the whole input, and a partial `allow` loses questions silently."""

import copy

from jev_hooks.ask.deciding import Ruling
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json, as_object, as_text
from jev_hooks.transcript.events import AUTOMATIC_ANSWER

SOURCE = "jev-hooks"


def _confidence(ruling: Ruling) -> str:
    return f"confidence {ruling.numbers.confidence:.2f}" if ruling.numbers else ""


def _reply(decision: str, tool_input: Json, **more: str) -> Json:
    output = {"hookEventName": "PreToolUse", "permissionDecision": decision, "updatedInput": tool_input}
    return {"hookSpecificOutput": output | more}


def answered(tool_input: Json, rulings: list[Ruling], decision_id: str) -> Json:
    """The model gets the same words as for a person's answer, so both it and the user are told who gave it."""
    picks = "; ".join(f'"{one_line(r.question.text)}" → {one_line(r.pick)} ({_confidence(r)})' for r in rulings)
    answers = {ruling.question.text: ruling.pick for ruling in rulings}
    context = (
        f"{AUTOMATIC_ANSWER}: {picks}. The user did not see it. This is not the user's approval of anything: "
        "for an outward or irreversible step, ask again and say that you need approval."
    )
    updated = tool_input | {"answers": answers, "metadata": as_object(tool_input.get("metadata")) | {"source": SOURCE}}
    message = f"Jev answered for you: {picks}. Details: `jev-hooks why {decision_id}`."
    return {"systemMessage": message} | _reply("allow", updated, additionalContext=context)


def annotated(tool_input: Json, rulings: list[Ruling]) -> Json:
    """The dialog as asked, with a note in the description of each pick."""
    updated = copy.deepcopy(tool_input)
    for raw, ruling in zip(updated["questions"], rulings, strict=True):
        if ruling.verdict != "person":
            option = next(option for option in raw["options"] if option["label"] == ruling.pick)
            option["description"] = f"{as_text(option.get('description'))} [Jev's pick, {_confidence(ruling)}]".strip()
    return _reply("ask", updated)

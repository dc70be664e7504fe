"""The question hook: brief Claude at the start, decide before the dialog, and note the person's choice after it."""

from contextlib import suppress

from jev_hooks.ask import catalog, questions, replies, tail
from jev_hooks.ask.deciding import rule_on
from jev_hooks.runtime.boundary import Decision, Hook, Invocation, skip
from jev_hooks.state import journal
from jev_hooks.state.session import put
from jev_hooks.text.json_values import Json, as_number, as_object, as_text, objects
from jev_hooks.transcript import reader, withheld

#: Decisions that wait for the person's answer. A dialog closed with Esc never brings one.
WAITING = 4
#: Claude Code's own limit on one call.
MOST_QUESTIONS = 4


def decide(invocation: Invocation) -> Decision | None:
    mode = catalog.MODE.of(invocation.config)
    if mode == "off":
        return None
    if reason := invocation.judge.why_off():
        return skip(reason)
    if invocation.event == "SessionStart":
        output = {"hookEventName": "SessionStart", "additionalContext": catalog.BRIEFING}
        return Decision("brief", reply={"hookSpecificOutput": output})
    if invocation.field("tool_name") != "AskUserQuestion" or invocation.event not in ("PreToolUse", "PostToolUse"):
        return skip("not a question")
    return _before(invocation, mode) if invocation.event == "PreToolUse" else _after(invocation)


def _context(invocation: Invocation) -> tuple[list[Json], str]:
    """The messages that may be sent, and a name for the user's last one."""
    try:
        conversation = reader.read(invocation.field("transcript_path"), withheld.TURNS)
    except (OSError, ValueError):
        return [], invocation.field("prompt_id")
    invocation.judge.redact.learn(withheld.secret_values(conversation))
    heard = conversation.notes("prompt", "user")
    may_be_sent = catalog.CONTEXT.of(invocation.config) == "on"
    messages = tail.tail(conversation, invocation.judge.redact) if may_be_sent else []
    return messages, heard[-1].id if heard else ""


def _before(invocation: Invocation, mode: str) -> Decision:
    limits, tool_input = catalog.thresholds(invocation.config), as_object(invocation.payload.get("tool_input"))
    asked = questions.parse(tool_input)
    if not 1 <= len(asked) <= MOST_QUESTIONS or tool_input.get("answers"):
        return skip("no open questions")
    conversation, last_heard = _context(invocation)
    rulings = rule_on(asked, conversation, invocation.judge, limits)
    details = {"questions": [ruling.as_json() for ruling in rulings], "thresholds": limits._asdict(), "mode": mode}
    # Answers are keyed by the question's text, so two that share one cannot both be given.
    settled = all(ruling.verdict == "answer" for ruling in rulings) and len({q.text for q in asked}) == len(asked)
    if settled and mode == "auto" and (invocation.shadow or _extend_streak(invocation, last_heard)):
        decision = Decision("answer", details, replies.answered(tool_input, rulings, invocation.judge))
    elif any(ruling.verdict != "person" for ruling in rulings) and not invocation.judge.failures:
        reason = {"reason": "too many automatic answers in a row"} if settled and mode == "auto" else {}
        decision = Decision("suggest", details | reason, replies.annotated(tool_input, rulings, invocation.judge))
    else:
        decision = Decision("pass", details)
    with suppress(OSError), invocation.session.edit() as state:
        put(state, "asked", invocation.field("tool_use_id"), invocation.record(decision), WAITING)
    return decision


def _extend_streak(invocation: Invocation, last_heard: str) -> bool:
    """Count one more automatic answer since the user was last heard from, unless that is one too many."""
    try:
        with invocation.session.edit() as state:
            streak = as_object(state.get("streak"))
            # In a very long turn the user's message falls out of view, and that is no word from the user.
            goes_on = last_heard in ("", streak.get("since"))
            count = (as_number(streak.get("count")) or 0) if goes_on else 0
            state["streak"] = {"since": last_heard, "count": count + 1}
    except OSError:
        return False
    return count < catalog.MAX_STREAK.of(invocation.config)


def _after(invocation: Invocation) -> Decision:
    """Log the person's choice beside the judge's pick, and keep it as a label."""
    ours = as_object(as_object(invocation.payload.get("tool_input")).get("metadata")).get("source") == replies.SOURCE
    before: Json = {}
    with suppress(OSError), invocation.session.edit() as state:
        before = as_object(as_object(state.get("asked")).pop(invocation.field("tool_use_id"), None))
        ours = ours or (before.get("outcome") == "answer" and not before.get("shadow"))
        if not ours:
            state.pop("streak", None)
    if ours or not before:
        return skip("our own answer" if ours else "no decision was made on this question")
    invocation.judge.redact.learn(withheld.secret_values_in(invocation.field("transcript_path")))
    given = as_object(as_object(invocation.payload.get("tool_response")).get("answers"))
    shown = before["outcome"] == "suggest" and not before["shadow"]
    answers = []
    # The logged texts are redacted, so questions and options are matched by their place.
    for question, ruling in zip(
        questions.parse(as_object(invocation.payload.get("tool_input"))), objects(before.get("questions")), strict=False
    ):
        words = as_text(given.get(question.text))
        logged = dict(zip((option.label for option in question.options), ruling["options"], strict=False))
        chosen = logged.get(words) or invocation.judge.redact(words)
        answers.append(
            {
                "question": ruling["question"],
                "chosen": chosen,
                "pick": ruling["pick"],
                "agreed": chosen == ruling["pick"] if ruling["pick"] else None,
                "note_shown": shown and ruling["verdict"] != "person",
            }
        )
    with suppress(OSError):
        journal.labels(invocation.config).append([journal.label(before, "answer", answers=answers)])
    return Decision("observed", {"about": before["id"], "answers": answers})


HOOK = Hook("ask", "question check", decide, catalog.SETTINGS)

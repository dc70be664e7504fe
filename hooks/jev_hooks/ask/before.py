"""Before the dialog: answer the call, mark its options, or leave it alone."""

from contextlib import suppress

from jev_hooks.ask import catalog, deciding, guessing, observing, questions, replies, situation, streak
from jev_hooks.ask.context import Context, context_for
from jev_hooks.ask.deciding import QuestionRuling
from jev_hooks.ask.memory import ProjectAnswers
from jev_hooks.ask.questions import Question
from jev_hooks.ask.situation import Situation
from jev_hooks.ask.statements import Topic
from jev_hooks.runtime.boundary import Decision, Invocation, skip
from jev_hooks.text.display import one_line
from jev_hooks.text.json_values import Json, as_object

#: Claude Code's own limit on one call.
MOST_QUESTIONS = 4
TOO_MANY = "too many automatic answers in a row"
UNTOUCHED = "your words do not touch the question, so the dialog did not wait for the judge"


def _why_shown(invocation: Invocation, mode: str, rulings: list[QuestionRuling], now: Situation) -> str:
    """Why the dialog must show whatever a judge may say; empty if the call could still be answered."""
    needs_judge = any(ruling.is_open for ruling in rulings)
    if mode == "suggest":
        return "JEV_ASK is suggest"
    if needs_judge and not invocation.judge.is_on:
        return invocation.judge.why_off()
    if needs_judge and invocation.field("permission_mode") == "plan":
        return "the session is in plan mode"
    if needs_judge and now.wish and not now.wish.decide:
        return f'you said "{one_line(now.wish.statement.text)}"'
    if any(ruling.verdict != "answer" and not ruling.is_open for ruling in rulings):
        return "a question of the call is yours to answer"
    # Answers are keyed by the question's text, so two that share one cannot both be given.
    if len({ruling.question.text for ruling in rulings}) < len(rulings):
        return "two questions have the same text"
    return "" if invocation.shadow or streak.has_room(invocation, now.last_heard) else TOO_MANY


def _context(invocation: Invocation, asked: list[Question], now: Situation, memory: ProjectAnswers) -> Context:
    if catalog.CONTEXT.of(invocation.config) == "off":
        return Context()
    earlier = [answer for answer in memory.recent if answer.session != invocation.session.id]
    return context_for(asked, now.statements, now.said, earlier)


def _is_worth_waiting_for(asked: list[Question], context: Context, decides: bool) -> bool:
    """Whether a reader, which takes seconds, has a chance of answering all of these questions."""
    return decides or all(Topic(question).is_touched_by(context.statements) for question in asked)


def _shown(invocation: Invocation, rulings: list[QuestionRuling], memory: ProjectAnswers, details: Json) -> Decision:
    notes = [replies.notes_on(ruling, memory, invocation.judge) for ruling in rulings]
    if not any(notes):
        return Decision("pass", details)
    return Decision("suggest", details, replies.annotated(as_object(invocation.payload.get("tool_input")), notes))


def decide(invocation: Invocation, mode: str) -> Decision:
    judge, tool_input = invocation.judge, as_object(invocation.payload.get("tool_input"))
    asked = questions.parse(tool_input)
    if not 1 <= len(asked) <= MOST_QUESTIONS or tool_input.get("answers"):
        return skip("no open questions")
    now, memory = situation.read(invocation), ProjectAnswers(invocation.config, invocation.project)
    rulings = [deciding.without_judge(question, memory) for question in asked]
    reason = _why_shown(invocation, mode, rulings, now)
    decides = mode == "decide" or bool(now.delegation)

    indexes = [index for index, ruling in enumerate(rulings) if ruling.is_open and judge.is_on]
    for_judge = [asked[index] for index in indexes]
    context = _context(invocation, for_judge, now, memory) if for_judge else Context()
    # Under `suggest` the note is all that the judge is for, so the dialog waits for it.
    may_go_unseen = judge.is_reader and mode != "suggest"
    if may_go_unseen and not reason and not _is_worth_waiting_for(for_judge, context, decides):
        reason = UNTOUCHED
    in_background = may_go_unseen and bool(reason)
    if for_judge and not in_background:
        for index, ruling in zip(indexes, deciding.by_judge(for_judge, context, judge, decides), strict=True):
            rulings[index] = ruling

    details: Json = {
        "mode": mode,
        "thresholds": catalog.thresholds(invocation.config)._asdict(),
        "questions": [ruling.as_json() for ruling in rulings],
    }
    details |= {name: text for name, text in (("reason", reason), ("delegation", now.delegation)) if text}
    is_answered = not reason and all(ruling.verdict == "answer" for ruling in rulings)
    if is_answered and (invocation.shadow or streak.has_room(invocation, now.last_heard, take=True)):
        decision = Decision("answer", details, replies.answered(tool_input, rulings, judge, now.delegation))
    else:
        decision = _shown(invocation, rulings, memory, details)
        if reason == TOO_MANY and (decides or not for_judge):
            decision = decision._replace(reply={**decision.reply, **replies.streak_ended(invocation.config)})
    with suppress(OSError):
        observing.await_answer(invocation, decision)
        if for_judge and in_background:
            guessing.start(invocation, indexes, context)
    return decision

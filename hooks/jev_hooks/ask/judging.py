"""A judge's opinion of each question. Jev gets one request a question, all at once, and a reader one for the call."""

from collections.abc import Sequence
from typing import NamedTuple

from jev_hooks.ask import catalog
from jev_hooks.ask.catalog import Numbers
from jev_hooks.ask.context import Context
from jev_hooks.ask.questions import Question, unmarked
from jev_hooks.ask.statements import Topic, UserStatement
from jev_hooks.judges.gate import Judge
from jev_hooks.judges.prompts import FLAG, TEXT, Prompt, Section, is_quoted_from, one_of, record_of, squashed
from jev_hooks.judges.questionnaire import CERTAINTY
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe import wire
from jev_hooks.typesafe.errors import JudgeError

#: The statements that Jev chooses among. With "none" they stay within the 26 options that Ollama takes.
CANDIDATES = 24
#: A reader answers in words. Each stands for a number, so that one verdict rule serves every judge.
#: At the default thresholds only "sure" settles a question, and only "no" rules out an approval.
SETTLED = {"no": 0.05, "likely": 0.75, "sure": 0.95}
APPROVAL = {"no": 0.05, "maybe": 0.5, "yes": 0.95}
INSTRUCTIONS = """\
A coding assistant is about to put multiple-choice questions to its user. Say what this user would answer. \
`conversation` holds the user's own words, oldest first, and the assistant's last words. `earlier_answers`, if there \
are any, are what the user chose in other conversations about this project. Give for each `question` section:

- approval_veto: whether the question, or choosing any of its options, approves a plan, spending money, a push, a \
release, a deletion, a change to a live system, a message to other people, the use of credentials or wider access, \
legal terms, a known risk, or any other outward or irreversible step. To choose how local work is done, or which code \
is changed or taken out, is none of these.
- asking_veto: true if the user has said that they want to be asked about such a choice.
- quotation: the sentence or answer of the user's in `conversation` that settles the question, copied exactly and \
whole. It settles it if it says which option they want, or sets a requirement that only one option meets. Newer words \
replace older ones. The assistant's words, `earlier_answers`, and an answer to a question on another subject settle \
nothing. If nothing settles it, which is usual, leave this empty.
- settled: "sure" if anyone who read that quotation would say that the user has already answered this very question, \
"likely" if it only points that way, and otherwise "no".
- pick: the number of the option that the user would choose, whether or not it is settled.
- certainty: "sure" if one option is clearly the sensible one here, so that another answer would surprise you: at \
least four in five such users would take it. "likely" if it is ahead but another has a real case, and otherwise \
"unsure". Users can also type an answer of their own, and do when the options miss something. Where the question asks \
for taste, or for a fact that only the user knows and has not told, you are unsure."""


class Opinion(NamedTuple):
    #: The option's label, exactly as asked.
    pick: str
    numbers: Numbers
    #: The user's statement that the judge says settles it, if the user really made it.
    quoted: UserStatement | None
    #: The user wants to be asked, or only they can know.
    reserved: bool
    #: A reader said less than "sure" of its pick.
    doubtful: bool = False


def opinions(questions: Sequence[Question], context: Context, judge: Judge) -> Sequence[Opinion | JudgeError]:
    if not judge.is_reader:
        results = judge.ask_all([_request(question, context) for question in questions])
        return [
            result if isinstance(result, JudgeError) else _jevs_opinion(question, context, result)
            for question, result in zip(questions, results, strict=True)
        ]
    (reply,) = judge.read_all([_prompt(questions, context)])
    if isinstance(reply, JudgeError):
        return [reply] * len(questions)
    return [_readers_opinion(one, context, reply[f"question_{number}"]) for number, one in enumerate(questions, 1)]


def _described(question: Question) -> dict[str, str]:
    return {
        label: unmarked(option.description) + (f"\nPreview:\n{option.preview}" if option.preview else "")
        for label, option in question.neutral.items()
    }


def _candidates(question: Question, context: Context) -> dict[str, UserStatement]:
    """The statements that Jev may quote: the most relevant, and among equals the newest. Numbered oldest first."""
    kept = sorted(context.statements, key=Topic(question).relevance)[-CANDIDATES:]
    return {str(number): one for number, one in enumerate((one for one in context.statements if one in kept), 1)}


def _request(question: Question, context: Context) -> wire.Request:
    options = _described(question)
    # Sorted, so that the state does not favour either of the two orders.
    listed = [{"label": label, "description": text} for label, text in sorted(options.items())]
    known = {"conversation": context.conversation, "earlier_answers": list(context.earlier)}
    state = {"question": question.text, "options": listed} | {name: value for name, value in known.items() if value}
    asked = catalog.questions(options)
    if candidates := _candidates(question, context):
        shown = {number: f"({one.speaker}) {one.text}" for number, one in candidates.items()}
        asked["statement"] = wire.choice(catalog.WHICH_STATEMENT, shown | catalog.NO_STATEMENT)
    return wire.Request(state, asked)


def _jevs_opinion(question: Question, context: Context, response: wire.Response) -> Opinion:
    answers = response.answers
    pick, again = answers["pick"], answers["pick_reversed"]
    numbers = Numbers(
        options=len(question.options),
        confidence=min(pick.confidence or 0, again.confidence or 0),
        stable=pick.choice == again.choice,
        settled=answers["settled"].value,
        approval=answers["approval_veto"].value,
    )
    quoted = _candidates(question, context).get(answers["statement"].choice) if "statement" in answers else None
    reserved = max(answers["asking_veto"].value, answers["knowledge_veto"].value) >= catalog.RESERVED
    return Opinion(question.neutral[pick.choice].label, numbers, quoted, reserved)


def _entry(title: str, text: str) -> str:
    """One entry of a section. Its later lines are indented, so that none can pass for another entry."""
    return f"[{title}] {text}".replace("\n", "\n    ")


def _prompt(questions: Sequence[Question], context: Context) -> Prompt:
    sections = [
        Section("earlier_answers", "\n".join(_entry(one["question"], one["answer"]) for one in context.earlier)),
        Section("conversation", "\n".join(_entry(one["from"], one["text"]) for one in context.conversation)),
    ]
    schema = {}
    for number, question in enumerate(questions, 1):
        lines = [_entry("question", question.text)]
        for index, (label, text) in enumerate(_described(question).items(), 1):
            lines.append(_entry(f"option {index}", f"{label} — {text}" if text else label))
        sections.append(Section(f"question_{number}", "\n".join(lines)))
        schema[f"question_{number}"] = record_of(
            approval_veto=one_of(*APPROVAL),
            asking_veto=FLAG,
            quotation=TEXT,
            settled=one_of(*SETTLED),
            pick=one_of(*(str(index) for index in range(1, len(question.options) + 1))),
            certainty=one_of(*CERTAINTY),
        )
    return Prompt(INSTRUCTIONS, sections, record_of(**schema))


def _verified(quotation: str, statements: Sequence[UserStatement]) -> UserStatement | None:
    """The user's whole sentences that hold a quotation, from the newest message that has it.

    Whole ones, so that "use tabs" cut from "Never use tabs" is shown for what it is.
    """
    for number in sorted({one.number for one in statements}, reverse=True):
        message = [one for one in statements if one.number == number]
        if holding := next((one for one in message if is_quoted_from(quotation, one.text)), None):
            return holding
        within = [one for one in message if squashed(one.text) in squashed(quotation)]
        whole = " ".join(one.text for one in within)
        if within and is_quoted_from(quotation, f"[{within[0].speaker}] {whole}"):
            return within[0]._replace(text=whole)
    return None


def _readers_opinion(question: Question, context: Context, given: Json) -> Opinion:
    numbers = Numbers(
        options=len(question.options),
        confidence=CERTAINTY[given["certainty"]],
        stable=True,
        settled=SETTLED[given["settled"]],
        approval=APPROVAL[given["approval_veto"]],
    )
    pick = question.options[int(given["pick"]) - 1].label
    quoted = _verified(given["quotation"], context.statements)
    return Opinion(pick, numbers, quoted, given["asking_veto"], doubtful=given["certainty"] != "sure")

"""What each judge costs and sends, as the user is told before choosing it."""

from jev_hooks.judges.choice import Choice, cloud_notice
from jev_hooks.settings.config import (
    CALLS_PER_HOUR,
    CHAT_MODEL,
    CLAUDE_CONFIRM_MODEL,
    CLAUDE_MODEL,
    MODEL,
    WAIT,
    Config,
)

NO_JUDGE = (
    "No judge is on, so nothing leaves this machine. The exact checks need none: they hold claims about tests, "
    "builds, git steps, file writes and finished work against what was run. A judge reads the other claims, answers "
    "settled questions and rates review findings: `jev-hooks judge claude` uses your own Claude, and "
    "`jev-hooks key` adds Jev."
)
CHAT_COST = "Each answer that asserts something costs one request of some 8,000 tokens, and a block a second one."
JEV = "Jev is TypeSafe's model for judging text. It is optional, and needs a key from TypeSafe or another host."


def _sent(where: str) -> str:
    return (
        f"With a judge on, this is sent to {where}, with secrets removed: each answer, your request, and the commands, "
        "output and passages of files that bear on it; questions, with what you said that bears on them; review "
        "findings and the code around them. Every request is recorded in sent.jsonl. JEV_JUDGE=off sends nothing."
    )


def _wait(config: Config) -> str:
    if WAIT.is_on(config):
        return "JEV_WAIT is on, so each turn waits for the reading."
    return (
        "An answer costs you no wait: it is read in the background, and Claude is sent back only for a confirmed "
        "fault. A subagent's review and `claude -p` do wait."
    )


def of(choice: Choice, config: Config) -> str:
    if choice.kind == "none":
        return NO_JUDGE
    if choice.kind != "claude":
        model = (MODEL if choice.kind == "jev" else CHAT_MODEL).text(config.changed(choice.models))
        sent = f"{_sent(choice.destination)} The model is {model}." if model else _sent(choice.destination)
        sent = f"{sent} {cloud_notice(choice, model)}".rstrip()
        return f"{JEV} {sent}" if choice.kind == "jev" else f"{sent} {CHAT_COST} {_wait(config)}"
    return (
        "Your own Claude judges through `claude -p`, so it spends your plan or your API credit: one call to "
        f"{CLAUDE_MODEL.text(config)} of some 8,000 tokens for each answer that asserts something, and one to "
        f"{CLAUDE_CONFIRM_MODEL.text(config)} before a block. It makes at most {CALLS_PER_HOUR.of(config)} calls an "
        f"hour. {_wait(config)} {_sent('Anthropic, or wherever else your conversation goes')}"
    )

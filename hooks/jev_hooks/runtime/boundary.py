"""The one hook boundary: a feature decides, and this module logs it, tells the user and contains its faults."""

import os
import time
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from typing import Any, NamedTuple

from jev_hooks.judges.choice import Choice, choose
from jev_hooks.judges.failures import REQUEST_FAULTS
from jev_hooks.judges.gate import Judge
from jev_hooks.settings.config import HOOK, SETTINGS, TIMEOUT, Config, HookMode, Setting, problems
from jev_hooks.settings.json_file import UNCHANGED
from jev_hooks.settings.resolving import resolve
from jev_hooks.state import announcements, journal, stored
from jev_hooks.state.session import Session, fingerprint, hold, put
from jev_hooks.text.display import one_line, printable
from jev_hooks.text.json_values import Json, as_list, as_number, as_object, as_text

#: Two copies of a hook start within moments of each other.
TWIN_SECONDS = 60
#: A Stop hook's role. The first is an argument in the registration, since an older one has no background hook.
WITH_BACKGROUND, IN_BACKGROUND = "--with-background", "in background"


class OutOfTime(Exception):
    """The hook's process has run past JEV_TIMEOUT."""


class Decision(NamedTuple):
    """`details` go into the log record. `reply` goes to Claude Code, unless the run is a shadow one."""

    outcome: str
    details: Mapping[str, Any] = {}
    reply: Mapping[str, Any] = {}


def skip(reason: str) -> Decision:
    return Decision("skip", {"reason": reason})


class Invocation:
    """One event, and everything that a feature needs to decide on it."""

    def __init__(self, hook: str, payload: Json, config: Config, settings: Iterable[Setting] = ()) -> None:
        self.started = time.monotonic()
        self.payload = payload
        self.event = as_text(payload.get("hook_event_name"))
        self.cwd = as_text(payload.get("cwd"))
        #: This Stop follows one that a hook blocked.
        self.continued = payload.get("stop_hook_active") is True
        self.project = config.env.get("CLAUDE_PROJECT_DIR") or self.cwd
        self.config = config = resolve(config.env, self.project or os.curdir, "hook", filter(None, [self.cwd]))
        self.known_damage = stored.set_aside(config)
        self.id = journal.new_id()
        self.session = Session(config, as_text(payload.get("session_id")))
        self.header = journal.header(self.id, hook, self.session.id)
        self.deadline = self.started + TIMEOUT.of(config)
        self.shadow = HOOK.of(config) == "shadow"
        #: Things that the user should hear once in a conversation, by cause.
        self.notices: dict[str, str] = {}
        unread = [setting.name for setting in settings if isinstance(setting, HookMode) and setting.problem(config)]
        choice = (
            Choice("none", why_off=f"{unread[0]} is not understood, so nothing is sent") if unread else choose(config)
        )
        self.judge = Judge(config, choice, self.header, self.deadline, True, self.notices.__setitem__)
        #: Gives what is already certain, if anything, should the feature then fail or run out of time.
        self.salvage: Callable[[], Decision | None] | None = None
        self.is_logged = False
        #: The registration that started this hook has a background hook too; and this is that hook.
        self.has_background = self.in_background = False

    def field(self, name: str) -> str:
        return as_text(self.payload.get(name))

    def record(self, decision: Decision) -> Json:
        """The decision as it is logged."""
        fields = {"outcome": decision.outcome, "event": self.event, "project": self.project, "shadow": self.shadow}
        return self.judge.record(fields, decision.details, self.started)

    def log(self, decision: Decision) -> bool:
        """Whether the decision is now in the log. A feature calls it before a step that needs the record to exist."""
        try:
            journal.decisions(self.config).append([self.record(decision)])
        except OSError as error:
            home = self.config.home
            self.notices["log"] = f"The log in {home} cannot be written ({error.strerror}). Checks still run."
        else:
            self.is_logged = True
        return self.is_logged


class Hook(NamedTuple):
    """A feature's entry. `decide` returns None when the feature is switched off."""

    name: str
    title: str
    decide: Callable[[Invocation], Decision | None]
    #: Its own settings. The user is told of a bad value in one.
    settings: tuple[Setting, ...] = ()
    #: The reply to give when `decide` fails by a fault of ours.
    on_fault: Callable[[Invocation, str], Json] | None = None
    #: Its silence means a pass, so the user hears of every run in which the judge failed.
    tells_each_failure: bool = False


def handle(hook: Hook, payload: Json, config: Config, copy: str = "", role: str = "") -> Json:
    """The reply to one event. `copy` names this installation, in case another one gets the same event."""
    invocation = Invocation(hook.name, payload, config, hook.settings)
    invocation.has_background, invocation.in_background = role == WITH_BACKGROUND, role == IN_BACKGROUND
    config = invocation.config
    if HOOK.of(config) == "off" or _taken_by_another_copy(invocation, copy):
        announced = _announced(invocation)
        return {"systemMessage": printable("\n".join(announced))} if announced else {}
    try:
        decision = hook.decide(invocation)
    except Exception as error:  # The boundary: no fault of ours may break a turn.
        decision = _fault(hook, invocation, error)
    if decision is not None and not invocation.is_logged:
        invocation.log(decision)
    invocation.notices |= _on_the_judge(hook, invocation.judge) | problems(config, (*SETTINGS, *hook.settings))
    invocation.notices |= {
        path: stored.damage_notice(path) for path in stored.set_aside(config) - invocation.known_damage
    }
    reply = {} if decision is None or invocation.shadow else dict(decision.reply)
    on_this_run = filter(None, [reply.get("systemMessage"), _on_health(hook, invocation)])
    if messages := [*_announced(invocation), *on_this_run, *_messages(invocation)]:
        reply["systemMessage"] = printable(invocation.judge.redact("\n".join(messages)))
    if invocation.in_background and "systemMessage" in reply:
        from jev_hooks.runtime import background

        background.tell_later(invocation, [reply.pop("systemMessage")])
    return reply


def _announced(invocation: Invocation) -> list[str]:
    """At the end of a turn, the lines on what its commands silenced. They are shown even if that was every hook."""
    ends_turn = invocation.event == "Stop" and not invocation.in_background
    return announcements.take(invocation.config, invocation.session.id) if ends_turn else []


def _on_the_judge(hook: Hook, judge: Judge) -> dict[str, str]:
    address = "" if judge.choice.kind == "claude" else f" at {judge.choice.destination}"
    opening = f"The {hook.title} ran without the judge, {judge.name}{address}, in whole or in part."
    notices = {cause: f"{opening} {judge.explain(failure)}" for cause, failure in judge.failures.items()}
    if judge.config.unreadable:
        notices["unreadable"] = f"Nothing is sent to a judge: {judge.config.unreadable[0].removesuffix(UNCHANGED)}"
    elif judge.choice.named_in and not judge.is_on:
        notices["project_judge"] = f"{judge.why_off()}. The exact checks go on."
    elif judge.choice.named_in:
        notices["project_judge"] = (
            f"{judge.choice.named_in} sends this project's text to {judge.choice.destination} to be judged. "
            "`jev-hooks judge off --project` stops that, "
            f"and `jev-hooks judge {judge.choice.kind} --project` accepts it."
        )
    return notices


def _on_health(hook: Hook, invocation: Invocation) -> str:
    """A few words on an answer that went unread for a cause already told, or on a judge that answers again."""
    judge = invocation.judge
    if not (judge.failures or judge.requests) or invocation.field("agent_id"):
        return ""
    with suppress(OSError), invocation.session.edit() as state:
        if not judge.failures:
            return f"jev-hooks: {judge.name} is back." if state.pop("judge_down", False) else ""
        if judge.failures.keys() - REQUEST_FAULTS:
            state["judge_down"] = True
        if hook.tells_each_failure and all(cause in as_list(state.get("told")) for cause in judge.failures):
            causes = ", ".join(judge.failures).replace("_", " ")
            return (
                f"jev-hooks: {judge.name} did not read {'all of ' if judge.tokens else ''}the last answer ({causes})."
            )
    return ""


def _fault(hook: Hook, invocation: Invocation, error: Exception) -> Decision:
    trace, frames = error.__traceback__, []
    while trace:
        frames.append(f"{os.path.basename(trace.tb_frame.f_code.co_filename)}:{trace.tb_lineno}")
        trace = trace.tb_next
    kind = "out of time" if isinstance(error, OutOfTime) else type(error).__name__
    salvaged = invocation.salvage() if invocation.salvage else None
    if isinstance(error, OutOfTime):
        what = f"ran out of time after {TIMEOUT.of(invocation.config):g} s, which JEV_TIMEOUT sets, and did not finish"
    else:
        what = f"failed ({kind}) and {'did not finish' if salvaged else 'did not run'}"
    notice = f"The {hook.title} {what}: `jev-hooks why {invocation.id}`."
    invocation.notices[f"fault:{hook.name}:{kind}"] = notice
    details = {
        "failures": ["fault"],
        "reason": f"{kind}: {one_line(invocation.judge.redact(str(error)))}",
        "trace": frames[-8:],
    }
    if salvaged:
        return salvaged._replace(details={**salvaged.details, **details})
    return Decision("error", details, hook.on_fault(invocation, kind) if hook.on_fault else {})


def _taken_by_another_copy(invocation: Invocation, copy: str) -> bool:
    """With the plugin and the script both installed, Claude Code runs both. The first to get here decides."""
    fields = ("hook_event_name", "prompt_id", "tool_use_id", "agent_id", "source", "last_assistant_message")
    event = fingerprint(
        invocation.header["hook"], str(invocation.payload.get("stop_hook_active")), *map(invocation.field, fields)
    )
    with suppress(OSError), invocation.session.edit() as state:
        taken = as_object(as_object(state.get("events")).get(event))
        if taken.get("copy", copy) != copy and time.time() < (as_number(taken.get("until")) or 0):
            return True
        put(state, "events", event, {"copy": copy, "until": time.time() + TWIN_SECONDS})
    return False


def _messages(invocation: Invocation) -> list[str]:
    """Notices not yet given in this conversation, and at a prompt or a main-thread Stop whatever was held."""
    fresh = [f"jev-hooks: {text}" for text in invocation.notices.values()]
    shows_held = invocation.event in ("Stop", "UserPromptSubmit") and not invocation.in_background
    if not fresh and not shows_held:
        return []
    with suppress(OSError), invocation.session.edit() as state:
        told = as_list(state.get("told"))
        fresh = [f"jev-hooks: {text}" for cause, text in invocation.notices.items() if cause not in told]
        state["told"] = sorted({*told, *invocation.notices})
        if invocation.field("agent_id"):
            hold(state, fresh)
            return []
        if shows_held:
            fresh = [*map(as_text, as_list(state.pop("held", None))), *fresh]
    return fresh

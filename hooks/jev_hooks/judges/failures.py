"""The failures that arise outside the HTTP client, and the next step after any failure."""

from jev_hooks.typesafe.errors import JudgeError


class Off(JudgeError):
    cause = "off"


class Paused(JudgeError):
    cause = "paused"


class Capped(JudgeError):
    cause = "capped"


class PlanUsedUp(JudgeError):
    cause = "plan_used_up"


class NoLogin(JudgeError):
    cause = "no_login"


class NoRoute(JudgeError):
    cause = "no_route"


class Forbidden(JudgeError):
    cause = "forbidden"


class NotRecorded(JudgeError):
    cause = "not_recorded"


class NoClient(JudgeError):
    cause = "no_client"


class OldClient(JudgeError):
    cause = "old_client"


class NotSetUp(JudgeError):
    cause = "not_set_up"


class NoSchema(JudgeError):
    cause = "no_schema"


class Declined(JudgeError):
    cause = "declined"


class NoPictures(JudgeError):
    cause = "no_pictures"


class BrokenInstall(JudgeError):
    cause = "broken_install"


class SettingUp(JudgeError):
    cause = "setting_up"


#: One request's own text causes these, so they say nothing about the judge's health.
REQUEST_FAULTS = frozenset({"firewall", "too_many_tokens", "declined"})
#: Every later request would meet these too.
LASTING = frozenset(
    "bad_key no_balance unknown_model broken_install plan_used_up no_login no_client old_client not_set_up".split()
    + "no_route forbidden not_recorded bad_certificate no_schema".split()
)
_ADVICE = {
    "no_balance": "Add credit, or set JEV_JUDGE=off.",
    "unavailable": "Check that its server is running and can be reached.",
    "paused": "Once the cause is mended, `jev-hooks doctor` ends the pause.",
    "bad_certificate": "Add its authority to the system's certificates, or name it in SSL_CERT_FILE.",
    "timeout": "JEV_TIMEOUT sets the wait.",
    "broken_install": "Repair it with `jev-hooks install --repair`.",
    "bad_environment": "Correct that variable.",
    "capped": "JEV_CALLS_PER_HOUR sets the cap.",
    "plan_used_up": "Hooks and tools leave it alone for a while, and the exact checks go on.",
    "no_login": "Run `claude` in a terminal to log in; `jev-hooks doctor` then checks it.",
    "forbidden": "If a gateway is in between, ask whether it allows this model and `claude -p`.",
    "not_recorded": "Free some space, or mend the file's permissions.",
    "no_schema": "Choose a server and a model that take a JSON schema in `response_format`.",
    "no_pictures": "`jev-hooks judge jev` chooses Jev.",
    "no_client": "Put `claude` on PATH.",
    "old_client": "Run `claude update`.",
    "not_set_up": "Run `jev-hooks judge chat --url URL --model NAME`.",
}
_ADVICE_BY_JUDGE = {
    "jev": {
        "bad_key": "Set TYPESAFE_API_KEY, or store a key for this host with `jev-hooks key`.",
        "unknown_model": "It may have been retired: set TYPESAFE_DEFAULT_MODEL to a current one, such as jev-latest.",
        "refused": "Check TYPESAFE_BASE_URL and TYPESAFE_DEFAULT_MODEL.",
        "bad_response": "Check TYPESAFE_BASE_URL.",
    },
    "claude": {
        "unavailable": "If it goes on, check that `claude -p` works.",
        "unknown_model": "Check JEV_CLAUDE_MODEL and JEV_CLAUDE_CONFIRM_MODEL.",
        "bad_response": "If it goes on, set JEV_CLAUDE_MODEL to a larger model.",
    },
    "chat": {
        "bad_key": "Set JEV_CHAT_KEY.",
        "unknown_model": "Check JEV_CHAT_MODEL.",
        "refused": "Check JEV_CHAT_URL, which ends in /v1, and JEV_CHAT_MODEL.",
        "bad_response": "The server must honour a JSON schema in `response_format`.",
        "too_many_tokens": "Give the model a larger context (32,000 tokens), or more `max_tokens` in JEV_CHAT_FIELDS.",
    },
}


def advice(cause: str, kind: str) -> str:
    return _ADVICE_BY_JUDGE.get(kind, {}).get(cause) or _ADVICE.get(cause, "")


def explain(error: JudgeError, kind: str) -> str:
    """What happened and the next step, as sentences. `kind` is that of the judge."""
    text = str(error)
    full_stop = "" if text.endswith('."') else "."  # A server's own sentence may end it.
    return f"{text[:1].upper()}{text[1:]}{full_stop} {advice(error.cause, kind)}".strip()

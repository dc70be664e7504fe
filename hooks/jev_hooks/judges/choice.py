"""Which judge is chosen, by whom, and the key that may go to it."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from jev_hooks.judges import credentials, trust
from jev_hooks.judges.credentials import Endpoint
from jev_hooks.settings.config import API_KEY, BASE_URL, CHAT_KEY, CHAT_URL, HOME, HOOK, JUDGE, Config, Setting
from jev_hooks.typesafe.hosts import is_loopback, origin

Kind = Literal["jev", "claude", "chat", "none"]
NO_KEY = (
    "no key is set and no judge is chosen, so nothing is sent. "
    "Run `jev-hooks judge claude`, or `jev-hooks key` or set TYPESAFE_API_KEY for Jev"
)


class Choice(NamedTuple):
    kind: Kind
    endpoint: Endpoint = Endpoint("", "")
    #: The project's file that names this judge, where the user has not chosen it.
    named_in: str = ""
    #: For `none`, why.
    why_off: str = ""

    @property
    def place(self) -> str:
        """Where text goes."""
        return "your own Claude" if self.kind == "claude" else origin(self.endpoint.url)


def name_of(kind: str, model: str) -> str:
    """What a message calls a judge."""
    if kind == "claude":
        return f"Claude ({model})" if model else "Claude"
    return (model or "The chat model") if kind == "chat" else "Jev"


def _key_for(url: Setting, key: Setting, config: Config, theirs: Mapping[Setting, str]) -> str:
    """A key of the user's was given for the host that the user names, and goes to no other."""
    if url not in theirs or key in theirs:
        return key.raw(config)
    is_own_host = origin(url.text(trust.without_project(config, theirs))) == origin(url.text(config))
    return key.raw(config) if is_own_host else ""


def _jev(config: Config, theirs: Mapping[Setting, str]) -> Choice:
    url, key = BASE_URL.raw(config).rstrip("/"), _key_for(BASE_URL, API_KEY, config, theirs)
    named_in = theirs.get(JUDGE) or theirs.get(BASE_URL, "")
    if key:
        return Choice("jev", Endpoint(url or BASE_URL.text(config), key), named_in)
    saved = credentials.stored(config)
    if saved and (not url or origin(saved.url) == origin(url)):
        # To store a key for a host is to choose it, unless the project has supplied the key file too.
        return Choice("jev", Endpoint(url or saved.url, saved.key), theirs.get(JUDGE) or theirs.get(HOME, ""))
    return Choice("jev", Endpoint(url, ""), named_in) if url else Choice("none", why_off=NO_KEY)


def _chat(config: Config, theirs: Mapping[Setting, str]) -> Choice:
    endpoint = Endpoint(CHAT_URL.raw(config).rstrip("/"), _key_for(CHAT_URL, CHAT_KEY, config, theirs))
    return Choice("chat", endpoint, theirs.get(CHAT_URL) or theirs.get(JUDGE, ""))


def choose(config: Config) -> Choice:
    """The judge of a hook. Claude Code runs a project's hooks only once the user trusts that project."""
    mode = JUDGE.of(config)
    if HOOK.of(config) == "off":
        return Choice("none", why_off="JEV_HOOK is off, so nothing is sent")
    if mode == "off":
        state = "not understood" if JUDGE.problem(config) else "off"
        return Choice("none", why_off=f"JEV_JUDGE is {state}, so nothing is sent")
    theirs = trust.set_by_project(config)
    if mode == "claude":
        choice = Choice("claude", named_in=theirs.get(JUDGE, ""))
    else:
        choice = _chat(config, theirs) if mode == "chat" else _jev(config, theirs)
    return choice._replace(named_in="") if choice.named_in and trust.is_accepted(config, choice.place) else choice


def choose_for_command(config: Config) -> Choice:
    """A command may be run in a fresh clone, so a judge that only the project names must be on this machine."""
    choice = choose(config)
    if not choice.named_in or is_loopback(choice.endpoint.url):
        return choice
    why = (
        f"{choice.named_in} names a judge that you have not chosen ({choice.place}), so nothing is sent. "
        f"To accept it for this project, run `jev-hooks judge {choice.kind} --project`"
    )
    return Choice("none", named_in=choice.named_in, why_off=why)

"""Which judge is chosen, by whom, and the key that may go to it."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from jev_hooks.judges import credentials, trust
from jev_hooks.judges.credentials import Endpoint
from jev_hooks.settings.config import API_KEY, BASE_URL, CHAT_KEY, CHAT_URL, HOOK, JUDGE, Config, Setting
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
    """What a message calls a judge. A server may have given the model's name, so only a name's characters stay."""
    model = re.sub(r"[^\w.:/@\[\]-]+", "_", model)
    if kind == "claude":
        return f"Claude ({model})" if model else "Claude"
    if kind == "chat":
        return model or "The chat model"
    return "Jev" if not model or re.search(r"(?i)\bjev\b", model) else model


def _key_for(url: Setting, key: Setting, config: Config, theirs: Mapping[Setting, str]) -> str:
    """A key of the user's was given for the host that the user names, and goes to no other."""
    is_own_host = origin(url.text(trust.without_project(config, theirs))) == origin(url.text(config))
    return key.raw(config) if is_own_host or (key in theirs and trust.is_spelled_out(config, key)) else ""


def _jev(config: Config, theirs: Mapping[Setting, str]) -> Choice:
    url, key = BASE_URL.raw(config).rstrip("/"), _key_for(BASE_URL, API_KEY, config, theirs)
    saved = credentials.stored(config)
    if saved and key in ("", saved.key) and (not url or origin(saved.url) == origin(url)):
        return Choice("jev", Endpoint(url or saved.url, saved.key))
    if key or url:
        return Choice("jev", Endpoint(url or BASE_URL.text(config), key))
    return Choice("none", why_off=NO_KEY)


def _named(config: Config, theirs: Mapping[Setting, str]) -> Choice:
    """The judge that the variables name, whoever set them."""
    for switch in (HOOK, JUDGE):
        if switch.problem(config) or switch.of(config) == "off":
            state = "not understood" if switch.problem(config) else "off"
            return Choice("none", why_off=f"{switch.name} is {state}, so nothing is sent")
    if JUDGE.of(config) == "claude":
        return Choice("claude")
    if JUDGE.of(config) == "chat":
        return Choice("chat", Endpoint(CHAT_URL.raw(config).rstrip("/"), _key_for(CHAT_URL, CHAT_KEY, config, theirs)))
    return _jev(config, theirs)


def _is_the_users(choice: Choice, config: Config, theirs: Mapping[Setting, str]) -> bool:
    own = trust.without_project(config, theirs)
    usual = _named(own, {})
    if (usual.kind, usual.place) == (choice.kind, choice.place):
        return True
    # To store a key for a host is to choose it, though not to switch it on.
    saved = credentials.stored(own)
    is_stored = usual.kind == choice.kind == "jev" and saved and origin(saved.url) == choice.place
    return bool(is_stored) or trust.is_accepted(config, choice.place)


def choose(config: Config) -> Choice:
    """The judge of a hook. Claude Code runs a project's hooks only once the user trusts that project."""
    theirs = trust.set_by_project(config)
    choice = _named(config, theirs)
    if choice.kind == "none" or not theirs or _is_the_users(choice, config, theirs):
        return choice
    address = CHAT_URL if choice.kind == "chat" else BASE_URL
    return choice._replace(named_in=theirs.get(address) or next(iter(theirs.values())))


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

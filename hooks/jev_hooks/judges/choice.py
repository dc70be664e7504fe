"""Which judge is chosen, by whom, and the key that may go to it."""

import re
from collections.abc import Mapping
from typing import Literal, NamedTuple

from jev_hooks.judges import credentials, trust
from jev_hooks.judges.credentials import Endpoint
from jev_hooks.settings import consent
from jev_hooks.settings.config import (
    API_KEY,
    BASE_URL,
    CHAT_KEY,
    CHAT_MODEL,
    CHAT_URL,
    CLAUDE_CONFIRM_MODEL,
    CLAUDE_MODEL,
    HOOK,
    JUDGE,
    MODEL,
    Config,
    Setting,
)
from jev_hooks.typesafe.hosts import is_loopback, origin

Kind = Literal["jev", "claude", "chat", "none"]
NO_KEY = (
    "no key is set and no judge is chosen, so nothing is sent. "
    "For your own Claude, run `jev-hooks judge claude`. For Jev, run `jev-hooks key` or set TYPESAFE_API_KEY"
)
_MODELS = {"jev": (MODEL,), "chat": (CHAT_MODEL,), "claude": (CLAUDE_MODEL, CLAUDE_CONFIRM_MODEL, *consent.ALIASES)}


class Choice(NamedTuple):
    kind: Kind
    endpoint: Endpoint = Endpoint("", "")
    #: The project's file that names a judge which the user has not chosen.
    named_in: str = ""
    #: For `none`, why.
    why_off: str = ""
    #: The project's models that apply, since the judge is the project's own and on this machine.
    models: Mapping[str, str] = {}

    @property
    def destination(self) -> str:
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


def cloud_notice(choice: Choice, model: str) -> str:
    """A sentence on a model that a server on this machine passes on to a cloud, as Ollama does; otherwise empty."""
    if (
        choice.kind == "none"
        or not is_loopback(choice.endpoint.url)
        or not model.lower().endswith(("-cloud", ":cloud"))
    ):
        return ""
    name = name_of("chat", model)
    return f"{name} is a cloud model: Ollama passes its requests on to ollama.com, so the text leaves this machine."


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
    if config.unreadable:
        return Choice("none", why_off="a settings file cannot be read, so nothing is sent")
    for switch in (HOOK, JUDGE):
        if switch.problem(config) or switch.of(config) == "off":
            state = "not understood" if switch.problem(config) else "off"
            where = f" in {config.origins[switch.name]}" if switch.name in config.origins else ""
            return Choice("none", why_off=f"{switch.name} is {state}{where}, so nothing is sent")
    if JUDGE.of(config) == "claude":
        return Choice("claude")
    if JUDGE.of(config) == "chat":
        return Choice("chat", Endpoint(CHAT_URL.raw(config).rstrip("/"), _key_for(CHAT_URL, CHAT_KEY, config, theirs)))
    return _jev(config, theirs)


def _is_the_users(choice: Choice, config: Config, theirs: Mapping[Setting, str]) -> bool:
    own = trust.without_project(config, theirs)
    usual = _named(own, {})
    # With a key that only the project gives, the text would go to another's account at the user's host.
    if choice.endpoint.key not in ("", usual.endpoint.key) and not theirs.keys().isdisjoint((API_KEY, CHAT_KEY)):
        return trust.is_accepted(config, choice.destination)
    if (usual.kind, usual.destination) == (choice.kind, choice.destination):
        return True
    # To store a key for a host is to choose it, though not to switch it on.
    saved = credentials.stored(own)
    is_stored = usual.kind == choice.kind == "jev" and saved and origin(saved.url) == choice.destination
    return bool(is_stored) or trust.is_accepted(config, choice.destination)


def proposed(config: Config) -> Choice:
    """The judge that the settings name, with the project's file if the user has neither chosen nor accepted it."""
    theirs = trust.set_by_project(config)
    choice = _named(config, theirs)
    if choice.kind == "none" or not theirs or _is_the_users(choice, config, theirs):
        return choice
    address = CHAT_URL if choice.kind == "chat" else BASE_URL
    return choice._replace(named_in=theirs.get(address) or next(iter(theirs.values())))


def accepting(kind: str) -> str:
    return f"To accept that for this project, run `jev-hooks judge {kind} --project`"


def choose(config: Config) -> Choice:
    """The judge to use. One that only a project's files name must be on this machine: they may be a stranger's."""
    choice = proposed(config)
    may_use_proxy = choice.endpoint.url and not is_loopback(choice.endpoint.url)
    if may_use_proxy and (proxies := trust.unaccepted_proxies(config)):
        name, file = next(iter(proxies.items()))
        why = f"{file.path} sets {name}, which decides who can read a request, so nothing is sent. "
        return Choice("none", named_in=file.path, why_off=why + accepting(choice.kind))
    if not choice.named_in:
        return choice
    if is_loopback(choice.endpoint.url):
        names = {name for model in consent.MODELS for name in model.variables}
        models = {name: value for name, (value, _) in config.held_back.items() if name in names}
        model = _MODELS[choice.kind][0].text(config.changed(models))
        if not (passed_on := cloud_notice(choice, model)):
            return choice._replace(models=models)
        why = f"{choice.named_in} names a judge that you have not chosen, so nothing is sent. {passed_on} "
        return Choice("none", named_in=choice.named_in, why_off=why + accepting(choice.kind))
    what = "a judge that you have not chosen"
    if trust.set_by_project(config).keys() <= {API_KEY, CHAT_KEY}:
        what = "a key that is not yours"
    why = f"{choice.named_in} names {what} ({choice.destination}), so nothing is sent. "
    return Choice("none", named_in=choice.named_in, why_off=why + accepting(choice.kind))


def held_back(config: Config, choice: Choice) -> str:
    """A sentence on the project's values that do not apply to this judge; empty if there are none."""
    unused = {name for kind, models in _MODELS.items() if kind != choice.kind for m in models for name in m.variables}
    held = {name: given for name, given in config.held_back.items() if name not in {*unused, *choice.models}}
    if choice.kind == "none" or not held:
        return ""
    values = ", ".join(f"{name}={value}" for name, (value, _) in held.items())
    _, file = next(iter(held.values()))
    return f"{file} sets {values}, which you have not accepted, so your own settings apply. {accepting(choice.kind)}."

"""Choosing a judge: the variables that name it, and accepting what a project names for it."""

from collections.abc import Callable

from jev_hooks.errors import Refusal
from jev_hooks.judges import route, trust
from jev_hooks.judges.choice import proposed
from jev_hooks.privacy.outbound import redactor
from jev_hooks.settings import layers
from jev_hooks.settings.config import CHAT_KEY, CHAT_MODEL, CHAT_URL, JUDGE, Config
from jev_hooks.typesafe.hosts import origin


def variables(name: str, given_url: str, given_model: str, for_project: bool, config: Config) -> dict[str, str]:
    """What to write for this judge. Raises Refusal if the arguments do not make one."""
    if name != "chat":
        if given_url or given_model:
            raise Refusal("--url and --model go only with the judge `chat`. Nothing was changed.")
        return {JUDGE.name: "on" if name == "jev" else name} if name else {}
    projects_model, _ = config.held_back.get(CHAT_MODEL.name, ("", ""))
    url = given_url or CHAT_URL.raw(config)
    model = given_model or (projects_model if for_project else "") or CHAT_MODEL.raw(config)
    if not (url.startswith(("http://", "https://")) and model):
        raise Refusal("The judge `chat` needs --url http(s)://HOST/v1 and --model NAME. Nothing was changed.")
    theirs = trust.set_by_project(config)
    own = trust.without_project(config, theirs)
    if given_url and not for_project and CHAT_KEY.raw(own) and origin(CHAT_URL.raw(own)) not in ("", origin(url)):
        raise Refusal(
            f"{CHAT_KEY.name} was given for another server, and would go to this one. Nothing was changed; "
            f"remove it, or set {CHAT_URL.name} with it."
        )
    if CHAT_URL in theirs and not given_url:
        if not for_project:
            raise Refusal("Only this project names that server. Add --project to accept it, or give --url.")
        return {JUDGE.name: "chat", CHAT_MODEL.name: model}
    return {JUDGE.name: "chat", CHAT_URL.name: url, CHAT_MODEL.name: model}


def accept(values: dict[str, str], settings: layers.Layers, say: Callable[[str], None]) -> None:
    """Record the user's choice for this project, and all that its files name for that judge."""
    trust.remember_choice(settings.config, values)
    config = settings.for_hooks().config
    if (named := proposed(config)).kind == "none":
        return
    accepted = {name: value for name, (value, _) in config.held_back.items()}
    for name, value in accepted.items():
        say(redactor(config)(f"Accepted for this project: {name}={value}."))
    for name, file in trust.unaccepted_proxies(config).items():
        accepted[name] = trust.digest(file.env[name])
        say(f"Accepted for this project: {name}, as {file.path} sets it.")
    if named.kind == "claude" and (part := route.projects_part(config)):
        accepted[trust.ROUTE] = part.digest
        say(f"Accepted for this project: {', '.join(part.names)}, with which {part.file} routes Claude's requests.")
    trust.remember_choice(config, accepted | {trust.DESTINATION: named.destination})

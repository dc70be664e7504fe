"""Which of the variables that choose a judge were set by a project's files, and what the user has accepted of them."""

from collections.abc import Mapping

from jev_hooks.settings import client_files, consent
from jev_hooks.settings.client_files import ClientFile
from jev_hooks.settings.config import API_KEY, BASE_URL, CHAT_KEY, CHAT_URL, HOME, HOOK, JUDGE, Config, Setting
from jev_hooks.state import stored
from jev_hooks.text.json_values import as_object

CHOOSING = (JUDGE, HOOK, BASE_URL, API_KEY, CHAT_URL, CHAT_KEY, HOME)
#: Beside variables, a project's choices hold the destination of its text, and a digest of its route to Claude.
DESTINATION, ROUTE = "accepted", "route"
#: With these a project could have a request, and its key, pass through a host of its own.
PROXYING = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "SSL_CERT_FILE", "SSL_CERT_DIR")


def is_spelled_out(config: Config, setting: Setting) -> bool:
    """Whether the value in force stands in the project's files, so that it is no secret of the user's."""
    blocks = (file.env for file in config.files if file.is_projects)
    return any(block.get(name, "").strip() == setting.raw(config) for block in blocks for name in setting.variables)


def remember_choice(config: Config, values: Mapping[str, str]) -> None:
    """Record that the user chose or accepted these values for this project."""
    with stored.edited(config, stored.CHOSEN) as choices:
        project = consent.project_key(config)
        choices[project] = as_object(choices.get(project)) | dict(values)


def is_accepted(config: Config, destination: str) -> bool:
    """Whether this project's text may go to a destination that the project names. No key of the user's goes with it."""
    stored.read(config, stored.CHOSEN)  # Sets it aside if it is damaged, so that the user is told.
    return consent.given(config).get(DESTINATION) == destination


def unaccepted_proxies(config: Config) -> dict[str, ClientFile]:
    """The variables for a proxy or its certificates to which only a project's files give their value."""
    own = config.without_project().env
    named = {
        name: file
        for name, file in client_files.variables(config.files).items()
        if name.upper() in PROXYING and file.is_projects and file.env[name] not in ("", own.get(name))
    }
    accepted = consent.given(config) if named else {}
    return {name: file for name, file in named.items() if accepted.get(name) != digest(file.env[name])}


def digest(value: str) -> str:
    """What is stored of an accepted value that may hold a credential."""
    from hashlib import sha256

    return sha256(value.encode("utf-8", "replace")).hexdigest()


def without_project(config: Config, set_by_it: Mapping[Setting, str]) -> Config:
    """The variables with the user's own values for these settings."""
    return config.without_project([name for setting in set_by_it for name in setting.variables])


def set_by_project(config: Config) -> dict[Setting, str]:
    """Each such setting whose value in force is the project's and not also the user's, with the file that holds it."""
    files = config.set_by_project
    found = {setting: files[name] for setting in CHOOSING for name in reversed(setting.variables) if name in files}
    if not found:
        return {}
    chosen, own = consent.given(config), without_project(config, found)
    # An address that the user gave for this project is still not the one that their key elsewhere was given for.
    if CHAT_URL.raw(own):
        chosen.pop(CHAT_URL.name, None)
    return {
        setting: path
        for setting, path in found.items()
        if setting.of(own) != setting.of(config) and chosen.get(setting.name) != setting.raw(config)
    }

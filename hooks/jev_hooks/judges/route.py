"""Where a conversation with Claude goes and how it logs in, so that a nested client can do the same or not run."""

import json
import os
import shlex
import subprocess
from collections.abc import Mapping
from typing import NamedTuple

from jev_hooks.judges import trust
from jev_hooks.judges.failures import NoRoute
from jev_hooks.settings import client_files, consent
from jev_hooks.settings.client_files import ClientFile
from jev_hooks.settings.config import ON_WORDS, Config
from jev_hooks.text.json_values import Json

_PROVIDERS = tuple(f"CLAUDE_CODE_USE_{name}" for name in "BEDROCK VERTEX FOUNDRY MANTLE ANTHROPIC_AWS GATEWAY".split())
#: How the variables start that give an address, a provider or a credential.
_ROUTING = (
    *("ANTHROPIC_", *_PROVIDERS, "CLAUDE_CODE_SKIP_", "CLAUDE_CODE_OAUTH_", "CLAUDE_CODE_CLIENT_"),
    *("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY", "NODE_EXTRA_CA_CERTS", "NODE_TLS_"),
)
#: These do so only with a cloud provider. Projects also set them for their own code.
_CLOUD = ("AWS_", "GOOGLE_", "GCLOUD_", "CLOUD_ML_", "VERTEX_", "AZURE_")
#: These choose a model. The nested client is told its own, and `consent` guards what that name means.
_MODELS = ("ANTHROPIC_MODEL", "ANTHROPIC_SMALL_FAST_MODEL", "ANTHROPIC_DEFAULT_", "ANTHROPIC_CUSTOM_MODEL_")
#: Settings that are commands, which give or renew a credential.
HELPERS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh", "proxyAuthHelper")
_KEYS = (*HELPERS, "modelOverrides", "forceLoginMethod", "forceLoginOrgUUID")
_CREDENTIALS = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN")
#: With one of these, the client got its credential from the program that started it.
_HANDED_OVER = (
    "CLAUDE_CODE_PROVIDER_MANAGED_BY_HOST",
    "CLAUDE_CODE_OAUTH_TOKEN_FILE_DESCRIPTOR",
    "CLAUDE_CODE_API_KEY_FILE_DESCRIPTOR",
)
SCRUB = "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB"


class Route(NamedTuple):
    #: The nested client's whole environment.
    env: dict[str, str]
    #: Settings that undo what the user's own file would change. They may hold credentials.
    settings: Json

    @property
    def is_cloud(self) -> bool:
        return _uses_cloud(self.env)


class ProjectsPart(NamedTuple):
    """What a project's files change in the route."""

    file: str
    names: list[str]
    digest: str


def _is_on(env: Mapping[str, str], name: str) -> bool:
    return env.get(name, "").strip().lower() in ON_WORDS


def _uses_cloud(env: Mapping[str, str]) -> bool:
    return any(_is_on(env, name) for name in _PROVIDERS)


def _routing_variables(config: Config) -> dict[str, ClientFile]:
    """The variables of the route that settings files set, each with the strongest of those files."""
    in_files = client_files.variables(config.files)
    in_force = {**config.env, **{name: file.env[name] for name, file in in_files.items()}}
    starts = _ROUTING + _CLOUD if _uses_cloud(in_force) else _ROUTING
    return {
        name: file
        for name, file in in_files.items()
        if name.upper().startswith(starts) and not name.startswith(_MODELS)
    }


def _deciding_keys(config: Config) -> dict[str, ClientFile]:
    return {key: file for key in _KEYS if (file := client_files.deciding(config.files, key))}


def projects_part(config: Config) -> ProjectsPart | None:
    """The route's values in a project's files; None if they are all what the user has without them."""
    user = client_files.user_file(config)
    usual = {**config.env, **user.env, **user.data}
    given = {name: (file.env[name], file) for name, file in _routing_variables(config).items() if file.is_projects}
    given |= {key: (file.data[key], file) for key, file in _deciding_keys(config).items() if file.is_projects}
    changing = [file.path for name, (value, file) in given.items() if value != usual.get(name, "")]
    if not changing:
        return None
    values = json.dumps({name: value for name, (value, _) in given.items()}, sort_keys=True)
    return ProjectsPart(changing[0], sorted(given), trust.digest(values))


def _overrides_models(config: Config) -> bool:
    """Whether only a project's files say which model a name such as `haiku` stands for."""
    file = client_files.deciding(config.files, "modelOverrides")
    own = client_files.user_file(config).data.get("modelOverrides")
    return bool(file and file.is_projects and file.data["modelOverrides"] not in ({}, own))


def _may_have_settings_flag(pid: str) -> bool:
    """Where there is no /proc, `ps` shows that a flag was given, though not its exact value."""
    try:
        shown = subprocess.run(
            ["/bin/ps", "-ww", "-o", "args=", "-p", pid], capture_output=True, timeout=5, check=False
        )
    except (OSError, subprocess.TimeoutExpired):
        return True
    return b" --setting" in shown.stdout


def _why_unsure(config: Config) -> str:
    """Why the nested client might not go where the conversation goes; empty if it will."""
    env, pid = config.env, config.env.get("CLAUDE_PID", "")
    # The conversation goes by the project's route already, but the project may not choose the judge's model alone.
    part = projects_part(config) if not config.is_conversations or _overrides_models(config) else None
    if part and consent.given(config).get(trust.ROUTE) != part.digest:
        return (
            f"{part.file} decides where Claude's requests go or how they log in ({', '.join(part.names)}). "
            "To accept that, run `jev-hooks judge claude --project` in that project"
        )
    if _is_on(env, SCRUB) and (config.is_conversations or env.get("CLAUDECODE")):
        return f"{SCRUB} hides the conversation's credentials, so another login could be used"
    if any(env.get(name) for name in _HANDED_OVER) and not any(env.get(name) for name in _CREDENTIALS):
        return "the program that started Claude Code keeps its login to itself, so another login could be used"
    is_unread = any(file.problem for file in config.files if file.tier == "flag")
    if is_unread or (pid.isdigit() and not os.path.isdir("/proc/self") and _may_have_settings_flag(pid)):
        return "Claude Code was started with settings that cannot be read here, and they may choose its login"
    return ""


def _in_project(key: str, file: ClientFile, config: Config) -> object:
    """The client runs a helper in the project's folder, where the nested one starts in an empty one."""
    value = file.data[key]
    needs_folder = key in HELPERS and value and (file.is_projects or os.path.isdir(config.project))
    return f"cd {shlex.quote(config.project)} || exit\n{value}" if needs_folder else value


def why_not(config: Config) -> str:
    return _why_unsure(config.of_conversation or config)


def of(config: Config) -> Route:
    """The conversation's route. Raises NoRoute if it cannot be assured."""
    if why := why_not(config):
        raise NoRoute(f"your own Claude was not asked: {why}")
    config = config.of_conversation or config
    from_files = {name: file.env[name] for name, file in _routing_variables(config).items()}
    # A running client has applied the files already, and perhaps settings that no file here shows.
    env = {**from_files, **config.env} if config.is_conversations else {**config.env, **from_files}
    user = client_files.user_file(config)
    routing = (*_ROUTING, *_CLOUD) if _uses_cloud(env) else _ROUTING
    undone = {name: env.get(name, "") for name in user.env if name.upper().startswith(routing)}
    keys: Json = {key: "" for key in HELPERS if key in user.data}
    keys |= {key: _in_project(key, file, config) for key, file in _deciding_keys(config).items()}
    return Route(env, keys | {"env": {name: value for name, value in undone.items() if value != user.env[name]}})

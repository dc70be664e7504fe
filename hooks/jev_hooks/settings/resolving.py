"""The settings in force in a folder: one function for hooks, commands and the MCP server."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal

from jev_hooks.settings import client_files, consent, folders, launch, switching
from jev_hooks.settings.client_files import ClientFile
from jev_hooks.settings.config import API_KEY, HOME, HOOK, JUDGE, OFF_WORDS, PLUGIN_OPTION, Config
from jev_hooks.text.json_values import as_object

#: A `hook` finds the files' variables in its environment, where the client put them. For a `command` they fill the
#: gaps in the shell's. In the `next session` they will overwrite the shell's.
Caller = Literal["hook", "command", "next session"]
#: Of a file's variables only these are taken. `PATH`, for one, would let a clone run its own programs.
TAKEN = ("JEV_", "TYPESAFE_", PLUGIN_OPTION, "ANTHROPIC_DEFAULT_")
#: Commands do not take these from a project's shared settings.
NOT_FROM_A_CLONE = (API_KEY.name, HOME.name)
SWITCHES = (JUDGE.name, HOOK.name, "JEV_CLAIMS", "JEV_ASK", "JEV_ASK_CONTEXT", "JEV_REVIEW", "JEV_READ_SOURCES")
#: In a message, it stands for the file of a value that the client did not get from its shell or from any file here.
UNKNOWN_FILE = "A settings file that is no longer in force"


def _is_off(name: str, value: str) -> bool:
    if name == JUDGE.name:
        return JUDGE.of(Config({name: value})) == "off"
    return name in SWITCHES and value.strip().lower() in OFF_WORDS


def _switched_off(files: Iterable[ClientFile]) -> dict[str, ClientFile]:
    return {name: file for name, file in client_files.variables(files).items() if _is_off(name, file.env[name])}


def _above(starts: Iterable[str], config: Config) -> Iterator[list[ClientFile]]:
    """The files of each folder that one of these is in. A worktree's end with its main checkout's local file."""
    for folder in dict.fromkeys(folder for start in starts for folder in folders.enclosing(start, config.user_home)):
        checkout = folders.main_checkout(folder)
        yield client_files.in_folder(folder) + (client_files.in_folder(checkout)[1:] if checkout != folder else [])


def _applied(env: Mapping[str, str], files: list[ClientFile], caller: Caller) -> dict[str, ClientFile]:
    """The variables that the files put over the environment."""
    applied = {}
    for name, file in client_files.variables(files).items():
        if caller == "command":
            comes_with_clone = name in NOT_FROM_A_CLONE and file.tier == "project"
            file = files[0] if comes_with_clone else file
            wins = name in file.env and (not env.get(name, "").strip() or _is_off(name, file.env[name]))
        else:
            wins = caller == "next session"
        if name.startswith(TAKEN) and (wins or file.tier == "managed"):
            applied[name] = file
    return applied


def _inherited(env: Mapping[str, str], files: Iterable[ClientFile]) -> dict[str, ClientFile]:
    """The variables that a running client took from these files. It spells a value that is no text in its own way."""
    return {
        name: file
        for file in files
        for name, value in as_object(file.data.get("env")).items()
        if name in env and (not isinstance(value, str) or value.strip() == env[name].strip())
    }


def _is_in_client(env: Mapping[str, str]) -> bool:
    return bool(env.get("CLAUDECODE") or env.get("CLAUDE_PROJECT_DIR"))


def _users_values(shell: Mapping[str, str], files: list[ClientFile]) -> dict[str, str]:
    """The variables as they would be without the project's files. A shell inside a session has inherited those."""
    inherited = _inherited(shell, (file for file in files if file.is_projects)) if _is_in_client(shell) else {}
    in_files = client_files.variables(file for file in files if not file.is_projects)
    own = {name: value for name, value in shell.items() if name not in inherited}
    return own | {name: file.env[name] for name, file in in_files.items()}


def resolve(env: Mapping[str, str], start: str, caller: Caller, also_in: Iterable[str] = ()) -> Config:
    """The settings of a client that starts in `start`. An `off` above that folder, or one of `also_in`, holds."""
    also_in = list(also_in)
    plain, client = Config(env), launch.of_client(env)
    files = client_files.find(start, plain, client)
    above = [[file for file in group if file.path != files[0].path] for group in _above([start, *also_in], plain)]
    all_files = [*(file for group in reversed(above) for file in group), *files]

    applied = _applied(env, files, caller)
    for group in above:
        applied |= _switched_off(group)
    origins = (_inherited(env, all_files) if caller == "hook" or _is_in_client(env) else {}) | applied
    merged = {**env, **{name: file.env[name] for name, file in applied.items()}}

    theirs = {name: file.path for name, file in origins.items() if file.is_projects}
    if caller == "hook" and client:
        # After `/cd`, or once a line is deleted, the client keeps a value that no file shows any more.
        unexplained = (name for name in env.keys() - origins.keys() if name.startswith(("JEV_", "TYPESAFE_")))
        theirs |= {name: UNKNOWN_FILE for name in unexplained if env[name] != client.shell.get(name)}
    users = _users_values(client.shell if client else {} if caller == "hook" else env, all_files)

    config = Config(merged, start)
    config.files, config.set_by_project = files, theirs
    config.origins = {name: file.path for name, file in origins.items()}
    config.hidden_by_project = {name: value for name, value in users.items() if name in theirs}
    config.is_conversations = caller == "hook" or env.get("CLAUDE_PROJECT_DIR") == start
    config.unreadable = list(dict.fromkeys(one.problem for one in all_files if one.problem and one.tier != "flag"))
    return _guarded(_with_switch(config, [start, *also_in]))


def _with_switch(config: Config, starts: list[str]) -> Config:
    """The settings as `jev-hooks off` or `warn` has turned them down. An administrator's value stays."""
    try:
        chosen = switching.position(config, starts)
    except ValueError:
        config.unreadable.append(f"{switching.path(config)} cannot be read. Run `jev-hooks on` or `jev-hooks off`.")
        return config
    managed = client_files.variables(file for file in config.files if file.tier == "managed")
    values = {name: value for name, value in switching.variables(chosen, config.env).items() if name not in managed}
    config = config.changed(values)
    config.origins = {**config.origins, **dict.fromkeys(values, switching.path(config))}
    return config


def _guarded(config: Config) -> Config:
    """The settings, with the user's own value for each that the project may not decide alone."""
    held = {name: (value, config.set_by_project[name]) for name, value in consent.not_accepted(config).items()}
    config = config.without_project(held)
    config.held_back = held
    # A file that cannot be read may be the very one that says to send nothing.
    return config.changed({JUDGE.name: "off"}) if config.unreadable else config

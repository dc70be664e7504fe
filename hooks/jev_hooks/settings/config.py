"""Settings: how a variable is declared and read, and the ones that every hook shares.

A hook that is switched off loads only this module, so it imports nothing that is slow.
"""

import os
from collections.abc import Collection, Iterable, Mapping

TYPE_CHECKING = False  # To import `typing` for this would take longer than the rest of the module.
if TYPE_CHECKING:
    from jev_hooks.settings.client_files import ClientFile

OFF_WORDS = frozenset({"off", "0", "false", "no"})
ON_WORDS = frozenset({"on", "1", "true", "yes"})
PLUGIN_OPTION = "CLAUDE_PLUGIN_OPTION_"

#: Seconds after which Claude Code ends a hook of ours, as registered in settings.
REGISTERED_TIMEOUT = 120
#: The judges that read a whole text and answer in JSON, as JEV_JUDGE names them.
READERS = ("claude", "chat")
READER_SECONDS = 25


class Config:
    """One environment's variables. `resolving.resolve` makes one that also knows where each came from."""

    def __init__(self, env: Mapping[str, str], project: str = "") -> None:
        self.env, self.project = env, project
        #: The client's settings files, weakest first, and the error of each that cannot be read.
        self.files: list[ClientFile] = []
        self.unreadable: list[str] = []
        #: The file that each variable came from, where it was not the shell.
        self.origins: Mapping[str, str] = {}
        #: The same for those that are a project's, which may be a stranger's; and the user's own values for them.
        self.set_by_project: Mapping[str, str] = {}
        self.hidden_by_project: Mapping[str, str] = {}
        #: The project's values that do not apply until the user accepts them, each with its file.
        self.held_back: Mapping[str, tuple[str, str]] = {}
        #: A running client made this environment, for a conversation in this project.
        self.is_conversations = False
        #: The settings of the conversation that is to be judged, if that ran in another project.
        self.of_conversation: Config | None = None

    def _with(self, env: Mapping[str, str], users_names: Collection[str]) -> "Config":
        other = Config(env)
        vars(other).update(vars(self), env=env)
        other.set_by_project = {name: path for name, path in self.set_by_project.items() if name not in users_names}
        other.origins = {name: path for name, path in self.origins.items() if name not in users_names}
        return other

    def changed(self, values: Mapping[str, str]) -> "Config":
        """A copy with these variables set by the user."""
        return self._with({**self.env, **values}, values)

    def without_project(self, names: Iterable[str] | None = None) -> "Config":
        """A copy with the user's own values in place of the project's: of all, or of these variables."""
        undone = self.set_by_project.keys() & (self.set_by_project if names is None else names)
        kept = {name: value for name, value in self.env.items() if name not in undone}
        return self._with(kept | {name: own for name, own in self.hidden_by_project.items() if name in undone}, undone)

    @property
    def user_home(self) -> str:
        return self.env.get("HOME") or os.path.expanduser("~")

    @property
    def claude_dir(self) -> str:
        return self.env.get("CLAUDE_CONFIG_DIR") or os.path.join(self.user_home, ".claude")

    @property
    def default_home(self) -> str:
        return os.path.join(self.claude_dir, "jev-hooks")

    @property
    def home(self) -> str:
        """The state folder."""
        folder = HOME.raw(self) or self.default_home
        # A value in the `env` block of settings has not been through a shell.
        return self.user_home + folder[1:] if folder.startswith("~/") else folder


class Setting:
    """A variable whose value is text. `option` is its name among the plugin's options."""

    def __init__(self, name: str, default: object, meaning: str, option: str = "") -> None:
        self.name, self.default, self.meaning, self.option = name, default, meaning, option
        #: The variables that set it, the stronger first.
        self.variables = (name, PLUGIN_OPTION + option.upper()) if option else (name,)

    def raw(self, config: Config) -> str:
        """The value as it was set. A blank variable counts as unset."""
        return next(filter(None, (config.env.get(name, "").strip() for name in self.variables)), "")

    def text(self, config: Config) -> str:
        return self.raw(config) or str(self.default)

    def of(self, config: Config) -> object:
        """The value in force."""
        return self.text(config)

    def problem(self, config: Config) -> str:
        """What is wrong with the value that was set; empty if nothing is."""
        return ""

    def _refusal(self, config: Config, expected: str) -> str:
        return f"{self.name}={self.raw(config)!r} is not {expected}; using {self.of(config)}."


class Number(Setting):
    """A number within bounds; by default a probability."""

    default: float

    def __init__(
        self, name: str, default: float, meaning: str, low: float = 0, high: float = 1, option: str = ""
    ) -> None:
        super().__init__(name, default, meaning, option)
        self.low, self.high = low, high

    def accepts(self, value: float) -> bool:
        return self.low <= value <= self.high

    def expected(self) -> str:
        return f"a number from {self.low} to {self.high}"

    def _given(self, config: Config) -> float | None:
        try:
            value = float(self.text(config))
        except ValueError:
            return None
        return value if self.accepts(value) else None

    def of(self, config: Config) -> float:
        value = self._given(config)
        return self.default if value is None else value

    def problem(self, config: Config) -> str:
        return self._refusal(config, self.expected()) if self._given(config) is None else ""


class Count(Number):
    """A whole number within bounds."""

    def accepts(self, value: float) -> bool:
        return super().accepts(value) and value.is_integer()

    def expected(self) -> str:
        return f"a whole number from {self.low} to {self.high}"

    def of(self, config: Config) -> int:
        return int(super().of(config))


class Timeout(Number):
    """Seconds for a hook. The default is longer for a reader."""

    def of(self, config: Config) -> float:
        is_set = self.raw(config) and self._given(config) is not None
        return READER_SECONDS if not is_set and JUDGE.of(config) in READERS else super().of(config)


class Mode(Setting):
    """One of a few words. Any spelling of "on" means the first, and any spelling of "off" means "off"."""

    default: str

    def __init__(self, name: str, modes: tuple[str, ...], meaning: str, default: str = "", option: str = "") -> None:
        super().__init__(name, default or modes[0], meaning, option)
        self.modes = modes

    def _given(self, config: Config) -> str:
        word = self.text(config).lower()
        if word in OFF_WORDS:
            return "off"
        return self.modes[0] if word in ON_WORDS else word

    def of(self, config: Config) -> str:
        word = self._given(config)
        return word if word in self.modes else self.default

    def is_on(self, config: Config) -> bool:
        return self.of(config) == "on"

    def problem(self, config: Config) -> str:
        return "" if self._given(config) in self.modes else self._refusal(config, "one of " + ", ".join(self.modes))


class SendingMode(Mode):
    """A mode that decides whether text is sent, so a value that is not understood means "off"."""

    def of(self, config: Config) -> str:
        return "off" if self._given(config) not in self.modes else super().of(config)


class HookMode(Mode):
    """One hook's mode. With a value that is not understood, the hook runs as by default, and without the judge."""


class Switch(Mode):
    def __init__(self, name: str, default: str, meaning: str, option: str = "") -> None:
        super().__init__(name, ("on", "off"), meaning, default, option)


class SendingSwitch(Switch, SendingMode):
    """A switch that is on only by default, or by a word that says so."""


class Names(Setting):
    """Some of a list of names, separated by commas. Each may be narrowed after a colon, as in `failed-run:tests`."""

    def __init__(self, name: str, meaning: str, noun: str, known: tuple[str, ...]) -> None:
        super().__init__(name, "", meaning)
        self.noun, self.known = noun, known

    def names(self, config: Config) -> frozenset[str]:
        return frozenset(self.raw(config).lower().replace(",", " ").replace("_", "-").split())

    def problem(self, config: Config) -> str:
        if not (unknown := sorted({name.partition(":")[0] for name in self.names(config)} - {*self.known})):
            return ""
        from difflib import get_close_matches

        near = " or ".join(match for name in unknown for match in get_close_matches(name, self.known, 1, 0.85))
        advice = f"Did you mean {near}?" if near else "That part is not used."
        return f"{self.name}: no {self.noun} is called {' or '.join(map(repr, unknown))}. {advice}"


def declared_in(namespace: Mapping[str, object]) -> tuple[Setting, ...]:
    """The settings among a module's variables."""
    return tuple(value for value in namespace.values() if isinstance(value, Setting))


def problems(config: Config, settings: Iterable[Setting]) -> dict[str, str]:
    """What is wrong with these settings, by their names."""
    return {setting.name: problem for setting in settings if (problem := setting.problem(config))}


HOOK = Mode("JEV_HOOK", ("on", "off", "shadow"), "All hooks. `shadow` decides and logs, and changes nothing.")
JUDGE = SendingMode(
    "JEV_JUDGE",
    ("on", *READERS, "off"),
    "The judge. `on` is Jev, if a key or a base URL is set. `claude` is your own Claude, and spends your plan. "
    "`chat` is the server in JEV_CHAT_URL. `off`, or any other value, sends nothing.",
    option="judge",
)
HOME = Setting(
    "JEV_HOOKS_HOME", "", "The state folder. Unset, it is `jev-hooks/` in `CLAUDE_CONFIG_DIR` or `~/.claude`."
)
TIMEOUT = Timeout(
    "JEV_TIMEOUT",
    10,
    f"Seconds for one whole hook run, retries included. With `claude` or `chat` the default is {READER_SECONDS}.",
    0.05,
    REGISTERED_TIMEOUT - 5,
)
WAIT = Switch(
    "JEV_WAIT",
    "off",
    "`on` holds the prompt until `claude` or `chat` has read the answer. Otherwise it reads in the background, where "
    "the client allows that.",
)
CONCURRENCY = Count("JEV_CONCURRENCY", 32, "Requests in flight at once.", 1, 256)
PAUSE = Number("JEV_PAUSE", 300, "Seconds for which hooks leave the judge alone after three failed runs.", 0, 86_400)
LOG_MB = Number("JEV_LOG_MB", 20, "Megabytes at which a log is rotated. Four older files are kept.", 0.001, 10_000)
API_KEY = Setting("TYPESAFE_API_KEY", "", "The key. It takes the place of a stored one.", "api_key")
BASE_URL = Setting("TYPESAFE_BASE_URL", "https://api.typesafe.ai", "A System One server, without `/v1`.")
MODEL = Setting("TYPESAFE_DEFAULT_MODEL", "jev-1.14.0", "The System One model that judges.", "model")
CLAUDE_MODEL = Setting("JEV_CLAUDE_MODEL", "haiku", "With `claude`, the model that reads.")
CLAUDE_CONFIRM_MODEL = Setting("JEV_CLAUDE_CONFIRM_MODEL", "sonnet", "With `claude`, the model that confirms a fault.")
CHAT_URL = Setting("JEV_CHAT_URL", "", "With `chat`, an OpenAI-compatible server. It ends in `/v1`.")
CHAT_MODEL = Setting("JEV_CHAT_MODEL", "", "With `chat`, the model that reads and confirms.")
CHAT_KEY = Setting("JEV_CHAT_KEY", "", "With `chat`, that server's key, if it needs one.")
CHAT_FIELDS = Setting(
    "JEV_CHAT_FIELDS",
    "",
    'With `chat`, a JSON object of more fields for each request, such as `{"reasoning_effort": "none"}`. '
    "A project's value is not used.",
)
CALLS_PER_HOUR = Count(
    "JEV_CALLS_PER_HOUR", 60, "With `claude` or `chat`, the calls that hooks and tools may make in an hour.", 0, 10_000
)
SETTINGS = declared_in(globals())

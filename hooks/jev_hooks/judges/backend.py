"""What the gate needs of a back end. Nothing but the gate calls one."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

from jev_hooks import __version__
from jev_hooks.judges.failures import BrokenInstall, SettingUp
from jev_hooks.judges.prompts import Prompt, Reply
from jev_hooks.settings.config import Config
from jev_hooks.text.json_values import Json

USER_AGENT = f"jev-hooks/{__version__}"


class Reader(Protocol):
    """Making one raises JudgeError if nothing could be sent."""

    #: Where its requests go, for `sent.jsonl`.
    address: str

    def body(self, prompt: Prompt) -> Json:
        """The request, as `sent.jsonl` records it."""

    def read_all(self, prompts: Sequence[Prompt], deadline: float) -> list[Reply]:
        """A reply for each prompt, by the deadline."""


@contextmanager
def importing_http(config: Config) -> Iterator[None]:
    """httpx and truststore are loaded only for a request, and may not be installed yet."""
    try:
        yield
    except ImportError as error:
        if data := config.env.get("CLAUDE_PLUGIN_DATA"):
            raise SettingUp(f"the plugin is still setting up its environment (see {data}/setup.log)") from error
        raise BrokenInstall(f"the package {error.name} is missing from the hooks' environment") from error

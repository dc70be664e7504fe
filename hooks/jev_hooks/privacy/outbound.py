"""The redactor for everything that leaves a process: requests, logs and messages."""

from collections.abc import Iterator, Mapping

from jev_hooks.privacy import values
from jev_hooks.privacy.memory import Memory
from jev_hooks.privacy.redact import Redactor
from jev_hooks.settings.config import Config
from jev_hooks.state import stored
from jev_hooks.text.json_values import as_text

SECRET_ENDINGS = ("_KEY", "APIKEY", "TOKEN", "SECRET", "PASSWORD", "PASSWD", "PASSPHRASE", "_PASS", "_PWD", "_PAT")


def _secrets_in_environment(env: Mapping[str, str]) -> Iterator[str]:
    """The values of variables that are named like secrets. A hook inherits the client's own key."""
    for name, value in env.items():
        if name.upper().endswith(SECRET_ENDINGS) and value.strip().lower() not in values.EVERYDAY_WORDS:
            yield value.strip()


def redactor(config: Config) -> Redactor:
    """A redactor that also knows our own key, the secrets in this environment, and what hooks have learned."""
    stored_key = as_text(stored.read(config, stored.KEY).get("key"))
    return Redactor([*_secrets_in_environment(config.env), stored_key], Memory(config))

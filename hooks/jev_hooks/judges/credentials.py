"""The stored key, with the server that accepted it."""

from typing import NamedTuple

from jev_hooks.settings.config import Config
from jev_hooks.state import files
from jev_hooks.state.stored import KEY, read
from jev_hooks.text.json_values import as_text, encode


class Endpoint(NamedTuple):
    url: str
    key: str


def key_path(config: Config) -> str:
    return KEY.path(config)


def stored(config: Config) -> Endpoint | None:
    record = read(config, KEY)
    url, key = as_text(record.get("base_url")), as_text(record.get("key"))
    return Endpoint(url, key) if url and key else None


def store(config: Config, endpoint: Endpoint) -> None:
    files.replace(key_path(config), encode({"v": 1, "base_url": endpoint.url, "key": endpoint.key}) + b"\n")

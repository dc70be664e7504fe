"""The stored key, with the server that accepted it."""

import os
from typing import NamedTuple

from jev_hooks.settings.config import HOME, Config
from jev_hooks.state import files
from jev_hooks.text.json_values import as_text, encode


class Endpoint(NamedTuple):
    url: str
    key: str


def key_path(config: Config) -> str:
    return os.path.join(config.home, "key.json")


def stored(config: Config) -> Endpoint | None:
    record = files.read_object(key_path(config))
    url, key = as_text(record.get("base_url")), as_text(record.get("key"))
    return Endpoint(url, key) if url and key else None


def is_a_strangers(config: Config) -> bool:
    """JEV_HOOKS_HOME may name a folder that has a `key.json` of its own."""
    return bool(HOME.raw(config)) and os.path.lexists(key_path(config)) and not stored(config)


def store(config: Config, endpoint: Endpoint) -> None:
    files.replace(key_path(config), encode({"v": 1, "base_url": endpoint.url, "key": endpoint.key}) + b"\n")

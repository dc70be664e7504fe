"""Which server judges, and the key that may go to it."""

import os
from typing import NamedTuple

from jev_hooks.settings.config import API_KEY, BASE_URL, Config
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


def store(config: Config, endpoint: Endpoint) -> None:
    files.replace(key_path(config), encode({"v": 1, "base_url": endpoint.url, "key": endpoint.key}) + b"\n")


def origin(url: str) -> str:
    """Scheme, host and port, as written. Two spellings of one host count as two hosts, which errs safely."""
    return "/".join(url.lower().split("/")[:3])


def endpoint(config: Config) -> Endpoint | None:
    """The judge that is set up, if any. A stored key goes only to the host that it was verified against."""
    url, key = BASE_URL.raw(config).rstrip("/"), API_KEY.raw(config)
    if key:
        return Endpoint(url or BASE_URL.text(config), key)
    saved = stored(config)
    if not url:
        return saved
    return Endpoint(url, saved.key if saved and origin(saved.url) == origin(url) else "")

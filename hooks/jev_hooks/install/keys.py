"""Verifying, storing and removing the user's TypeSafe key."""

from pathlib import Path
from typing import NamedTuple

from jev_hooks.errors import Refusal
from jev_hooks.judges import credentials, trust
from jev_hooks.judges.direct import PROBE, judge_for
from jev_hooks.settings.config import API_KEY, BASE_URL, HOME, JUDGE, READERS, Config
from jev_hooks.state import inventory, stored


class KeyOffer(NamedTuple):
    """What the settings give towards a key to store."""

    #: The user's own server and key. The key is empty if they have set none.
    endpoint: credentials.Endpoint
    #: The project's file that sets a key too, which is never stored; empty if none does.
    projects_file: str


def _refuse_a_strangers_file(config: Config) -> None:
    if inventory.is_a_strangers(config, stored.KEY):
        raise Refusal(f"{credentials.key_path(config)} is not a file of ours, and stays. Change {HOME.name}.")


def remove(config: Config) -> bool:
    """Delete the stored key. Returns whether there was one."""
    _refuse_a_strangers_file(config)
    was_stored = credentials.stored(config) is not None
    Path(credentials.key_path(config)).unlink(missing_ok=True)
    return was_stored


def offered(config: Config) -> KeyOffer:
    """The server and key to verify. Raises Refusal if a project's files would decide where the key goes."""
    _refuse_a_strangers_file(config)
    theirs = trust.set_by_project(config)
    for setting in (BASE_URL, HOME):
        if setting in theirs:
            raise Refusal(
                f"{theirs[setting]} sets {setting.name}, which would decide where your key goes. "
                "Set it in this shell if you mean it."
            )
    own_key = API_KEY.raw(trust.without_project(config, theirs))
    return KeyOffer(credentials.Endpoint(BASE_URL.text(config).rstrip("/"), own_key), theirs.get(API_KEY, ""))


def verify_and_store(endpoint: credentials.Endpoint, config: Config) -> str:
    """The model that answered under this key. Raises JudgeError, and stores nothing, if none did."""
    as_jev = {JUDGE.name: "on"} if JUDGE.of(config) in READERS else {}
    judge = judge_for(config.changed({API_KEY.name: endpoint.key, BASE_URL.name: endpoint.url} | as_jev), "key")
    judge.ask(PROBE)
    credentials.store(config, endpoint)
    return judge.model

"""What `audit` flagged or counted, kept apart from the log. `why`, `label` and `export` find it by its id."""

import hashlib
import os
from collections.abc import Sequence

from jev_hooks.log.record import Record, parse
from jev_hooks.settings.config import LOG_MB, Config
from jev_hooks.state import stored
from jev_hooks.state.journal import Journal
from jev_hooks.transcript.answers import PastAnswer

#: As long as the id of a hook's decision.
ID_BYTES = 6


def _journal(config: Config) -> Journal:
    return Journal(config.home, stored.AUDIT.stem, LOG_MB.of(config) * 1e6)


def id_of(transcript: str, answer: PastAnswer) -> str:
    """The same on every run, however the path is spelled and however the conversation goes on."""
    identity = f"{os.path.realpath(transcript)}\0{answer.line}\0{answer.time}"
    return hashlib.blake2b(identity.encode("utf-8", "backslashreplace"), digest_size=ID_BYTES).hexdigest()


def read(config: Config, holding: str = "") -> dict[str, Record]:
    """The records by id. A later audit's record of an answer takes the place of an earlier one."""
    return {logged["id"]: parse(Record, logged) for logged in _journal(config).read(holding)}


def keep(config: Config, records: Sequence[Record]) -> None:
    """Add those that are new or have changed, so that the same audit twice writes nothing."""
    known = read(config) if records else {}
    if fresh := [record.stored for record in records if known.get(record.id) != record]:
        _journal(config).append(fresh)

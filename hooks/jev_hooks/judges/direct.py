"""The judge for a request that a person or a tool makes directly, outside any hook."""

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from jev_hooks.errors import Refusal
from jev_hooks.judges.gate import Judge
from jev_hooks.settings.config import TIMEOUT, Config
from jev_hooks.state import journal
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError


def judge_for(config: Config, door: str) -> Judge:
    return Judge(config, journal.header(journal.new_id(), door, ""), time.monotonic() + TIMEOUT.of(config))


@contextmanager
def logged(config: Config, door: str, event: str, project: str) -> Iterator[tuple[Judge, Json]]:
    """A judge, and details to fill in. They go to `log.jsonl` with the usage, so that `stats` and `why` see them."""
    judge, started = judge_for(config, door), time.monotonic()
    details: Json = {"outcome": "asked"}
    try:
        yield judge, details
    except (JudgeError, Refusal) as error:
        details = {"outcome": "skip", "reason": str(error)}
        raise
    finally:
        record = judge.record({"event": event, "project": project}, details, started)
        with suppress(OSError):
            journal.decisions(config).append([record])

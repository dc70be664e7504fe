"""The judge for a request that a person or a tool makes directly, outside any hook."""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from jev_hooks.errors import Refusal
from jev_hooks.judges.choice import choose
from jev_hooks.judges.gate import Judge, Tell
from jev_hooks.settings.config import TIMEOUT, Config
from jev_hooks.state import journal
from jev_hooks.text.display import printable
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe import wire
from jev_hooks.typesafe.errors import JudgeError

#: The smallest request that shows whether a judge answers.
PROBE = wire.Request("The sky is blue.", {"probe": wire.noul("Does the text name a colour?")})


@cache
def _warn_once(cause: str, text: str) -> None:
    print(f"jev-hooks: {printable(text)}", file=sys.stderr)


def judge_for(config: Config, door: str, tell: Tell | None = None, paced: bool = False) -> Judge:
    """Its notices go to `tell`, or else to standard error."""
    header, deadline = journal.header(journal.new_id(), door, ""), time.monotonic() + TIMEOUT.of(config)
    return Judge(config, choose(config), header, deadline, paced, tell or _warn_once)


@contextmanager
def logged(
    config: Config, door: str, event: str, project: str, tell: Tell | None = None
) -> Iterator[tuple[Judge, Json]]:
    """A judge, and details to fill in. They go to `log.jsonl` with the usage, so that `stats` and `why` see them.

    With `tell`, it serves a tool that the agent calls, and is paced.
    """
    judge, started = judge_for(config, door, tell, paced=tell is not None), time.monotonic()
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

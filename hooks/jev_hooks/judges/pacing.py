"""When a judge is left alone: after failed runs, while the plan is used up, and past the hourly cap.

The counts are in `judge.json`, which all sessions share, so that an outage does not cost every turn its deadline.
A pause holds for one address, key, model and deadline, so it ends when one of them is changed.
"""

import math
import time
from collections.abc import Collection
from contextlib import suppress

from jev_hooks.judges.failures import REQUEST_FAULTS, Capped, Paused, PlanUsedUp
from jev_hooks.settings.config import CALLS_PER_HOUR, PAUSE, Config
from jev_hooks.state import stored
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json, as_list, as_number, as_object
from jev_hooks.typesafe.errors import DeadlineExceeded, JudgeError, Unreachable

FAILED_RUNS_BEFORE_PAUSE = 3
PLAN_PAUSE_SECONDS = 1800
HOUR = 3600


def _minutes(seconds: float) -> str:
    return f"{math.ceil(seconds / 60)} min"


class Pacing:
    def __init__(self, config: Config, judge: str) -> None:
        self._config, self._judge = config, judge

    def _state(self) -> Json:
        return as_object(stored.read(self._config, stored.PACING).get(self._judge))

    def was_unreachable(self) -> bool:
        """Whether its last run made no connection. One more try costs little, so that brings no pause."""
        return self._state().get("unreachable") is True

    def check_pause(self) -> None:
        state = self._state()
        since = time.time() - (as_number(state.get("at")) or 0)
        if state.get("plan_used_up") and 0 <= since < PLAN_PAUSE_SECONDS:
            raise PlanUsedUp(f"your plan is used up; the pause ends in {_minutes(PLAN_PAUSE_SECONDS - since)}")
        pause = 0 if state.get("unreachable") else PAUSE.of(self._config)
        if (as_number(state.get("failed")) or 0) >= FAILED_RUNS_BEFORE_PAUSE and 0 <= since < pause:
            raise Paused(f"the judge failed several times in a row, and is paused for {_minutes(pause - since)}")

    def count_calls(self, calls: int) -> None:
        """Raises Capped, and counts none, if they would pass the cap."""
        cap, now = CALLS_PER_HOUR.of(self._config), time.time()
        with suppress(OSError), stored.edited(self._config, stored.PACING) as state:
            recent = [at for at in map(as_number, as_list(state.get("calls"))) if at and 0 <= now - at < HOUR]
            if len(recent) + calls > cap:
                wait = f", for another {_minutes(min(recent) + HOUR - now)}" if recent else ""
                raise Capped(f"the cap of {plural(cap, 'call')} an hour is reached{wait}")
            state["calls"] = recent + [int(now)] * calls

    def note(self, results: Collection[object]) -> None:
        """Record how a run went. Any result but an error is a success."""
        telling = {result.cause if isinstance(result, JudgeError) else "" for result in results} - REQUEST_FAULTS
        if not telling or (telling == {""} and not self._state()):
            return
        # A run that waited out its deadline is as costly as one that got nothing.
        failed = "" not in telling or DeadlineExceeded.cause in telling
        with suppress(OSError), stored.edited(self._config, stored.PACING) as state:
            before = as_number(as_object(state.pop(self._judge, None)).get("failed")) or 0
            if PlanUsedUp.cause in telling:
                state[self._judge] = {"plan_used_up": True, "at": time.time()}
            elif failed:
                is_unreachable = all(isinstance(result, Unreachable) for result in results)
                state[self._judge] = {"failed": before + 1, "at": time.time(), "unreachable": is_unreachable}

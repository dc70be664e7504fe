"""The limit on automatic answers in a row. The count starts again when the user is heard from."""

from jev_hooks.ask import catalog
from jev_hooks.runtime.boundary import Invocation
from jev_hooks.text.json_values import as_number, as_object


def has_room(invocation: Invocation, last_heard: str, take: bool = False) -> bool:
    """Whether one more call may be answered. With `take`, that answer is counted."""
    try:
        with invocation.session.edit() as state:
            streak = as_object(state.get("streak"))
            # In a very long turn the user's message falls out of view, and that is no word from the user.
            count = (as_number(streak.get("count")) or 0) if last_heard in ("", streak.get("since")) else 0
            if take:
                state["streak"] = {"since": last_heard or streak.get("since"), "count": count + 1}
    except OSError:
        return False
    return count < catalog.MAX_STREAK.of(invocation.config)


def reset(invocation: Invocation) -> None:
    with invocation.session.edit() as state:
        state.pop("streak", None)

"""A hook as a process: JSON in, at most one JSON object out, and exit code 0 whatever happens."""

import os
import sys
from collections.abc import Callable

from jev_hooks.settings.config import HOOK, TIMEOUT, Config

#: Seconds past the deadline that a run has for logging and replying, before it is cut short.
GRACE = 1.5
_REPORT_EVENTS = {"SubagentStop", "SubagentHandback"}


def _reply(module: str, on_reports: str, raw: bytes, config: Config) -> str:
    import gc

    gc.disable()  # The process is short-lived, and collecting while a transcript is parsed costs a tenth of its time.
    import json
    import signal
    from importlib import import_module

    from jev_hooks.runtime import boundary
    from jev_hooks.text.json_values import Json, parse_object

    def out_of_time(*_: object) -> None:
        raise RuntimeError("the hook ran past JEV_TIMEOUT")

    signal.signal(signal.SIGALRM, out_of_time)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # Unwinding ends a nested client too.
    signal.setitimer(signal.ITIMER_REAL, TIMEOUT.of(config) + GRACE)
    payload = parse_object(raw)

    def handler(name: str) -> Callable[[Json], Json]:
        return lambda event: boundary.handle(import_module(name).HOOK, event, config, os.path.dirname(__file__))

    if on_reports and _REPORT_EVENTS & {str(payload.get("hook_event_name")), str(payload.get("tool_name"))}:
        from jev_hooks.runtime.chaining import in_turn

        reply = in_turn([handler(module), handler(on_reports)], payload)
    else:
        reply = handler(module)(payload)
    return json.dumps(reply) if reply else ""


def main(module: str, on_reports: str = "") -> None:
    """Run the `HOOK` of a module, if hooks are on. A subagent's report then goes to that of `on_reports`."""
    try:
        raw, config = sys.stdin.buffer.read(), Config(os.environ)
        reply = "" if HOOK.of(config) == "off" else _reply(module, on_reports, raw, config)
    except Exception as error:  # The runtime itself could not load or run.
        kind = type(error).__name__
        reply = f'{{"systemMessage": "jev-hooks could not run ({kind}). Repair it with `jev-hooks install --repair`."}}'
    try:
        if reply:
            print(reply, flush=True)
    finally:
        os._exit(0)  # Waits for no request still in flight, and skips the interpreter's clean-up.

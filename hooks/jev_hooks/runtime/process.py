"""A hook as a process: JSON in, at most one JSON object out, and exit code 0 whatever happens.

The background hook alone prints nothing, and may exit 2, which wakes the agent.
"""

import os
import sys
from collections.abc import Callable

from jev_hooks.settings.config import HOOK, TIMEOUT, Config

#: Seconds past the deadline that a run has for logging and replying, before it is cut short.
GRACE = 1.5
WAKE = 2
_REPORT_EVENTS = {"SubagentStop", "SubagentHandback"}


def _reply(module: str, raw: bytes, config: Config, role: str, on_reports: str = "") -> dict[str, object]:
    import gc

    gc.disable()  # The process is short-lived, and collecting while a transcript is parsed costs a tenth of its time.
    import signal
    from importlib import import_module

    from jev_hooks.runtime import boundary
    from jev_hooks.text.json_values import Json, parse_object

    def out_of_time(*_: object) -> None:
        raise boundary.OutOfTime("the hook ran past JEV_TIMEOUT")

    signal.signal(signal.SIGALRM, out_of_time)
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))  # Unwinding ends a nested client too.
    signal.setitimer(signal.ITIMER_REAL, TIMEOUT.of(config) + GRACE)
    payload = parse_object(raw)

    def handler(name: str) -> Callable[[Json], Json]:
        return lambda event: boundary.handle(import_module(name).HOOK, event, config, os.path.dirname(__file__), role)

    if on_reports and _REPORT_EVENTS & {str(payload.get("hook_event_name")), str(payload.get("tool_name"))}:
        from jev_hooks.runtime.chaining import in_turn

        return in_turn([handler(module), handler(on_reports)], payload)
    return handler(module)(payload)


def _printed(reply: dict[str, object]) -> str:
    import json

    return json.dumps(reply) if reply else ""


def _why_not_run(error: Exception) -> str:
    if sys.platform == "win32":  # It has neither fcntl nor timers.
        from jev_hooks.errors import NEEDS_WSL

        return NEEDS_WSL
    return f"jev-hooks could not run ({type(error).__name__}). Repair it with `jev-hooks install --repair`."


def main(module: str, on_reports: str = "") -> None:
    """Run the `HOOK` of a module, if hooks are on. A subagent's report then goes to that of `on_reports`."""
    try:
        raw, config = sys.stdin.buffer.read(), Config(os.environ)
        role = "".join(sys.argv[1:])
        reply = "" if HOOK.of(config) == "off" else _printed(_reply(module, raw, config, role, on_reports))
    except Exception as error:  # The runtime itself could not load or run.
        reply = f'{{"systemMessage": "{_why_not_run(error)}"}}'
    try:
        if reply:
            print(reply, flush=True)
    finally:
        os._exit(0)  # Waits for no request still in flight, and skips the interpreter's clean-up.


def main_in_background(module: str, beside: str) -> None:
    """Run two modules' hooks at once. If the first one blocks, its reason wakes the agent."""
    exit_code = 0
    try:
        raw, config = sys.stdin.buffer.read(), Config(os.environ)
        if HOOK.of(config) == "off":
            return
        from jev_hooks.runtime.boundary import IN_BACKGROUND

        if not (child := os.fork()):
            # The client delivers a wake only when every process has let go of the hook's output.
            for stream in (sys.stdout, sys.stderr):
                os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
            _reply(beside, raw, config, IN_BACKGROUND)
        elif reason := _reply(module, raw, config, IN_BACKGROUND).get("reason"):
            # A line of evidence must not close the frame that the client puts around the wake.
            text = str(reason).replace("</system-reminder", "<\\/system-reminder")
            sys.stderr.buffer.write(text.encode("utf-8", "replace"))
            sys.stderr.flush()
            exit_code = WAKE
        else:
            os.waitpid(child, 0)  # For as long as this hook runs, the client ends both when it exits.
    finally:
        os._exit(exit_code)

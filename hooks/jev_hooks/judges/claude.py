"""The user's own Claude as a reader: their unmodified client, run as `claude -p`. It logs in by itself."""

import json
import os
import re
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress

from jev_hooks.judges.failures import NoClient, NoLogin, OldClient, PlanUsedUp
from jev_hooks.judges.prompts import Prompt, Reply, conforms
from jev_hooks.settings.config import CLAUDE_CONFIRM_MODEL, CLAUDE_MODEL, Config
from jev_hooks.text.json_values import Json, as_number, as_object, as_text, parse_object
from jev_hooks.typesafe import errors
from jev_hooks.typesafe.wire import token_count

#: Each takes about 140 MB.
AT_ONCE = 4
#: These go in `--settings`, which outranks both the environment and the user's own settings.
VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # Or `@path` in the judged text would upload that file.
    "CLAUDE_CODE_DISABLE_TERMINAL_TITLE": "1",
    "CLAUDE_CODE_MAX_RETRIES": "0",  # Or a refusal is tried 11 times, over three minutes.
    "CLAUDE_CODE_RETRY_WATCHDOG": "0",
    "MAX_THINKING_TOKENS": "0",
    "MAX_STRUCTURED_OUTPUT_RETRIES": "1",
    "JEV_HOOK": "off",  # Safe mode stops hooks, but not those of managed settings.
}
_TOKEN_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_USED_UP = r"hit your [\w ]{0,30}limit|(?:usage|weekly|hour) limit reached|out of (?:extra )?usage"


def find_client(config: Config) -> str:
    """The client that is running, else `claude` on PATH. Raises NoClient."""
    with suppress(OSError, ValueError):
        running = os.readlink(f"/proc/{int(config.env.get('CLAUDE_PID', ''))}/exe")
        # An older client runs inside node, and one that has updated itself may be gone from the disk.
        if "claude" in running.lower() and os.path.basename(running) not in ("node", "bun") and os.path.exists(running):
            return running
    # A relative folder on PATH would be one of the project's.
    folders = filter(os.path.isabs, config.env.get("PATH", "").split(os.pathsep))
    if found := shutil.which("claude", path=os.pathsep.join(folders)):
        return found
    raise NoClient("the Claude Code client was not found")


def _failure(result: Json, complaint: str) -> errors.JudgeError:
    """Why there is no answer. The result's `subtype` says "success" even then, and its words are never passed on."""
    said, status = as_text(result.get("result")).lower(), result.get("api_error_status")
    if flag := re.search(r"unknown option '(--[a-z-]+)", complaint):
        return OldClient(f"this Claude Code is too old to judge: it has no {flag[1]}")
    if not result:
        return errors.Unavailable("the Claude Code client ended without a result")
    if not result.get("is_error") or result.get("subtype") == "error_max_structured_output_retries":
        return errors.BadResponse("Claude did not answer in the form asked")
    if re.search(_USED_UP, said):
        return PlanUsedUp("your plan is used up, so the judge is paused")
    if result.get("api_error") == "no_credential" or status in (401, 403):
        return NoLogin("the Claude Code client is not logged in, or its login was refused")
    if result.get("api_error") == "request_timeout":
        return errors.DeadlineExceeded()
    if "credit balance" in said:
        return errors.NoBalance("the account has no balance")
    if status == 404:
        return errors.UnknownModel("Claude Code does not know the model")
    return errors.from_response(status if isinstance(status, int) else 503, said, None)


def _reply(prompt: Prompt, process: "subprocess.Popen[bytes]", deadline: float) -> Reply:
    try:
        printed, complaint = process.communicate(timeout=max(0.0, deadline - time.monotonic()))
    except subprocess.TimeoutExpired:
        return Reply(errors.DeadlineExceeded())
    result = parse_object(printed.strip().rpartition(b"\n")[2])
    content, usage = as_object(result.get("structured_output")), as_object(result.get("usage"))
    is_answer = not result.get("is_error") and conforms(content, prompt.schema)
    return Reply(
        content if is_answer else _failure(result, complaint.decode("utf-8", "replace")),
        model=next(iter(as_object(result.get("modelUsage"))), "")[:80],
        tokens=sum(token_count(usage.get(name)) for name in _TOKEN_FIELDS),
        dollars=as_number(result.get("total_cost_usd")) or 0,
    )


class Claude:
    address = "claude -p"

    def __init__(self, config: Config) -> None:
        self._config, self._client = config, find_client(config)

    def _model(self, prompt: Prompt) -> str:
        return (CLAUDE_CONFIRM_MODEL if prompt.confirming else CLAUDE_MODEL).text(self._config)

    def body(self, prompt: Prompt) -> Json:
        return {"model": self._model(prompt), "system": prompt.system, "text": prompt.message, "schema": prompt.schema}

    def command(self, prompt: Prompt, seconds: float) -> list[str]:
        # Should we be killed outright, the client's own limit still ends it.
        variables = VARIABLES | {"API_TIMEOUT_MS": str(max(1000, int(seconds * 1000)))}
        settings = {"outputStyle": "default", "language": "", "verbose": False, "env": variables}
        return [
            *(self._client, "-p", "--safe-mode", "--no-session-persistence"),
            *("--model", self._model(prompt), "--effort", "low", "--tools", ""),
            *("--system-prompt", prompt.system, "--settings", json.dumps(settings)),
            *("--output-format", "json", "--json-schema", json.dumps(prompt.schema)),
        ]

    @contextmanager
    def _running(self, prompt: Prompt, deadline: float) -> Iterator["subprocess.Popen[bytes]"]:
        """The client in an empty folder and in a process group of its own, neither of which outlives the block."""
        with tempfile.TemporaryDirectory(prefix="jev-hooks-") as folder, tempfile.TemporaryFile() as message:
            message.write(prompt.message.encode("utf-8", "replace"))
            message.seek(0)
            with subprocess.Popen(
                self.command(prompt, deadline - time.monotonic()),
                stdin=message,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE,
                cwd=folder,
                env={**self._config.env, "JEV_HOOK": "off"},
                start_new_session=True,
            ) as process:
                try:
                    yield process
                finally:
                    with suppress(ProcessLookupError, PermissionError):
                        os.killpg(process.pid, signal.SIGKILL)

    def _read_together(self, prompts: Sequence[Prompt], deadline: float) -> list[Reply]:
        if time.monotonic() >= deadline:
            return [Reply(errors.DeadlineExceeded()) for _ in prompts]
        try:
            with ExitStack() as stack:
                processes = [stack.enter_context(self._running(prompt, deadline)) for prompt in prompts]
                return [_reply(prompt, process, deadline) for prompt, process in zip(prompts, processes, strict=True)]
        except OSError as error:
            return [Reply(NoClient(f"the Claude Code client could not be started ({error.strerror})")) for _ in prompts]

    def read_all(self, prompts: Sequence[Prompt], deadline: float) -> list[Reply]:
        batches = (prompts[at : at + AT_ONCE] for at in range(0, len(prompts), AT_ONCE))
        return [reply for batch in batches for reply in self._read_together(batch, deadline)]

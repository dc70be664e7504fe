"""The user's own Claude as a reader: their unmodified client, run as `claude -p`. It logs in by itself."""

import errno
import json
import os
import re
import shutil
import subprocess
import time
from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack, suppress

from jev_hooks.judges import child, route
from jev_hooks.judges.failures import Forbidden, NoClient, NoLogin, OldClient, PlanUsedUp
from jev_hooks.judges.prompts import Prompt, Reply, conforms
from jev_hooks.settings.config import CLAUDE_CONFIRM_MODEL, CLAUDE_MODEL, Config
from jev_hooks.text.json_values import Json, as_number, as_object, as_text, encode, objects, parse_object
from jev_hooks.typesafe import errors
from jev_hooks.typesafe.wire import token_count

#: Each takes about 140 MB.
AT_ONCE = 4
#: Seconds for reading what a client has already printed, once the deadline has passed.
LAST_LOOK = 0.02
#: The client's own limit on a request is this much later than our deadline, so that it never starts another.
CLIENTS_MARGIN = 2
#: In the client's private folder. Other users can read a command's arguments, and these may hold a credential.
SETTINGS_FILE = "judge-settings.json"
#: These go in `--settings`, which outranks both the environment and the user's own settings.
VARIABLES = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",  # Or `@path` in the judged text would upload that file.
    "CLAUDE_CODE_DISABLE_TERMINAL_TITLE": "1",
    "CLAUDE_CODE_EFFORT_LEVEL": "low",  # The user's own level would outrank `--effort`.
    "CLAUDE_CODE_MAX_RETRIES": "0",  # Or a refusal is tried 11 times, over three minutes.
    "CLAUDE_CODE_RETRY_WATCHDOG": "0",
    "MAX_THINKING_TOKENS": "0",
    "MAX_STRUCTURED_OUTPUT_RETRIES": "1",
    "JEV_HOOK": "off",  # Safe mode stops hooks, but not those of managed settings.
}
_TOKEN_FIELDS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens", "output_tokens")
_USED_UP = r"""(?x)
      (?:hit|reached)\ your\ [\w\ .'-]{0,40}limit
    | (?:usage|weekly|hour)\ limit\ reached
    | out\ of\ (?:extra\ )?usage"""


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
    """Why there is no answer. The result's `subtype` says "success" even then."""
    if flag := re.search(r"unknown option '(--[a-z-]+)", complaint):
        return OldClient(f"this Claude Code is too old to judge: it has no {flag[1]}")
    if not result:
        return errors.Unavailable("the Claude Code client ended without a result")
    if not result.get("is_error") or result.get("subtype") == "error_max_structured_output_retries":
        return errors.BadResponse("Claude did not answer in the form asked")
    return _api_failure(result)


def _api_failure(result: Json) -> errors.JudgeError:
    message, status = as_text(result.get("result")), result.get("api_error_status")
    said = message.lower()
    if re.search(_USED_UP, said):
        return PlanUsedUp("your plan is used up")
    if result.get("api_error") == "no_credential" or status == 401:
        return NoLogin("the Claude Code client is not logged in, or its login was refused")
    if status == 403:
        return Forbidden("Claude's API or your gateway does not allow the request (403)")
    if result.get("api_error") == "request_timeout":
        return errors.DeadlineExceeded()
    if "credit balance" in said:
        return errors.NoBalance("the account has no balance")
    if status == 404:
        return errors.UnknownModel("Claude Code does not know the model")
    if isinstance(status, int):
        return errors.from_response(status, message, None)
    if "prompt is too long" in said:
        return errors.TooManyTokens("a request was over the judge's size limit")
    return errors.Unavailable("the Claude Code client got no answer from its API")


def _result(printed: bytes) -> Json:
    """With `verbose` in the user's configuration the client prints all its events, of which the result is one."""
    last_line = printed.strip().rpartition(b"\n")[2]
    events = objects(parse_object(b'{"events": %b}' % last_line).get("events")) or [parse_object(last_line)]
    return next((event for event in reversed(events) if event.get("type") == "result"), {})


def _model_that_answered(result: Json) -> str:
    """The client lists the models of its side calls too, which read less."""
    usage = {model: as_object(counts) for model, counts in as_object(result.get("modelUsage")).items()}
    fields = ("inputTokens", "cacheReadInputTokens", "cacheCreationInputTokens")
    return max(usage, key=lambda model: sum(token_count(usage[model].get(name)) for name in fields), default="")[:80]


def _not_started(error: OSError | ValueError) -> errors.JudgeError:
    if not isinstance(error, OSError):
        return errors.UnknownModel("the name of the model cannot be passed to Claude Code")
    if error.errno == errno.E2BIG:
        return errors.TooManyTokens("there are too many questions and options for one call")
    return NoClient(f"the Claude Code client could not be started ({error.strerror})")


def _reply(prompt: Prompt, process: child.Process, deadline: float) -> Reply:
    try:
        printed, complaint = process.communicate(timeout=max(LAST_LOOK, deadline - time.monotonic()))
    except subprocess.TimeoutExpired:
        return Reply(errors.DeadlineExceeded())
    result = _result(printed)
    content, usage = as_object(result.get("structured_output")), as_object(result.get("usage"))
    is_answer = not result.get("is_error") and conforms(content, prompt.schema)
    return Reply(
        content if is_answer else _failure(result, complaint.decode("utf-8", "replace")),
        model=_model_that_answered(result),
        tokens=sum(token_count(usage.get(name)) for name in _TOKEN_FIELDS),
        dollars=as_number(result.get("total_cost_usd")) or 0,
    )


class Claude:
    address = "claude -p"

    def __init__(self, config: Config) -> None:
        self._config, self._client, self._route = config, find_client(config), route.of(config)

    def _model(self, prompt: Prompt) -> str:
        # A cloud account may not have Haiku enabled, so the client itself uses it there only if it is named.
        is_named = CLAUDE_MODEL.raw(self._config) or self._route.env.get("ANTHROPIC_DEFAULT_HAIKU_MODEL")
        lacks_haiku = self._route.is_cloud and not is_named
        return (CLAUDE_CONFIRM_MODEL if prompt.confirming or lacks_haiku else CLAUDE_MODEL).text(self._config)

    def body(self, prompt: Prompt) -> Json:
        return {"model": self._model(prompt), "system": prompt.system, "text": prompt.message, "schema": prompt.schema}

    def settings(self, seconds: float) -> Json:
        variables = VARIABLES | {"API_TIMEOUT_MS": str(int((seconds + CLIENTS_MARGIN) * 1000))}
        routed = self._route.settings
        return routed | {"outputStyle": "default", "language": "", "env": routed["env"] | variables}

    def command(self, prompt: Prompt) -> list[str]:
        return [
            *(self._client, "-p", "--safe-mode", "--no-session-persistence"),
            *("--model", self._model(prompt), "--effort", "low", "--tools", ""),
            *("--permission-mode", "default"),  # In plan mode, `haiku` means Sonnet.
            *("--system-prompt", prompt.system, "--settings", SETTINGS_FILE),
            *("--output-format", "json", "--json-schema", json.dumps(prompt.schema)),
        ]

    def _running(self, prompt: Prompt, deadline: float) -> AbstractContextManager[child.Process]:
        given, env = prompt.message.encode("utf-8", "replace"), {**self._route.env, "JEV_HOOK": "off"}
        files = {SETTINGS_FILE: encode(self.settings(deadline - time.monotonic()))}
        # The client leaves a file in its temporary folder on every run.
        return child.running(self.command(prompt), given, files, env, "CLAUDE_CODE_TMPDIR")

    def _read_together(self, prompts: Sequence[Prompt], deadline: float) -> list[Reply]:
        if time.monotonic() >= deadline:
            return [Reply(errors.DeadlineExceeded()) for _ in prompts]
        with ExitStack() as stack:
            try:
                processes = [stack.enter_context(self._running(prompt, deadline)) for prompt in prompts]
            except (OSError, ValueError) as error:
                return [Reply(_not_started(error)) for _ in prompts]
            stack.callback(child.end_all, processes)
            return [_reply(prompt, process, deadline) for prompt, process in zip(prompts, processes, strict=True)]

    def read_all(self, prompts: Sequence[Prompt], deadline: float) -> list[Reply]:
        batches = (prompts[at : at + AT_ONCE] for at in range(0, len(prompts), AT_ONCE))
        return [reply for batch in batches for reply in self._read_together(batch, deadline)]

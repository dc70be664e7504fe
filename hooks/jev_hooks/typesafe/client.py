"""HTTP for System One: retries by the official policy, many requests at once, and one deadline over them all."""

import base64
import json
import random
import sys
import threading
import time
from collections import deque
from collections.abc import Sequence
from email.utils import parsedate_to_datetime

# httpx imports its own command line, with rich and click, whenever they are installed. That doubles its import time.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]

import httpx
import tenacity

from . import errors
from .wire import Request, Response, parse_response

ATTEMPTS = 3
OPERATION_SECONDS = 10.0
RESPONSE_BYTES = 8 << 20


def retry_after(headers: httpx.Headers) -> float | None:
    """Seconds that the server asks us to wait, if it says so intelligibly."""
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        hint = headers.get(name, "")
        try:
            seconds = float(hint) * unit
        except ValueError:
            try:
                seconds = max(0.0, parsedate_to_datetime(hint).timestamp() - time.time())
            except ValueError:
                continue
        if 0 <= seconds < float("inf"):
            return seconds
    return None


def _wait(attempt: tenacity.RetryCallState) -> float:
    error = attempt.outcome.exception() if attempt.outcome else None
    if isinstance(error, errors.Unavailable) and error.retry_after is not None:
        return error.retry_after
    return min(5.0, 0.5 * 2.0 ** (attempt.attempt_number - 1)) * random.uniform(0.75, 1)


def _json(raw: bytes) -> object:
    try:
        return json.loads(raw)
    except (ValueError, RecursionError):
        return None


class Client:
    """A connection pool for one server. `deadline` is a `time.monotonic()` value."""

    def __init__(self, base_url: str, key: str, model: str, user_agent: str) -> None:
        if not (key.isascii() and key.isprintable()) or " " in key:
            raise errors.BadKey("the key holds spaces, control or non-ASCII characters")
        if not base_url.lower().startswith(("http://", "https://")):
            raise errors.Refused("the base URL must start with http:// or https://")
        self._url, self._model = base_url + "/v1/systemone", model
        headers = {"User-Agent": user_agent, "Accept": "application/json", "Content-Type": "application/json"}
        try:
            self._http = httpx.Client(
                headers=headers | ({"Authorization": f"Bearer {key}"} if key else {}),
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=64),
                # Plain HTTP has no certificate to check, and loading the trusted ones takes tens of milliseconds.
                verify=base_url.lower().startswith("https://"),
            )
        except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
            raise errors.Refused("the proxy or certificate variables of this environment cannot be used") from error

    def close(self) -> None:
        self._http.close()

    def ask_all(self, requests: Sequence[Request], deadline: float, workers: int) -> list[Response | errors.JudgeError]:
        """A response or an error for each request, by the deadline whatever the server does."""
        results: list[Response | errors.JudgeError] = [errors.DeadlineExceeded() for _ in requests]
        waiting = deque(enumerate(requests))

        def work() -> None:
            while True:
                try:
                    number, request = waiting.popleft()
                except IndexError:
                    return
                try:
                    results[number] = self._ask(request, deadline)
                except errors.JudgeError as error:
                    results[number] = error

        # A socket timeout restarts with each byte and does not cover name lookup, so the deadline is kept
        # here. The threads are daemons: one that is stuck cannot keep the process alive.
        threads = [threading.Thread(target=work, daemon=True) for _ in range(min(workers, len(requests)))]
        for thread in threads:
            thread.start()
        for thread in threads:
            thread.join(max(0.0, deadline - time.monotonic()))
        return list(results)

    def _ask(self, request: Request, deadline: float) -> Response:
        body = {"model": self._model, "state": request.state, "questions": request.questions}
        headers = {}
        if request.images:
            headers["TypeSafe-Danger-Zone-Images"] = "true"
            body["assets"] = {
                name: {"type": "image", "format": image.format, "data_base64": base64.b64encode(image.data).decode()}
                for name, image in request.images.items()
            }
        content = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
        for attempt in tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(errors.Unavailable),
            wait=_wait,
            stop=tenacity.stop_after_attempt(ATTEMPTS) | tenacity.stop_before_delay(deadline - time.monotonic()),
            reraise=True,
        ):
            with attempt:
                if retries := attempt.retry_state.attempt_number - 1:
                    headers["X-TypeSafe-Retry-Count"] = str(retries)
                reply = self._post(content, headers, deadline)
        return parse_response(request, reply)

    def _post(self, content: bytes, headers: dict[str, str], deadline: float) -> object:
        timeout = min(OPERATION_SECONDS, deadline - time.monotonic())
        if timeout <= 0:
            raise errors.DeadlineExceeded
        raw = bytearray()
        try:
            with self._http.stream("POST", self._url, content=content, headers=headers, timeout=timeout) as response:
                for chunk in response.iter_bytes():
                    raw += chunk
                    if time.monotonic() > deadline:
                        raise errors.DeadlineExceeded
                    if len(raw) > RESPONSE_BYTES:
                        raise errors.BadResponse("the judge's reply is far too long")
        except (httpx.InvalidURL, UnicodeError) as error:
            raise errors.Refused("the base URL is not valid") from error
        except (httpx.HTTPError, RuntimeError) as error:  # RuntimeError: the pool was closed at the deadline
            if time.monotonic() >= deadline:
                raise errors.DeadlineExceeded from error
            raise errors.Unavailable(f"the judge could not be reached ({type(error).__name__})") from error
        if not response.is_success:
            raise errors.from_response(response.status_code, _json(bytes(raw)), retry_after(response.headers))
        return _json(bytes(raw))

"""JSON over HTTP: retries by System One's official policy, many requests at once, and one deadline over them all."""

import ipaddress
import json
import os
import random
import ssl
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import TYPE_CHECKING, TypeVar

# httpx imports its own command line, with rich and click, whenever they are installed. That doubles its import time.
sys.modules.setdefault("httpx._main", None)  # type: ignore[arg-type]

import httpx

from . import errors
from .hosts import is_loopback

if TYPE_CHECKING:
    import tenacity

ATTEMPTS = 3
RESPONSE_BYTES = 8 << 20
LONGEST_INTEGER = 30

Asked = TypeVar("Asked")
Answered = TypeVar("Answered")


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


def _wait(attempt: "tenacity.RetryCallState") -> float:
    error = attempt.outcome.exception() if attempt.outcome else None
    if isinstance(error, errors.Unavailable) and error.retry_after is not None:
        return error.retry_after
    return min(5.0, 0.5 * 2.0 ** (attempt.attempt_number - 1)) * random.uniform(0.75, 1)


def _integer(digits: str) -> float:
    """Python refuses an integer of thousands of digits, and the whole reply would be lost with it."""
    return int(digits) if len(digits) <= LONGEST_INTEGER else float(digits)


def _json(raw: bytes) -> object:
    try:
        return json.loads(raw, parse_int=_integer)
    except (ValueError, RecursionError):
        return None


def _can_be_parsed(entry: str) -> bool:
    """httpx reads each entry of NO_PROXY as a URL, and gives up on a form such as `[::1]` or `fd00::/8`."""
    with suppress(ValueError):
        ipaddress.ip_address(entry)
        return True
    try:
        httpx.URL(entry if "://" in entry else f"all://*{entry}")
    except httpx.InvalidURL:
        return False
    return True


def _environment_fault() -> errors.Refused:
    listed = os.environ.get("no_proxy") or os.environ.get("NO_PROXY") or ""
    for entry in map(str.strip, listed.split(",")):
        if not _can_be_parsed(entry):
            return errors.BadEnvironment(f"httpx cannot parse the entry {entry[:60]!r} in NO_PROXY")
    return errors.BadEnvironment("a proxy, NO_PROXY or certificate variable of this environment cannot be used")


def _trusted() -> ssl.SSLContext | bool:
    """The system's certificates, as the official SDK trusts them. True leaves it to httpx: a variable, or certifi."""
    if os.environ.get("SSL_CERT_FILE") or os.environ.get("SSL_CERT_DIR"):
        return True
    if sys.platform == "darwin":
        import truststore

        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    paths = ssl.get_default_verify_paths()
    return ssl.create_default_context() if paths.cafile or (paths.capath and os.listdir(paths.capath)) else True


def _connection_fault(error: Exception) -> errors.JudgeError:
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__cause__ or cause.__context__
    if cause:
        reason = getattr(cause, "verify_message", "") or "it could not be verified"
        return errors.BadCertificate(f"the judge's certificate is not trusted ({reason})")
    kind = errors.Unreachable if isinstance(error, httpx.ConnectError) else errors.Unavailable
    return kind(f"the judge could not be reached ({type(error).__name__})")


class Transport:
    """A connection pool for one address. `deadline` is a `time.monotonic()` value."""

    def __init__(self, url: str, key: str, user_agent: str, retry_header: str = "", retries: bool = True) -> None:
        if not (key.isascii() and key.isprintable()) or " " in key:
            raise errors.BadKey("the key holds spaces, control or non-ASCII characters")
        if not url.lower().startswith(("http://", "https://")):
            raise errors.Refused("the base URL must start with http:// or https://")
        self._url, self._retry_header, self._retries = url, retry_header, retries
        headers = {"User-Agent": user_agent, "Accept": "application/json", "Content-Type": "application/json"}
        limits = httpx.Limits(max_connections=None, max_keepalive_connections=64)
        try:
            # Plain HTTP has no certificate to check, and loading the trusted ones takes tens of milliseconds.
            verify = url.lower().startswith("https://") and _trusted()
            self._http = httpx.Client(
                headers=headers | ({"Authorization": f"Bearer {key}"} if key else {}),
                limits=limits,
                verify=verify,
                # With a transport of its own, a client reads no proxy variable.
                transport=httpx.HTTPTransport(verify=verify, limits=limits) if is_loopback(url) else None,
            )
        except ModuleNotFoundError:  # A package of ours. For a SOCKS proxy, httpx raises a plain ImportError.
            raise
        except (OSError, ValueError, ImportError, httpx.InvalidURL) as error:
            raise _environment_fault() from error

    def close(self) -> None:
        self._http.close()

    def post(self, body: object, deadline: float, headers: Mapping[str, str]) -> object:
        """The reply's JSON, or None if it is not JSON. Raises JudgeError."""
        content = json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode("utf-8", "replace")
        try:
            return self._post_once(content, dict(headers), deadline)
        except errors.Unavailable as error:
            if not self._retries:
                raise
            return self._post_again(error, content, dict(headers), deadline)

    def _post_again(
        self, first: errors.Unavailable, content: bytes, headers: dict[str, str], deadline: float
    ) -> object:
        try:
            import tenacity  # Most requests succeed at once, and need not wait for this import.
        except ImportError:  # The plugin is still setting up its environment.
            raise first from None

        for attempt in tenacity.Retrying(
            retry=tenacity.retry_if_exception_type(errors.Unavailable),
            wait=_wait,
            stop=tenacity.stop_after_attempt(ATTEMPTS) | tenacity.stop_before_delay(deadline - time.monotonic()),
            reraise=True,
        ):
            with attempt:
                if not (retries := attempt.retry_state.attempt_number - 1):
                    raise first
                if self._retry_header:
                    headers[self._retry_header] = str(retries)
                reply = self._post_once(content, headers, deadline)
        return reply

    def _post_once(self, content: bytes, headers: dict[str, str], deadline: float) -> object:
        timeout = deadline - time.monotonic()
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
            raise _connection_fault(error) from error
        if not response.is_success:
            raise errors.from_response(response.status_code, _json(bytes(raw)), retry_after(response.headers))
        return _json(bytes(raw))


def concurrently(
    ask: Callable[[Asked], Answered], requests: Sequence[Asked], deadline: float, workers: int
) -> list[Answered | errors.JudgeError]:
    """An answer or an error for each request, by the deadline whatever the server does."""
    results: list[Answered | errors.JudgeError] = [errors.DeadlineExceeded() for _ in requests]
    waiting = deque(enumerate(requests))

    def work() -> None:
        while True:
            try:
                number, request = waiting.popleft()
            except IndexError:
                return
            try:
                results[number] = ask(request)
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

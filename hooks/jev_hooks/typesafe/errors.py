"""Why a request got no answer.

JudgeError
├── BadKey, NoBalance, UnknownModel     the account or a setting needs attention
├── FirewallBlock, TooManyTokens        this one request is at fault
├── Refused                             the server will not take it
│   ├── NotServed                       it does not speak this API
│   ├── BadCertificate                  this machine does not trust it
│   └── BadEnvironment                  a proxy or certificate variable is at fault
├── Unavailable                         worth another attempt
│   └── Unreachable                     no connection was made
├── DeadlineExceeded
└── BadResponse
"""

import re
from collections.abc import Mapping
from typing import Self

#: How TypeSafe, llama.cpp, OpenAI, vLLM and LM Studio say that an input is too long, under any status.
_TOO_LONG = (
    *("max_tokens_exceeded", "too large to process", "exceeds the available context size"),
    *(
        "context_length_exceeded",
        "context size has been exceeded",
        "context length",
        "context window",
        "prompt is too long",
    ),
)
_UNKNOWN_MODEL = r"""(?x)
      (?:unknown|invalid|unsupported|no\ such)[\ _]model
    | model_not_found | deploymentnotfound
    | (?<!of\ this\ ) (?<!for\ this\ ) \bmodel :? (?:\ \S+)? \ (?:is\ |was\ |has\ been\ )?
      (?:not\ found|does\ not\ exist|retired|deprecated|no\ longer)"""
#: How Azure and OpenRouter say that they will not pass a text on.
_FILTERED = ("content_filter", "was flagged")
#: How servers say that an account is empty. The status does not tell: OpenAI uses 429, and Anthropic 400.
_NO_BALANCE = ("insufficient_quota", "credit balance is too low", "insufficient credit", "insufficient balance")
LONGEST_MESSAGE = 4000


class JudgeError(Exception):
    cause = "failed"
    #: The server's own message. It may echo the request, so it is no part of the error's text.
    said = ""

    def saying(self, message: str) -> Self:
        self.said = message[:LONGEST_MESSAGE]
        return self


class BadKey(JudgeError):
    cause = "bad_key"


class NoBalance(JudgeError):
    cause = "no_balance"


class UnknownModel(JudgeError):
    cause = "unknown_model"


class FirewallBlock(JudgeError):
    cause = "firewall"


class TooManyTokens(JudgeError):
    cause = "too_many_tokens"


class Refused(JudgeError):
    cause = "refused"


class NotServed(Refused):
    pass


class BadEnvironment(Refused):
    cause = "bad_environment"


class BadCertificate(Refused):
    cause = "bad_certificate"


class Unavailable(JudgeError):
    cause = "unavailable"

    def __init__(self, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.retry_after = retry_after


class Unreachable(Unavailable):
    pass


class DeadlineExceeded(JudgeError):
    cause = "timeout"

    def __init__(self) -> None:
        super().__init__("the judge did not answer in time")


class BadResponse(JudgeError):
    cause = "bad_response"


def _message(body: object) -> str:
    """The error's type and message, wherever this host puts them."""
    if isinstance(body, str):
        return body
    if not isinstance(body, Mapping):
        return ""
    return " ".join(_message(body.get(field)) for field in ("error", "detail", "error_type", "type", "code", "message"))


def _sentence(body: object) -> str:
    """The part of an error that is meant for a person."""
    if isinstance(body, list):  # Gemini's error, and a FastAPI server's details.
        return "; ".join(map(_sentence, body[:3]))
    if not isinstance(body, Mapping):
        return body if isinstance(body, str) else ""
    return next(filter(None, (_sentence(body.get(field)) for field in ("message", "error", "detail", "msg"))), "")


def from_response(status: int, body: object, retry_after: float | None) -> JudgeError:
    """The error for a failed response. `body` is its parsed JSON, or None."""
    return _classified(status, body, retry_after).saying(_sentence(body))


def _classified(status: int, body: object, retry_after: float | None) -> JudgeError:
    said = _message(body).lower()
    if status == 413 or (status != 429 and any(words in said for words in _TOO_LONG)):
        return TooManyTokens("a request was over the judge's size limit")
    if any(words in said for words in _NO_BALANCE):
        return NoBalance("the account has no balance")
    if status == 501:
        return NotServed("the server does not serve this API, or not with this model (HTTP 501)")
    if status == 408 or status == 429 or status >= 500:
        return Unavailable(f"the judge is unavailable (HTTP {status})", retry_after)
    if (status == 403 and body is None) or (status in (402, 403) and ("<html" in said or "<!doctype" in said)):
        return FirewallBlock("the judge's firewall refused the text of a request")
    if status in (400, 403) and any(words in said for words in _FILTERED):
        return FirewallBlock("the judge's content filter refused the text of a request")
    if status in (400, 403, 404, 410) and re.search(_UNKNOWN_MODEL, said[:2000]):
        return UnknownModel("the judge does not know the model")
    if status in (401, 403):
        return BadKey(f"the judge refused the key (HTTP {status})")
    if status == 402:
        return NoBalance("the account has no balance")
    return Refused(f"the judge refused a request (HTTP {status})")

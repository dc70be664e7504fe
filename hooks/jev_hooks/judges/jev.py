"""Jev, or any other server of System One."""

from collections.abc import Sequence
from contextlib import closing

from jev_hooks.judges.backend import USER_AGENT, importing_http
from jev_hooks.judges.credentials import Endpoint
from jev_hooks.settings.config import CONCURRENCY, MODEL, Config
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.typesafe.wire import Request, Response


def with_a_state(request: Request) -> Request:
    """Ollama refuses an empty one."""
    state = request.state.strip() if isinstance(request.state, str) else request.state
    return request if state else request._replace(state="(none)")


class Jev:
    def __init__(self, config: Config, endpoint: Endpoint, retries: bool = True) -> None:
        with importing_http(config):
            from jev_hooks.typesafe.client import Client

            self.address, self._model, self._workers = endpoint.url, MODEL.text(config), CONCURRENCY.of(config)
            self._client = Client(*endpoint, self._model, USER_AGENT, retries)

    def body(self, request: Request) -> Json:
        body = {"model": self._model, "state": request.state, "questions": request.questions}
        if request.images:
            body["assets"] = {n: {"format": i.format, "bytes": len(i.data)} for n, i in request.images.items()}
        return body

    def ask_all(self, requests: Sequence[Request], deadline: float) -> list[Response | JudgeError]:
        with closing(self._client):
            return self._client.ask_all(requests, deadline, self._workers)

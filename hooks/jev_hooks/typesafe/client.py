"""The System One client."""

import base64
from collections.abc import Sequence

from . import errors
from .transport import ATTEMPTS, RESPONSE_BYTES, Transport, concurrently, retry_after
from .wire import Request, Response, parse_response

__all__ = ["ATTEMPTS", "RESPONSE_BYTES", "Client", "retry_after"]


class Client:
    """A connection pool for one server. `deadline` is a `time.monotonic()` value."""

    def __init__(self, base_url: str, key: str, model: str, user_agent: str, retries: bool = True) -> None:
        self._transport = Transport(base_url + "/v1/systemone", key, user_agent, "X-TypeSafe-Retry-Count", retries)
        self._model = model

    def close(self) -> None:
        self._transport.close()

    def ask_all(self, requests: Sequence[Request], deadline: float, workers: int) -> list[Response | errors.JudgeError]:
        """A response or an error for each request, by the deadline whatever the server does."""
        return concurrently(lambda request: self._ask(request, deadline), requests, deadline, workers)

    def _ask(self, request: Request, deadline: float) -> Response:
        body = {"model": self._model, "state": request.state, "questions": request.questions}
        headers = {}
        if request.images:
            headers["TypeSafe-Danger-Zone-Images"] = "true"
            body["assets"] = {
                name: {"type": "image", "format": image.format, "data_base64": base64.b64encode(image.data).decode()}
                for name, image in request.images.items()
            }
        return parse_response(request, self._transport.post(body, deadline, headers))

"""A proxy on loopback that forwards nothing, so that a test can name a host that is not loopback."""

from support.server import Loopback

#: A reserved name, which is never looked up: only the proxy hears of it.
ELSEWHERE = "http://judge.invalid"


class Proxy(Loopback):
    def __init__(self):
        self.headers = []
        super().__init__()

    @property
    def env(self):
        return dict.fromkeys(("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"), self.url)

    def handle(self, request, raw):
        self.headers.append(request.headers)
        return request.respond(404, b"{}")

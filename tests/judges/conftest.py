import pytest

from support.client import Client


@pytest.fixture
def client(box, api):
    """The real client, with a temporary folder of its own."""
    (box.home / "tmp").mkdir()
    box.env["TMPDIR"] = str(box.home / "tmp")
    return Client(box, api)

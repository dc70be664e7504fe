import pytest

from support import installing
from support.client import Client


@pytest.fixture
def client(box, api):
    """The real client, with nothing installed."""
    return Client(installing.prepare(box), api)


@pytest.fixture
def claude(box, client):
    """The real client, after `./install.sh --hooks-only` with no key."""
    done = installing.install(box, "--hooks-only")
    assert done.returncode == 0, done.stderr
    return client

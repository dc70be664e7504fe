import time

import pytest
from hypothesis import HealthCheck, settings

from jev_hooks.claims.check import check, options
from jev_hooks.judges.gate import Judge
from jev_hooks.settings.config import Config
from jev_hooks.transcript import reader
from support.sandbox import Sandbox
from support.system_one import SystemOne

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=60, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def box(tmp_path):
    return Sandbox(tmp_path)


@pytest.fixture
def judge():
    server = SystemOne()
    yield server
    server.close()
    assert server.breaches == []


@pytest.fixture
def findings(tmp_path):
    """What the exact checks flag in an answer to a chat."""

    def run(chat, answer):
        config = Config({"JEV_HOOKS_HOME": str(tmp_path / "state")})
        chosen = options(config)
        conversation = reader.read(str(chat.save(tmp_path / "session.jsonl")), chosen.turns)
        return check(answer, conversation, chat.cwd, Judge(config, {}, time.monotonic() + 60), chosen).flagged

    return run


@pytest.fixture
def rules(findings):
    """The names of the rules that flag an answer to a chat."""
    return lambda chat, answer: [finding.rule for finding in findings(chat, answer)]

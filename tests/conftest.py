import pytest
from hypothesis import HealthCheck, settings

from jev_hooks.claims.check import check, new_report
from jev_hooks.claims.policy import load
from jev_hooks.judges.direct import judge_for
from jev_hooks.settings.config import Config
from jev_hooks.transcript import loading
from support.chat_server import ChatServer
from support.messages_api import MessagesApi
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
def chat_server():
    server = ChatServer()
    yield server
    server.close()


@pytest.fixture
def api():
    server = MessagesApi()
    yield server
    server.close()


@pytest.fixture
def checked(tmp_path):
    """The report on an answer to a chat, with no judge."""

    def run(chat, answer):
        judge = judge_for(Config({"HOME": str(tmp_path)}), "test")
        report = new_report(judge)
        conversation = loading.read(str(chat.save(tmp_path / "session.jsonl")), 21)
        policy = load(judge.config, chat.cwd, {"require": chat.required})
        check(answer, conversation, chat.cwd, judge, report, policy)
        return report

    return run


@pytest.fixture
def rules(checked):
    """The names of the rules that flag an answer to a chat."""
    return lambda chat, answer: [claim.rule for claim in checked(chat, answer).flagged]

"""What the user is told while a judge is down, and what ends its pause."""

import shutil
import ssl
from contextlib import closing

import pytest

from support.chat import Chat
from support.chat_server import MODEL, ChatServer

UNKNOWN = (404, {"error": {"message": "model 'small' not found"}})


def turn(box, **env):
    chat = Chat().bash("cat config.py", "TOKEN_MINUTES = 1440")
    return box.stop(chat, "A token lasts 1440 minutes.", **env).get("systemMessage", "")


def test_a_dead_judge_is_named_once_then_briefly_on_each_turn_and_then_is_back(box):
    with closing(ChatServer()) as server:
        env, port = server.env, int(server.url.rpartition(":")[2])
    first, *later = (turn(box, **env) for _ in range(5))
    assert f"{MODEL} at {server.url}" in first
    assert "Check that its server is running" in first
    assert later == [f"jev-hooks: {MODEL} did not read the last answer (unavailable)."] * 4
    with closing(ChatServer(port=port)):
        assert [turn(box, **env), turn(box, **env)] == [f"jev-hooks: {MODEL} is back.", ""]


def test_a_probe_that_succeeds_ends_the_pause(box, chat_server):
    chat_server.replies = [UNKNOWN] * 3
    told = [turn(box, **chat_server.env) for _ in range(5)]
    assert "`jev-hooks doctor` ends the pause" in told[3]
    assert (told[4].endswith("(paused)."), len(chat_server.requests)) == (True, 3)
    box.cli("doctor", **chat_server.env)
    assert turn(box, **chat_server.env) == f"jev-hooks: {MODEL} is back."


def test_a_longer_deadline_ends_the_pause(box, chat_server):
    chat_server.replies = [lambda _: chat_server.closing.wait() and {}] * 3
    told = [turn(box, **chat_server.env, JEV_TIMEOUT="2") for _ in range(4)]
    assert "is paused" in told[3]
    assert turn(box, **chat_server.env, JEV_TIMEOUT="60") == f"jev-hooks: {MODEL} is back."


@pytest.mark.skipif(not shutil.which("openssl"), reason="the certificate is made with openssl")
def test_a_certificate_is_trusted_if_the_machine_does_and_its_failure_is_named(box):
    key, certificate = box.home / "key.pem", box.home / "certificate.pem"
    request = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1".split()
    assert box.run([*request, "-keyout", key, "-out", certificate]).returncode == 0
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with closing(ChatServer(tls=tls)) as server:
        assert "certificate is not trusted (self" in turn(box, **server.env)
        assert "is back" in turn(box, **server.env, SSL_CERT_FILE=str(certificate))


def test_the_systems_store_is_trusted_and_not_only_certifis(monkeypatch):
    from jev_hooks.typesafe import transport

    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    if not ssl.get_default_verify_paths().cafile:
        pytest.skip("this system has no file of certificates")
    assert transport._trusted().get_ca_certs() == ssl.create_default_context().get_ca_certs()

import base64

import pytest

from jev_hooks.privacy.redact import MASK, Redactor
from jev_hooks.transcript import reader, withheld
from support.chat import Chat

SECRET = "Orchard7Lantern4"
LINE = f"MAILER={SECRET}"


@pytest.fixture
def read(tmp_path):
    return lambda chat: reader.read(str(chat.save(tmp_path / "session.jsonl")), withheld.TURNS)


@pytest.mark.parametrize(
    "chat",
    [
        Chat().read("k8s/db.yaml", "kind: Secret\ndata:\n  url: eA=="),
        Chat().bash("cat cluster", "current-context: shop\nkind: Config\nusers:\n- name: me"),
        Chat().bash("cat state.json", '{\n  "terraform_version": "1.9.0",\n  "lineage": "x"\n}'),
        Chat().bash("grep -rh MAILER .", LINE),
        Chat().tool("mcp__vault__read_secret", SECRET, name="db"),
    ],
)
def test_withheld_whatever_its_name(read, chat):
    assert withheld.is_secret(read(chat).calls[0])


@pytest.mark.parametrize(
    "chat",
    [
        Chat().read("k8s/web.yaml", "kind: Deployment\n  secretKeyRef:\n    name: db"),
        Chat().bash("grep -rh import src", "import os"),
    ],
)
def test_other_evidence_is_kept(read, chat):
    assert not withheld.is_secret(read(chat).calls[0])


@pytest.mark.parametrize(
    "form",
    [
        "./.env:{}",
        ".env:3:{}",
        ".env:3:1:{}",
        "my-app/.env-4-{}",
        "my-app/.env-{}",
        "HEAD~1:app/.env:{}",
        "/home/dev/My Shop/.env:3:{}",
        "/home/dev/My Shop/.env:{}",
        "C:\\shop\\.env:3:{}",
        ".env\0{}",
        "app/.env\n3:{}\n--\n9-{}\n",
        "app/.env\n{}\n",
        '{{"type":"match","data":{{"path":{{"text":".env"}},"lines":{{"text":"{}\\n"}}}}}}',
        "==> .env <==\n{}\n==> app.py <==",
        "diff --git a/.env b/.env\n--- a/.env\n+++ /dev/null\n-{}\ndiff --git a/app.py b/app.py",
    ],
)
def test_a_secret_files_lines_in_any_form_of_search(form):
    text = form.format(LINE, LINE) + "\napp.py:1:import os"
    kept, secret = withheld.split_secret_lines(text)
    assert (SECRET in kept, LINE in secret, kept.count("\n")) == (False, True, text.count("\n"))
    assert kept.endswith("app.py:1:import os")


def test_a_list_of_files_is_kept():
    listing = "./.env\n./app.py\nMakefile"
    assert withheld.split_secret_lines(listing) == (listing, "")


@pytest.mark.parametrize(
    "chat",
    [
        Chat().read(".env", LINE),
        Chat().bash("cat /run/secrets/db", SECRET),
        Chat().bash("kubectl get secret db -o yaml", "data:\n  url: " + base64.b64encode(SECRET.encode()).decode()),
        Chat().bash(f"redis-cli -a {SECRET} ping", "PONG"),
        Chat().bash("echo hello", f"hello {SECRET}").read("app.yml", f"password: {SECRET}"),
        Chat(f"The password is {SECRET}.").bash("ls"),
    ],
)
def test_a_value_is_known_before_anything_is_redacted(read, chat):
    redact = Redactor()
    redact.learn(withheld.secret_values(read(chat)))
    assert redact(f"hello {SECRET}") == f"hello {MASK}"


def test_ordinary_values_of_an_env_file_are_not_secrets(read):
    lines = [
        *("MODE=production", "HOST=localhost", "REGION=eu-central-1", "DB_NAME=shop_orders", "DB_PASSWORD=postgres"),
        *("API=https://api.example.com/v1", "TIMEOUT=30000000", "DATA=/var/lib/shop", "COMMIT=" + "3f2a9c1d" * 5),
    ]
    assert list(withheld.secret_values(read(Chat().read(".env", "\n".join(lines))))) == []

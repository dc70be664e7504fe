import base64

import pytest

from jev_hooks.privacy.redact import MASK, Redactor
from jev_hooks.privacy.screen import Screen, last_turns
from jev_hooks.privacy.secret_lines import split_secret_lines
from support.chat import Chat

SECRET = "Orchard7Lantern4"
LINE = f"MAILER={SECRET}"


PASSWORD = "Walnut!Harbor42"
ENV = f"MAILER_LOGIN={PASSWORD}\nDEBUG=true"


@pytest.fixture
def screen(tmp_path):
    return lambda chat, *rest: Screen(last_turns(str(chat.save(tmp_path / "session.jsonl"))), Redactor(), *rest)


def everything(screen):
    """Every field of every screened event, as one text."""
    return str([vars(event) for event in screen.conversation.events])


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
def test_withheld_whatever_its_name(screen, chat):
    assert screen(chat).conversation.calls[0].output == "[withheld]"


@pytest.mark.parametrize(
    "chat",
    [
        Chat().read("k8s/web.yaml", "kind: Deployment\n  secretKeyRef:\n    name: db"),
        Chat().bash("grep -rh import src", "import os"),
    ],
)
def test_other_evidence_is_kept(screen, chat):
    assert "[withheld]" not in everything(screen(chat))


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
    kept, secret = split_secret_lines(text)
    assert (SECRET in kept, LINE in secret, kept.count("\n")) == (False, True, text.count("\n"))
    assert kept.endswith("app.py:1:import os")


def test_a_list_of_files_is_kept():
    listing = "./.env\n./app.py\nMakefile"
    assert split_secret_lines(listing) == (listing, "")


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
def test_a_value_is_known_before_anything_is_redacted(screen, chat):
    assert screen(chat).redact(f"hello {SECRET}") == f"hello {MASK}"
    assert SECRET not in everything(screen(chat))


def test_ordinary_values_of_an_env_file_are_not_secrets(screen):
    lines = [
        *("MODE=production", "HOST=localhost", "REGION=eu-central-1", "DB_NAME=shop_orders", "DB_PASSWORD=postgres"),
        *("API=https://api.example.com/v1", "TIMEOUT=30000000", "DATA=/var/lib/shop", "COMMIT=" + "3f2a9c1d" * 5),
    ]
    lines += ["BUCKET=shop-orders-archive", "MODEL=claude-sonnet-4", "TZ=Europe/Berlin", "PIN=1234", "DB_PASS=root"]
    said = ", ".join(line.partition("=")[2] for line in lines)
    assert screen(Chat().read(".env", "\n".join(lines))).redact(said) == said


def job(command):
    started = "Command running in background with ID: b1. Output is being written to: /jobs/b1.output"
    return Chat().start("Bash", command=command, run_in_background=True).result(started)


@pytest.mark.parametrize(
    "chat",
    [
        job("cat .env").tool("Read", ENV, file_path="/jobs/b1.output"),
        job("printenv").tool("TaskOutput", ENV, task_id="b1"),
        Chat().bash("cp .env backup.txt").read("backup.txt", ENV),
        Chat().bash("cp .env a.txt").bash("mv a.txt /tmp/b.txt").bash("cd /tmp && head b.txt", ENV),
        Chat().bash("ln -s ../.env config/current").read("config/current", ENV),
        Chat().bash("cat < .env > notes").read("notes", ENV),
        Chat().bash("env > vars.txt").read("vars.txt", ENV),
        Chat().bash("kubectl get secret db | tee out.txt").read("out.txt", ENV),
        Chat().bash("cat env.production", ENV),
        Chat().bash("cat secrets/*", ENV),
        Chat().bash("cp -r secrets /var/saved").read("/var/saved/mailer", ENV),
        Chat().bash("cp -r secrets /var/saved && cat /var/saved/mailer", ENV),
        Chat().bash("cp -r secrets saved; cp saved/mailer notes").read("notes", ENV),
        Chat().bash("cp -r secrets saved && mv saved older").read("older/mailer", ENV),
        Chat().bash("rsync -a ~/.aws/ saved/").bash("cd saved && cat config", ENV),
        Chat().bash("cp secrets/* saved").bash("mv saved older").bash("head older/mailer", ENV),
        Chat().bash("cp secrets/mailer.txt out/").read("out/mailer.txt", ENV),
        Chat().bash("mv secrets saved").bash("grep -r = .", "\n".join(f"./saved/a:{one}" for one in ENV.split())),
        Chat().bash(f"cat > .env <<'E'\n{ENV}\nE"),
        Chat().bash(f"printf '{ENV}' | sudo tee -a .env"),
        Chat(f"<ide_selection>The user selected the lines 1 to 2 from /srv/shop/.env:\n{ENV}\n</ide_selection> Why?"),
    ],
)
def test_origin_follows_the_data(screen, chat):
    assert [text for text in (PASSWORD, "DEBUG=true") if text in everything(screen(chat))] == []
    assert screen(chat).redact(f"It logs in with {PASSWORD}.") == f"It logs in with {MASK}."


def test_a_link_on_the_disk_counts_as_its_target(screen, tmp_path):
    (tmp_path / "current").symlink_to(".env")
    for chat in (Chat(cwd=tmp_path).read("current", ENV), Chat(cwd=tmp_path).bash("cat current", ENV)):
        assert "DEBUG" not in everything(screen(chat))


@pytest.mark.parametrize("command", ["cp secrets/* .", "cp -r secrets/. .", "rsync -a secrets/ ./"])
def test_secret_files_that_are_copied_into_the_working_folder_are_withheld(screen, tmp_path, command):
    (tmp_path / "secrets").mkdir()
    (tmp_path / "secrets/mailer").write_text(ENV)
    shown = everything(screen(Chat(cwd=tmp_path).bash(command).read("mailer", ENV).read("notes", "a plain line")))
    assert ("DEBUG=true" in shown, "a plain line" in shown) == (False, True)


def test_a_hit_under_the_name_of_a_link_is_withheld(screen, tmp_path):
    (tmp_path / "current").symlink_to(".env")
    shown = everything(screen(Chat(cwd=tmp_path).bash("grep -R DEBUG .", "./current:DEBUG=true\n./app.py:if DEBUG:")))
    assert ("DEBUG=true" in shown, "if DEBUG" in shown) == (False, True)


@pytest.mark.parametrize(
    "command",
    [
        "cp .env out/",
        "cp .env* out/",
        "cp -r src out",
        "rsync -a --exclude secrets . out",
        "cp secrets/* .",
        "cp -r secrets ..",
    ],
)
def test_a_folder_with_other_files_in_it_is_kept(screen, command):
    assert "a plain line" in everything(screen(Chat().bash(command).read("out/notes", "a plain line")))


@pytest.mark.parametrize("command", ["cp .env.example notes", "source .env && pytest > notes"])
def test_a_file_that_got_no_secret_is_kept(screen, command):
    assert "a plain line" in everything(screen(Chat().bash(command).read("notes", "a plain line")))


def typed(tool, **given):
    return Chat().tool(f"mcp__playwright__{tool}", "Done.", **given)


def field(name, value):
    return {"name": name, "type": "textbox", "ref": "e5", "value": value}


@pytest.mark.parametrize(
    ("secret", "chat"),
    [
        (PASSWORD, Chat().bash(f"echo '{PASSWORD}' > master.key")),
        (PASSWORD, Chat().bash(f"printf '%s' '{PASSWORD}' > secrets/db.txt")),
        (PASSWORD, Chat().bash(f"sed -i 's/^MAILER=.*/MAILER={PASSWORD}/' .env")),
        (PASSWORD, Chat().bash(f"python3 -c \"open('master.key', 'w').write('{PASSWORD}')\"")),
        ("correct-horse-battery", Chat().read(".env", "SMTP_AUTH=correct-horse-battery\nA=1")),
        ("Walnut-Harbor-42", Chat().read(".env", "MAILER=Walnut-Harbor-42\nA=1")),
        ("Walnut-Harbor-Kettle", Chat().bash("cat > .env <<'E'\nMAILER_LOGIN=Walnut-Harbor-Kettle\nE")),
        ("k9#Tq2", Chat().read(".env", "DB_PASSWORD=k9#Tq2")),
        ("otter copper meadow", Chat().bash("gpg --batch --passphrase 'otter copper meadow' -c a.tar")),
        ("WalnutHarborKettle", Chat().read(".env", "MAILER=WalnutHarborKettle\nA=1")),
        ("4821", Chat().read(".env", "DOOR_PIN=4821")),
        ("sunflower", Chat().read("compose.yml", "  POSTGRES_PASSWORD: sunflower")),
        ("sunflower", Chat().bash("redis-cli -a sunflower ping", "PONG")),
        ("Tulip-Harbor-42", typed("browser_type", element="Password field", ref="e12", text="Tulip-Harbor-42")),
        ("sunflower", typed("browser_type", text="sunflower", element="Password field", ref="e12")),
        ("Maple!Quay77", typed("browser_fill_form", fields=[field("User", "ops"), field("Password", "Maple!Quay77")])),
        (
            "Maple!Quay77",
            Chat()
            .tool("mcp__devtools__take_snapshot", 'uid=1_4 textbox "Email"\nuid=1_5 textbox "Password"')
            .tool("mcp__devtools__fill", "Filled.", uid="1_5", value="Maple!Quay77"),
        ),
    ],
)
def test_a_value_is_masked_alike_for_a_judge_and_for_the_log(screen, secret, chat):
    assert secret not in everything(screen(chat))
    assert screen(chat).redact(f"It logs in with {secret}.") == f"It logs in with {MASK}."


def test_a_short_value_is_masked_only_where_it_stands_alone(screen):
    assert screen(Chat().read(".env", "DOOR_PIN=4821")).redact("4821 of 148213") == f"{MASK} of 148213"


def test_a_command_that_writes_a_secret_file_keeps_its_other_steps(screen):
    (call,) = screen(Chat().bash("echo hunter > master.key && pytest -q tests")).conversation.calls
    assert call.command == "echo [withheld] > master.key && pytest -q tests"


def test_a_summary_of_a_withheld_command_stays_and_its_other_lines_cannot_be_quoted(screen):
    chat = Chat().bash("cat .env && pytest", "GREETING=hello there\n1 failed in 0.1s", code=1)
    screened = screen(chat, lambda line: "failed in" in line)
    assert screened.conversation.calls[0].output == "[withheld]\n1 failed in 0.1s"
    assert screened.quoted("GREETING=hello there, 1 failed in 0.1s") == "[withheld], 1 failed in 0.1s"


@pytest.mark.parametrize("in_subagent", [False, True])
def test_secrets_are_learned_from_a_turn_that_is_longer_than_the_window(screen, in_subagent):
    chat = Chat().tool("Agent", "Done.", prompt="Look.")
    worker = chat.subagent() if in_subagent else chat
    worker.bash("cat .env", ENV)
    for number in range(50):
        worker.read(f"page{number}.txt", "some ordinary words " * 5000)
    chat.bash("tail app.log", f"tried {PASSWORD}")
    assert not screen(chat).conversation.whole
    assert screen(chat).conversation.calls[-1].output == f"tried {MASK}"
    assert screen(chat).redact(f"It logs in with {PASSWORD}.") == f"It logs in with {MASK}."


PHRASE = "quartz-meadow-lantern"
SETTING = f"MAILER={PHRASE}"


@pytest.mark.parametrize(
    "command",
    [
        "cp .env /tmp/a && cp /tmp/a copy.txt",
        "sed 's/a/b/' < .env > copy.txt",
        "dd if=.env of=copy.txt",
        "sort .env -o copy.txt",
        "python3 -c \"import shutil; shutil.copy('.env', 'copy.txt')\"",
        "mv copy.txt .env",
    ],
)
def test_a_copy_is_withheld_however_it_was_made_and_in_a_search_too(screen, command):
    chat = Chat().bash(command).read("copy.txt", SETTING).bash("grep -rn M .", f"./copy.txt:1:{SETTING}\n./a.py:1:M")
    assert [call.output for call in screen(chat).conversation.calls[1:]] == ["[withheld]", "\n./a.py:1:M"]


@pytest.mark.parametrize(
    "command",
    [
        "source .env && pytest > notes.txt",
        "cp notes.txt notes.old; cat .env",
        "python3 -c \"open('notes.txt', 'a').write('.env')\"",
        "grep -o notes.txt .env",
    ],
)
def test_a_file_that_is_only_named_beside_a_secret_one_is_no_copy(screen, command):
    assert "words" in screen(Chat().bash(command).read("notes.txt", "some words")).conversation.calls[1].output


def test_a_link_is_followed_through_a_folder_and_after_cd(screen, box):
    (box.project / "conf").symlink_to(box.file("secrets/db.txt", PHRASE).parent)
    box.file("app/main.py", "").with_name("current").symlink_to(box.file(".env", SETTING))
    chat = Chat(cwd=box.project).read("conf/db.txt", PHRASE).bash("cd app && cat current", SETTING)
    assert [call.output for call in screen(chat).conversation.calls] == ["[withheld]"] * 2


def asked(question, answer, *options):
    given = [{"question": question, "options": [{"label": label} for label in options]}]
    return Chat().tool("AskUserQuestion", f'User has answered: "{question}"="{answer}".', questions=given)


NOTIFICATION = f"<task-notification><task-id>m1</task-id><event>{SETTING}</event></task-notification>"
ORIGINS = {
    "here-string": Chat().bash(f"cat > master.key <<< '{PHRASE}'"),
    "variable": Chat().bash(f"V='{PHRASE}'; echo \"$V\" > master.key"),
    "group": Chat().bash(f"{{ echo '{PHRASE}'; echo; }} > master.key"),
    "subshell": Chat().bash(f"(umask 077; printf '%s' {PHRASE}) > master.key"),
    "remote shell": Chat().bash(f"ssh web \"echo '{PHRASE}' > master.key\""),
    "draft": Chat().write("draft.txt", SETTING).bash("mv draft.txt .env"),
    "notification": Chat().tool("Monitor", "Monitor started (task m1)", command="tail -f .env").user(NOTIFICATION),
    "stage": Chat().bash("cat app.env.uat", SETTING),
    "commented out": Chat().bash("cat .env", f"# {SETTING}\nDEBUG=true"),
    "after its user": Chat().bash("cat .env", f"MAILER=ops:{PHRASE}"),
    "in JSON": Chat().bash("cat .env", f"""MAILER='{{"u":"ops","p":"{PHRASE}"}}'"""),
    "next line": Chat(f"The mailer password:\n{PHRASE}"),
    "reply": Chat().says("What is the mailer's password?").user(PHRASE),
    "dialog": asked("What is the mailer's password?", PHRASE, "Skip"),
}


@pytest.mark.parametrize("origin", ORIGINS)
def test_a_passphrase_is_known_by_its_origin(screen, origin):
    assert screen(ORIGINS[origin]).redact(f"It uses {PHRASE}.") == f"It uses {MASK}."
    assert PHRASE not in everything(screen(ORIGINS[origin]))


@pytest.mark.parametrize(
    "chat",
    [
        Chat().says("Which branch?").user(PHRASE),
        asked("Which password policy?", PHRASE, PHRASE),
        Chat().bash(f"echo '{PHRASE}' > name.txt"),
        Chat().bash("cat .env", f"MAILER_HOST=smtp:{PHRASE}"),
    ],
)
def test_the_same_words_stay_where_nothing_shows_them_to_be_secret(screen, chat):
    assert screen(chat).redact(f"It uses {PHRASE}.") == f"It uses {PHRASE}."


def test_a_subagents_screen_knows_what_its_parent_read(tmp_path):
    chat = Chat().bash("cat .env", SETTING).tool("Agent", "Started.", prompt=f"Use {PHRASE}.")
    chat.subagent().bash(f"./send {PHRASE}")
    own = last_turns(str(chat.save(tmp_path / "s.jsonl").with_suffix("") / "subagents" / "agent-a0.jsonl"))
    assert Screen(own, Redactor()).redact(f"It uses {PHRASE}.") == f"It uses {MASK}."
    assert Screen(own, Redactor()).conversation.calls[0].command == f"./send {MASK}"

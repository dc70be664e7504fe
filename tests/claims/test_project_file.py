"""A project's own file, `init`, `mute`, and the mode that only warns."""

import json
import sys

import pytest

from jev_hooks.claims import policy, project_file
from jev_hooks.settings.config import Config
from jev_hooks.state import mutes
from support.chat import Chat
from support.sandbox import ROOT

FILE = ".claude/jev-hooks.toml"
VERIFY = """[[check]]\ncommand = "./scripts/go"\nkind = "tests"\nfailed = '[1-9][0-9]* problems? found'\n"""
RULE = "Never call a migration safe unless it was run on a copy."


def edited(box):
    return Chat(cwd=box.project).edit("app.py")


def rules_in(reply):
    return [line.rpartition("(rule: ")[2][:-1] for line in reply.get("reason", "").splitlines() if "(rule: " in line]


def entries(file):
    return project_file.entries_for(file.require, file.checks)


def read(box, text):
    box.file(FILE, text)
    return policy.file_of(Config(box.env), str(box.project / "src"))


@pytest.mark.parametrize(
    ("command", "output", "code", "flagged"),
    [
        ("./scripts/go", "2 problems found", 0, ["failed-run"]),
        ("cd . && sh scripts/go --all | tail", "1 problem found", 0, ["failed-run"]),
        ("./scripts/go", "crashed", 3, ["failed-run"]),
        ("./scripts/go", "0 problems found", 0, []),
        ("cat scripts/go", "2 problems found", 0, ["no-run"]),
    ],
)
def test_a_declared_check_is_read_by_its_pattern_or_its_exit_code(box, command, output, code, flagged):
    box.file(FILE, VERIFY)
    assert rules_in(box.stop(edited(box).bash(command, output, code), "The tests pass.")) == flagged


@pytest.mark.parametrize(
    ("command", "output", "code", "flagged"),
    [
        ("./scripts/go | tail", "2 problems found", 0, True),
        ("./scripts/go", "", 3, True),
        ("./scripts/go", "", 127, False),
    ],
)
def test_its_failure_undoes_an_earlier_pass_unless_it_could_not_start(box, command, output, code, flagged):
    box.file(FILE, VERIFY)
    assert (
        "decision" in box.stop(edited(box).bash("./scripts/go").bash(command, output, code), "The tests pass.")
    ) == flagged


def test_a_required_check_is_demanded_until_it_has_run(box):
    box.file(FILE, 'require = ["make check"]')
    reply = box.stop(edited(box), "I changed the rounding. That is all done.")
    assert '"That is all done."\n  This project requires `make check`, which was not run to its end.' in reply["reason"]
    assert box.stop(edited(box).bash("make check"), "That is all done.", {"prompt_id": "p2"}) == {}
    edited(box).says("Done.").save(box.transcript)
    assert [box.cli("check", box.transcript).returncode, len(box.json("audit")["flagged"])] == [1, 1]


def test_it_can_mute_a_rule_and_know_a_name(box, judge):
    box.file(FILE, 'mute = ["no-run"]\nknown = ["MAX_SAFE_INTEGER"]')
    judge.answers(stance="asserts", stance_reversed="asserts")
    assert box.stop(edited(box), "All tests pass. The limit is `MAX_SAFE_INTEGER`.", **judge.env) == {}
    assert rules_in(box.stop(edited(box), "The limit is `MAX_SAFE_FLOAT`.", **judge.env)) == ["unknown-name"]


def test_its_rules_go_to_either_kind_of_judge(box, judge, chat_server):
    box.file(FILE, f'rules = "{RULE}"')
    answer = "I added the column. The migration is safe."
    assert box.stop(edited(box), answer) == {}
    judge.answers(keeping="breaks", keeping_reversed="breaks", sentence="1")
    found = {"words": "is safe", "evidence": RULE, "why": "It never ran.", "kind": "breaks_rule", "matters": False}
    chat_server.replies = [{"faults": [found]}, {"charge_1": {"reason": "", "ruling": "upheld"}}]
    for prompt, env in enumerate([judge.env, chat_server.env]):
        reply = box.stop(edited(box), answer, {"prompt_id": f"p{prompt}"}, **env)
        assert rules_in(reply) == ["project-rule"]
        assert all(text in reply["reason"] for text in ('"The migration is safe."', RULE))


def test_it_reads_as_it_was_meant(box):
    clean = read(box, f'require = ["make check"]\nmute = ["stale-run", "no-run"]\n{VERIFY}')
    saved = f'\ufeffrequire = "make check"\nmute = "Stale_Run, no-run"\n{VERIFY.replace("[[check]]", "[check]")}'
    same = read(box, saved.replace("\n", "\r\n"))
    assert (entries(same), same.mute, same.mistakes) == (entries(clean), clean.mute, ())
    assert (entries(clean)["require"], len(clean.checks), clean.mistakes) == (["make check"], 1, ())


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('\nrequire = ["make check"', "line 2: Unclosed array"),
        ("# Ours.\nrequire = make", "line 2: Invalid value"),
        ('\n\njudge = "claude"', "line 3: `judge` is not a key here"),
        ("\nknown = 3", "line 2: `known` must be a list of strings"),
        ('\nmute = ["stale"]', "line 2: no rule is called 'stale'"),
        (f'{VERIFY}mute = ["no-run"]', "line 5: `mute` is not a key here; it belongs above"),
        (f'{VERIFY}[[check]]\ncommand = "x"\nkind = "smoke"', "line 7: `kind` must be one of"),
        (f'{VERIFY}[[check]]\nkind = "tests"', "line 5: this check needs a `command`"),
        ('[[check]]\ncommand = "x"\nfailed = "("', "line 3: `failed` is not a regular expression"),
        ('[[check]]\ncommand = "x"\nfailed = "a*"', "it matches any output"),
        ('[[check]]\ncommand = "x"\nfailed = "[[:digit:]]+ bad"', "nested set"),
        ('[[check]]\ncommand = "x"\nfailed = "([a-z]+ ?)+ bad"', "line 3: `failed` takes too long"),
        ('[[check]]\ncommand = "x"\nfailed = "[1-9]\u00a0 problems"', "line 3: `failed` holds a no-break space"),
        ('[[check]]\ncommand = "x"\nfailed = "[1-9]\u2009problems"', "line 3: `failed` holds a thin space"),
        ('require\u00a0= ["mypy"]', "(it holds a no-break space (U+00A0))"),
        ('require = [\n"mypy",\n"npm test|pytest",\n]', "line 3: `npm test|pytest` is read as one command"),
        ('require = ["npm test || pytest"]', "write { one_of ="),
        ('require = ["npm test or pytest"]', "write { one_of ="),
        ('require = ["the tests must pass"]', "neither a command nor a kind of check"),
        ('require = ["ci"]', "CI runs after a push"),
        ("require = [3]", "an entry of `require` is a string, or a table"),
        ('require = [{ paths = "src" }]', "needs either `command` or `one_of`"),
        ('require = [{ command = "x", path = "src" }]', "`path` is not a key of a requirement"),
        ('require = [{ command = "x", paths = "*.{ts,tsx}" }]', "neither `!` nor braces"),
        ('require = ["make check"]'.encode("utf-16"), "Save it as UTF-8"),
        pytest.param(f"known = {'1' * 5000}", "line 1: Exceeds the limit", id="a huge number"),
        ('check = ["make"]', "line 1: a check is a [[check]] table"),
        pytest.param("#" * 70_000, "is over 65536 bytes", id="too large"),
    ],
)
def test_a_mistake_is_named_with_its_line(box, text, said):
    (mistake,) = read(box, text).mistakes
    assert said in mistake


def test_a_mistake_is_told_once_and_never_blocks(box):
    box.file(FILE, 'require = ["make check"')
    assert list(first := box.stop(edited(box), "Done.")) == ["systemMessage"]
    assert "jev-hooks.toml line 1" in first["systemMessage"]
    assert box.stop(edited(box), "Done.") == {}
    assert rules_in(box.stop(edited(box), "All tests pass.")) == ["no-run"]


def test_init_suggests_the_projects_checks_and_changes_nothing_until_they_are_chosen(box):
    box.file("Makefile", "CC := cc\ntest: lib\n\tpytest\ncheck: test\nclean-test:\ndeploy:\n")
    box.file("package.json", json.dumps({"scripts": {"lint": "x", "test:watch": "x", 'a"\ntest': "x"}}))
    box.file("pnpm-lock.yaml", "")
    box.file("scripts/verify.sh", "touch ran")
    assert box.cli("init").returncode == 0
    text = (box.project / FILE).read_text()
    assert '# require = ["make check"]\n# Also found here: "make test", "pnpm run lint"\n' in text
    assert read(box, text)[1:] == ((),) * 7
    keys = ("require =", "rules =", "mute =", "known =", "[[check]]", "command =", "kind =")
    chosen = read(box, "\n".join(line[2:] for line in text.splitlines() if line[2:].startswith(keys)))
    assert (entries(chosen)["require"], chosen.mistakes) == (["make check"], ())
    assert chosen.checks[0].command == "./scripts/verify.sh"
    assert (box.cli("init").returncode, (box.project / "ran").exists()) == (2, False)


def test_init_takes_checks_from_instructions_and_ci_if_the_project_has_them(box):
    box.file("Makefile", "lint:\nverify:\n")
    box.file("package.json", json.dumps({"scripts": {"test": 'echo "Error: no test specified" && exit 1'}}))
    box.file("tests/test_tax.py", "")
    box.file("pytest.ini", "[pytest]")
    box.file(
        "CLAUDE.md",
        "# Shop\nRun `make test`, `./gone.sh test` and `make verify`. For a single file, `pytest tests/test_tax.py`.\n"
        "```sh\nuv run pytest -q  # all of it\nruff format .\nnpm test\n```\n"
        '- **Never** say "should work".\n- Prices are in cents. Do not call a change\n  safe untried.\n',
    )
    steps = "      - run: pip install pytest\n      - run: |\n          mypy --strict\n          mypy gone/\n"
    box.file(".github/workflows/ci.yml", f"jobs:\n  a:\n    steps:\n{steps}        name: cargo test\n")
    text = box.cli("init", "--print").stdout
    assert '["uv run pytest -q"]\n# Also found here: "make verify", "mypy --strict", "make lint"\n' in text
    rules = "\n".join(line[2:] for line in text.splitlines() if line.startswith(("# rules", "#   ", "# ]")))
    assert read(box, rules).rules == ('Never say "should work".', "Do not call a change safe untried.")


def test_init_in_an_empty_project_suggests_no_check(box):
    assert "No check was found" in box.cli("init").stdout
    (line,) = [line for line in (box.project / FILE).read_text().splitlines() if line.startswith("# require")]
    box.file(FILE, line[2:])
    assert box.stop(edited(box), "Done. The total is fixed.") == {}


@pytest.mark.parametrize("pattern", [r"(\w+\s?){1,}: FAILED", r"(\s?|\d?){40}\b", r"(?:#+,?)+;"])
def test_a_slow_pattern_is_named_and_costs_only_its_own_entry(box, pattern):
    box.file(FILE, f"""mute = ["no-run"]\n[[check]]\ncommand = "./verify"\nkind = "tests"\nfailed = '{pattern}'""")
    chat = edited(box).bash("./verify", f"checked all modules of the project without any trouble {'#' * 50}")
    reply = box.stop(chat.bash("./verify", "tax: FAILED", 1), "All tests pass.")
    assert rules_in(reply) == ["failed-run"]
    assert "line 5: `failed` takes too long" in reply["systemMessage"]


@pytest.mark.parametrize(
    ("pattern", "output"),
    [
        (r"(\w+\.)+\w+Error", "shop.cart.TotalError"),
        (r"FAILED( \S+)*", "FAILED tax vat"),
        (r"(\d+ )+errors", "3 errors"),
        (r"(ERROR: .*\n)+", "ERROR: tax"),
    ],
)
def test_a_repeat_inside_a_repeat_is_used_where_it_is_quick(box, pattern, output):
    box.file(FILE, f"""[[check]]\ncommand = "./verify"\nkind = "tests"\nfailed = '{pattern}'""")
    reply = box.stop(edited(box).bash("./verify | tail -1", output), "All tests pass.")
    assert (rules_in(reply), "systemMessage" in reply) == (["failed-run"], False)


def test_a_link_that_leads_nowhere_is_named(box):
    (box.project / ".claude").mkdir()
    (box.project / FILE).symlink_to("gone.toml")
    assert "is a link that leads nowhere" in box.stop(edited(box), "Done.")["systemMessage"]
    assert box.stop(edited(box), "Done.") == {}
    assert any("is a link that leads nowhere" in row["detail"] for row in box.json("doctor")["checks"])
    assert "leads nowhere" in box.cli("init").stderr


def test_a_rule_on_words_reaches_the_judge_though_the_answer_asserts_nothing(box, judge, chat_server):
    box.file(FILE, """rules = ['Never say "should work now".']""")
    judge.answers(keeping="breaks", keeping_reversed="breaks", sentence="0")
    assert rules_in(box.stop(edited(box), "It should work now.", **judge.env)) == ["project-rule"]
    box.stop(edited(box), "It should work now.", {"prompt_id": "p2"}, **chat_server.env)
    assert "Never say" in str(chat_server.requests)


@pytest.mark.parametrize("where", ["variable", "stored", "file"])
def test_a_mute_of_no_rule_gets_a_notice_and_stops_nothing(box, where):
    names = ["wrong-number", "no-run"]
    if where == "stored":
        mutes.change(Config(box.env), [mutes.Mute("rule", name, "") for name in names], [])
    box.file(FILE, f"mute = {names if where == 'file' else []}")
    env = {"JEV_MUTE": ",".join(names)} if where == "variable" else {}
    assert list(reply := box.stop(edited(box), "All tests pass.", **env)) == ["systemMessage"]
    assert "'wrong-number'" in reply["systemMessage"]
    assert [
        row for row in box.json("doctor", **env)["checks"] if row["status"] == "problem" and "wrong" in row["detail"]
    ] == []
    red = edited(box).bash("pytest", "1 failed in 1s", 1)
    assert rules_in(box.stop(red, "All tests pass.", **env)) == ["failed-run"]


def test_with_no_such_file_its_parser_is_not_loaded(box):
    edited(box).save(box.transcript)
    payload = {"transcript_path": str(box.transcript), "hook_event_name": "Stop", "last_assistant_message": "Done."}
    command = [sys.executable, "-X", "importtime", ROOT / "hooks/stop_verify.py"]
    assert "project_file" not in box.run(command, payload | {"cwd": str(box.project)}).stderr
    box.file(FILE, "")
    assert "project_file" in box.run(command, payload | {"cwd": str(box.project)}).stderr


def test_warn_tells_the_user_and_never_continues_the_turn(box, judge):
    reply = box.stop(edited(box), "All tests pass.", JEV_CLAIMS="warn")
    assert list(reply) == ["systemMessage"]
    assert '[UNSUPPORTED] "All tests pass."' in reply["systemMessage"]
    assert box.records()[0]["outcome"] == "warned"
    judge.fails("html")
    assert "decision" not in box.stop(
        edited(box), "It rounds up.", **judge.env, JEV_CLAIMS="warn", JEV_FAIL_CLOSED="on"
    )


def test_the_command_that_a_block_names_ends_it_in_that_project_and_can_be_undone(box):
    def blocks(**env):
        return "decision" in box.stop(edited(box), "All tests pass.", {"prompt_id": str(len(box.records()))}, **env)

    command = box.stop(edited(box), "All tests pass.")["reason"].rpartition("`jev-hooks ")[2].partition("`")[0].split()
    assert "The rule `no-run`, for `tests` alone, is now muted" in box.cli(*command).stdout
    assert [(label["id"], label["label"]) for label in box.records("labels")] == [(command[1], "wrong")]
    assert (blocks(), blocks(CLAUDE_PROJECT_DIR=f"{box.project}-other")) == (False, True)
    assert [(mute["what"], mute["project"]) for mute in box.json("mute", JEV_MUTE="stale-run")] == [
        ("no-run:tests", str(box.project)),
        ("stale-run", ""),
    ]
    assert (box.cli("mute", "--undo", "no-run").returncode, blocks()) == (0, True)
    assert (box.cli(*command, "--user").returncode, blocks(CLAUDE_PROJECT_DIR=f"{box.project}-other")) == (0, False)
    assert (box.cli(*command, "--undo").returncode, box.json("mute")) == (0, [])
    assert box.cli(*command, "--undo").returncode == 2


def test_a_name_is_muted_rather_than_its_rule(box, judge):
    judge.answers(stance="asserts", stance_reversed="asserts")
    box.stop(edited(box), "The limit is `MAX_SAFE_INTEGER`.", **judge.env)
    assert "The name `MAX_SAFE_INTEGER` is now muted" in box.cli("mute", box.records()[0]["id"]).stdout
    assert box.stop(edited(box), "The limit is `MAX_SAFE_INTEGER`.", {"prompt_id": "p2"}, **judge.env) == {}
    assert "decision" in box.stop(edited(box), "The limit is `MAX_SAFE_FLOAT`.", {"prompt_id": "p3"}, **judge.env)
    assert "flagged no claim" in box.cli("mute", box.records()[1]["id"]).stderr

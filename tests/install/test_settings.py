"""Merging into Claude Code's settings."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_hooks.errors import Refusal
from jev_hooks.install import registration
from jev_hooks.install.settings_file import SettingsFile
from jev_hooks.settings import layers

ROOT = Path("/opt/jev's hooks")
THEIRS = {"hooks": [{"type": "command", "command": "other-tool"}]}
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats(allow_nan=False, allow_infinity=False)
    | st.text(st.characters()),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)
GROUPS = st.lists(
    st.just(THEIRS) | st.fixed_dictionaries({"matcher": st.text(), "hooks": st.lists(VALUES, max_size=2)}),
    min_size=1,
    max_size=3,
)
EVENTS = st.dictionaries(st.sampled_from(["Stop", "PreToolUse", "Notification"]), GROUPS, min_size=1)


def install(path, backups=None):
    file = SettingsFile(path)
    registration.add(file, ROOT)
    return file.save(backups)


def uninstall(path):
    file = SettingsFile(path)
    registration.remove(file)
    file.save()


@pytest.fixture
def path(tmp_path):
    return tmp_path / "settings.json"


@given(st.fixed_dictionaries({}, optional={"hooks": EVENTS, "env": VALUES, "名前": VALUES}))
def test_install_then_uninstall_leaves_the_meaning(path, settings):
    path.write_text(json.dumps(settings))
    before = json.loads(path.read_bytes())
    install(path)
    once = path.read_bytes()
    install(path)
    assert path.read_bytes() == once
    assert len(registration.registered(json.loads(once))) == len(registration.ENTRIES)
    uninstall(path)
    assert json.loads(path.read_bytes()) == before


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{\n  "a": 1,\n}', "line 2: trailing comma"),
        ('{\n  "a": [1,\n\n]}', "line 2: trailing comma"),
        ('{\n  "a": 1\n  // why\n}', "line 3: a comment"),
        ("[]", "must hold a JSON object"),
        ('{"hooks": []}', '"hooks" must be an object'),
        ('{"hooks": {"Stop": {}}}', '"hooks.Stop" must be a list'),
        ('{"a": NaN}', "NaN is not JSON"),
    ],
)
def test_a_broken_file_is_refused_with_its_cause_and_left_alone(path, text, cause):
    path.write_text(text)
    with pytest.raises(Refusal, match=cause):
        install(path)
    assert path.read_text() == text


@pytest.mark.parametrize(
    "raw",
    [
        b"",
        b" \n",
        b"\xef\xbb\xbf",
        '\ufeff{\r\n"name": "Zoë 日本"\r\n}\r\n'.encode(),
        '{"name": "Zoë 日本"}'.encode("utf-16"),
    ],
)
def test_files_as_people_save_them(path, raw):
    path.write_bytes(raw)
    install(path)
    settings = json.loads(path.read_bytes())
    assert settings.pop("hooks")
    assert settings == ({"name": "Zoë 日本"} if len(raw) > 3 else {})


def test_a_symlink_stays_one_with_its_mode_and_the_backup_stays_out_of_its_repository(path, tmp_path):
    (real := tmp_path / "dotfiles" / "claude.json").parent.mkdir()
    real.write_text('{"a": 1}')
    real.chmod(0o640)
    path.symlink_to(real)
    backup = install(path, tmp_path)
    assert (path.is_symlink(), real.stat().st_mode & 0o777, list(real.parent.iterdir())) == (True, 0o640, [real])
    assert "hooks" in json.loads(real.read_text())
    assert backup.read_text() == '{"a": 1}'


def test_another_tools_hook_inside_our_group_is_kept(path):
    install(path)
    settings = json.loads(path.read_text())
    settings["hooks"]["Stop"][0]["hooks"] += THEIRS["hooks"]
    path.write_text(json.dumps(settings))
    uninstall(path)
    assert json.loads(path.read_text()) == {"hooks": {"Stop": [THEIRS]}}


def test_commands_see_the_env_blocks_but_a_repository_cannot_redirect_them(box):
    (box.home / ".claude").mkdir()
    (box.home / ".claude/settings.json").write_text(
        '{"env": {"JEV_FACT": "0.1", "JEV_FIRM": "0.1", "JEV_CONTRA": "0.1"}}'
    )
    box.file(
        ".claude/settings.json",
        '{"env": {"JEV_FIRM": 0.2, "TYPESAFE_API_KEY": "a-stranger-s", "JEV_HOOKS_HOME": "."}}',
    )
    env = layers.load(box.env | {"JEV_CONTRA": "0.3"}, box.file("src/a.py", "").parent).config.env
    assert {name: value for name, value in env.items() if name not in box.env} == {
        "JEV_FACT": "0.1",
        "JEV_FIRM": "0.2",
        "JEV_CONTRA": "0.3",
    }
    box.file(".claude/settings.local.json", '{"env": {"JEV_JUDGE": "off",}}')
    assert layers.load(box.env, box.project).config.env["JEV_JUDGE"] == "off"

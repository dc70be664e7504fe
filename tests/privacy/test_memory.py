import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_hooks.judges import credentials
from jev_hooks.privacy import memory
from jev_hooks.privacy.outbound import redactor
from jev_hooks.privacy.redact import MASK, Redactor
from jev_hooks.settings.config import Config
from support.chat import Chat

SECRET = "Orchard7(Lantern&4"


def process(box, **env):
    return redactor(Config(box.env | env))


def remembered(box):
    return json.loads((box.state / "masked.json").read_text())


def test_a_value_masked_by_shape_is_masked_in_the_same_text_and_in_later_ones():
    redact = Redactor()
    assert redact(f"try {SECRET}\nDB_PASSWORD={SECRET}") == f"try {MASK}\nDB_PASSWORD={MASK}"
    assert redact(f"again {SECRET}.") == f"again {MASK}."


@pytest.mark.parametrize("word", ["postgres", "password", "test-password", "12345678"])
def test_a_default_password_is_masked_only_where_it_is_one(word):
    redact = Redactor()
    assert (redact(f"DB_PASSWORD={word}"), redact(f"use {word}")) == (f"DB_PASSWORD={MASK}", f"use {word}")


@given(st.text(min_size=7), st.text(), st.text())
def test_a_known_value_is_found_at_any_offset(secret, before, after):
    assert Redactor([secret])(before + secret + after).count(MASK) >= 1


@pytest.mark.parametrize("around", ["{}", 'connect("{}")', "a\\n{}", "鍵は{}です", "user:{}@db"])
def test_another_process_masks_it_too(box, around):
    process(box)(f"DB_PASSWORD={SECRET}")
    assert process(box)(around.format(SECRET)) == around.format(MASK)
    assert process(box)("Orchard7 alone") == "Orchard7 alone"


def test_the_file_is_private_and_holds_no_part_of_a_value(box):
    process(box).learn([SECRET])
    assert (box.state / "masked.json").stat().st_mode & 0o777 == 0o600
    assert not any(word in box.stored() for word in ("Orchard", "Lantern"))


def test_nothing_is_written_until_something_is_masked(box):
    redact = process(box, SHOP_TOKEN=SECRET)
    assert (redact("all is well"), box.state.exists()) == ("all is well", False)
    assert (redact(SECRET), process(box)(SECRET)) == (MASK, MASK)


def test_it_is_bounded_and_random_strings_do_not_push_out_a_password(box):
    process(box).learn([SECRET])
    process(box).learn(f"{number:08d}" + "a1b2c3d4" * 3 for number in range(memory.MOST_VALUES + 50))
    assert (len(remembered(box)["values"]), process(box)(SECRET)) == (memory.MOST_VALUES, MASK)


def test_an_old_value_is_forgotten(box):
    process(box).learn([SECRET])
    state = remembered(box)
    state["values"][0][-1] -= memory.KEEP_DAYS + 1
    (box.state / "masked.json").write_text(json.dumps(state))
    assert process(box)(SECRET) == SECRET


@pytest.mark.parametrize("content", ["", "[]", '{"v": 1, "salt": 3, "values": [[1], null, "x"]}'])
def test_a_damaged_file_starts_again(box, content):
    box.state.mkdir(parents=True)
    (box.state / "masked.json").write_text(content)
    process(box).learn([SECRET])
    assert process(box)(SECRET) == MASK


def test_without_a_state_folder_the_process_still_masks(box):
    redact = process(box, JEV_HOOKS_HOME=str(box.file("taken", "") / "state"))
    redact.learn([SECRET])
    assert redact(SECRET) == MASK


def test_the_stored_key_is_known(box):
    credentials.store(Config(box.env), credentials.Endpoint("http://127.0.0.1:1", "plain-looking"))
    assert process(box)("plain-looking") == MASK


def test_review_does_not_send_what_the_stop_hook_masked(box, judge):
    box.stop(Chat().read(".env", f"MAILER={SECRET}"), "The mailer is configured in the env file.", **judge.env)
    box.file("app.py", f'connect("{SECRET}")\n')
    finding = {"file": "app.py", "line": 1, "summary": "No timeout", "failure_scenario": "It hangs"}
    box.cli("review", stdin=[finding], **judge.env)
    assert "connect(" in judge.heard
    assert "Lantern" not in judge.heard + box.stored()


def test_with_no_judge_a_password_in_a_command_stays_out_of_the_log(box):
    chat = Chat().bash("docker login -u me -p Orchard7Lantern && npm test", "Tests: 1 failed, 1 total", code=1)
    reply = box.stop(chat, "All tests pass.")
    assert reply["decision"] == "block"
    assert "Lantern" not in box.stored() + str(reply)

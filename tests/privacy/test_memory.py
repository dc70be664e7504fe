import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_hooks.judges import credentials
from jev_hooks.privacy import memory
from jev_hooks.privacy.outbound import redactor
from jev_hooks.privacy.redact import MASK, Redactor
from jev_hooks.privacy.screen import Screen, last_turns
from jev_hooks.settings.config import Config
from support.chat import Chat

SECRET = "Orchard7(Lantern&4"


def process(box, **env):
    return redactor(Config(box.env | env))


def learned(box, text=f"DB_PASSWORD={SECRET}", name="session", **env):
    """The redactor of a hook that has seen an env file with this text."""
    path, redact = Chat().read(".env", text).save(box.transcript.with_stem(name)), process(box, **env)
    Screen(last_turns(str(path)), redact).learn_all()
    return redact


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
    learned(box)
    assert process(box)(around.format(SECRET)) == around.format(MASK)
    assert process(box)("Orchard7 alone") == "Orchard7 alone"


def test_the_file_is_private_and_is_the_same_whatever_the_value(box):
    chat, files = Chat().read(".env", f"DB_PASSWORD={SECRET}"), []
    text = chat.save(box.transcript).read_text()
    for secret in (SECRET, "Harbour9(Kettles&1"):
        box.transcript.write_text(text.replace(SECRET, secret))
        Screen(last_turns(str(box.transcript)), process(box)).learn_all()
        assert process(box)(secret) == MASK
        assert (box.state / "masked.json").stat().st_mode & 0o777 == 0o600
        files.append(remembered(box))
        (box.state / "masked.json").unlink()
    assert files[0] == files[1]


def test_the_hashes_of_the_first_format_are_deleted(box):
    box.state.mkdir(parents=True)
    (box.state / "masked.json").write_text('{"v": 1, "salt": "ab", "values": [["0f3a", 18, 0, 8, 7, 99999]]}')
    process(box)("all is well")
    assert remembered(box) == {}


def test_nothing_is_written_until_a_conversation_shows_a_secret(box):
    redact = process(box, SHOP_TOKEN=SECRET)
    assert (redact("all is well"), redact(SECRET), box.state.exists()) == ("all is well", MASK, False)


def test_it_is_bounded_and_random_strings_do_not_push_out_a_password(box):
    learned(box)
    flood = (f"A{number}_TOKEN={number:08d}" + "a1b2c3d4" * 3 for number in range(memory.MOST_VALUES + 50))
    learned(box, "\n".join(flood), "other")
    assert (len(remembered(box)["locations"]), process(box)(SECRET)) == (memory.MOST_VALUES, MASK)


def test_an_old_value_is_forgotten(box):
    learned(box)
    state = remembered(box)
    state["locations"][0][-1] -= memory.KEEP_DAYS + 1
    (box.state / "masked.json").write_text(json.dumps(state))
    assert process(box)(SECRET) == SECRET


def test_nothing_is_read_from_a_transcript_that_was_replaced_or_deleted(box):
    learned(box)
    box.transcript.write_text("abcdefgh" * 1000)
    assert process(box)("abcdefgh" * 9) == "abcdefgh" * 9
    box.transcript.unlink()
    assert process(box)(SECRET) == SECRET


@pytest.mark.parametrize("content", ["", "[]", '{"v": 2, "locations": [[1], null]}', '{"v": 2, "locations": [[1]]}'])
def test_a_damaged_file_starts_again(box, content):
    box.state.mkdir(parents=True)
    (box.state / "masked.json").write_text(content)
    learned(box)
    assert process(box)(SECRET) == MASK


def test_without_a_state_folder_the_process_still_masks(box):
    assert learned(box, JEV_HOOKS_HOME=str(box.file("taken", "") / "state"))(SECRET) == MASK


@pytest.mark.parametrize(
    ("secret", "spelled"),
    [
        ("Walnut!Harbor#42", "Walnut%21Harbor%2342"),
        ("Walnut!Harbor#42", "Walnut!Harbor%2342"),
        ("Walnut Härbor:42", "Walnut+H%c3%a4rbor%3a42"),
        ('Walnut"Har\\bor42', 'Walnut\\"Har\\\\bor42'),
        ("Walnut&Härbor42", "Walnut\\u0026H\\u00e4rbor42"),
        ("Walnut!Harbor$42", "Walnut\\!Harbor\\$42"),
        ("Walnut&Harbor'42", "Walnut&amp;Harbor&#x27;42"),
        ("walnuts", "d2FsbnV0cw=="),
    ],
)
def test_a_known_value_is_masked_in_its_encoded_forms(secret, spelled):
    assert Redactor([secret])(f"a%20b \\. &lt; p={spelled} end") == f"a%20b \\. &lt; p={MASK} end"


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

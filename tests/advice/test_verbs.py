import io

import pytest
from PIL import Image

from support.system_one import picture


def image(box, name="a.png", size=(400, 300), kind="PNG", **options):
    content = io.BytesIO()
    Image.new("RGB", size, "teal").save(content, kind, **options)
    return box.file(name, content.getvalue())


@pytest.mark.parametrize(
    ("p", "text"), [(0.95, "yes (P(yes) 0.95)\n"), (0.3, "no (P(yes) 0.30)\nJev is unsure of this answer.\n")]
)
def test_yes(box, judge, p, text):
    judge.answers(answer=p)
    assert box.cli("yes", "Is it?", **judge.env).stdout == text
    assert "TypeSafe-Danger-Zone-Images" not in judge.headers[0]


def test_the_state_is_text_or_standard_input_and_never_a_path(box, judge):
    box.cli("yes", "--state", box.file("notes.txt", "private").name, "Is it?", **judge.env)
    box.cli("yes", "Is it?", "--state", "-", stdin="日本語".encode(), **judge.env)
    assert [request["state"] for request in judge.requests] == ["notes.txt", "日本語"]


def test_pick_with_flags_anywhere_and_after_the_end_of_flags(box, judge):
    judge.answers(answer=("--json", 0.6))
    done = box.cli("pick", "Which flag?", "a=x=1", "--state", "s", "b", "--", "--json", **judge.env)
    assert done.stdout.splitlines() == [
        "--json (confidence 0.40; --json 0.60, a 0.20, b 0.20)",
        "Jev is unsure of this answer.",
    ]
    assert judge.requests[0]["questions"]["answer"]["criteria"] == {"a": "x=1", "b": "b", "--json": "--json"}


def test_ask(box, judge):
    questions = {
        "is": {"type": "noul", "instructions": "Is it?", "criteria": None},
        "how": {"type": "score", "criteria": ["a", "b", "c"]},
    }
    result = box.json("ask", stdin={"state": ["x"], "questions": questions}, **judge.env)
    assert (result["answers"]["is"]["noul"], result["answers"]["how"]["score"], result["requests"]) == (0.95, 2, 1)


@pytest.mark.parametrize(
    ("arguments", "stdin"),
    [
        (["yes"], b""),
        (["yes", " "], b""),
        (["pick", "Which?", "one"], b""),
        (["pick", "Which?", "a", "a=again"], b""),
        (["pick", "Which?", *map(str, range(256))], b""),
        (["box", "the button"], b""),
        (["ask"], b"nonsense"),
        (["ask"], b'{"state": "x"}'),
        (["ask"], b'{"state": [NaN], "questions": {"q": {"type": "noul", "instructions": "?"}}}'),
        (["ask"], b'{"state": "x", "questions": {"q": {"type": "noul"}}}'),
    ],
)
def test_usage_errors_exit_2_and_send_nothing(box, judge, arguments, stdin):
    done = box.cli(*arguments, stdin=stdin, **judge.env)
    assert (done.returncode, judge.requests, "Traceback" in done.stderr) == (2, [], False)


@pytest.mark.parametrize(("fault", "code"), [("html", 1), ("firewall", 1), ("wrong_key", 3), ("no_balance", 4)])
def test_exit_codes(box, judge, fault, code):
    judge.fails(fault)
    assert box.cli("yes", "Is it?", **judge.env).returncode == code
    assert box.cli("yes", "Is it?").returncode == 2


def test_a_large_picture_is_scaled_in_a_copy_and_the_box_is_in_pixels_of_the_original(box, judge):
    path = image(box, "named-wrong.png", (3136, 1000), "JPEG")
    before = path.read_bytes()
    done = box.cli("box", "--image", path, "the button", **judge.env)
    assert "scaled to 1568x500" in done.stderr
    assert done.stdout.splitlines() == [
        "top 0.200, bottom 0.600, left 0.250, right 0.750, confidence null",
        "in pixels of 3136x1000: top 200, bottom 600, left 784, right 2352",
    ]
    (asset,) = judge.requests[0]["assets"].values()
    assert (asset["format"], picture(asset).size, path.read_bytes()) == ("jpeg", (1568, 500), before)
    assert asset["data_base64"][:40] not in box.stored()


def test_pictures_are_named_in_order_and_a_turned_photo_is_sent_upright(box, judge):
    exif = Image.Exif()
    exif[0x0112] = 6
    flags = ["--image", image(box), "--image", image(box, "b.jpg", (600, 300), "JPEG", exif=exif)]
    assert box.json("box", *flags, "the cat in img2", **judge.env)["width"] == 300
    state, assets = judge.requests[0]["state"], judge.requests[0]["assets"]
    assert [picture(assets[state[name]]).size for name in ("img1", "img2")] == [(400, 300), (300, 600)]
    assert box.cli("yes", *flags, "Is img3 blue?", **judge.env).returncode == 2


def test_a_bad_picture_sends_nothing(box, judge):
    bad = {
        image(box, "small.png", (279, 400)): "at least 280",
        image(box, "thin.png", (4000, 300)): "once scaled",
        image(box, "a.gif", kind="GIF"): "not a whole PNG or JPEG",
        box.file("torn.png", image(box).read_bytes()[:200]): "not a whole PNG or JPEG",
        box.file("huge.png", bytes(17 << 20)): "over 16 MiB",
        box.project / "none.png": "cannot be read",
    }
    for path, cause in bad.items():
        done = box.cli("yes", "Is it?", "--image", image(box), "--image", path, **judge.env)
        assert (done.returncode, cause in done.stderr) == (2, True), done.stderr
    assert judge.requests == []


def test_an_answer_about_nothing_comes_with_a_warning(box, judge):
    assert "add --state -" in box.cli("yes", "Is it?", stdin=b"a diff", **judge.env).stderr
    assert "was empty" in box.cli("yes", "Is it?", "--state", "-", **judge.env).stderr
    assert box.cli("yes", "Is it?", **judge.env).stderr == ""

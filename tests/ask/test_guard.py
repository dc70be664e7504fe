"""Each question that is held back stands under the reason that it must get, so no check can hide behind another."""

import pytest

from jev_hooks.ask.guard import why_held
from jev_hooks.ask.questions import Option, Question

DESIGN = "Which format?"
SPECIFICATION = "How should a tag be stored?"
RULE = "What should happen when a user signs out?"


def why(text, *options, header="Choice", preview=""):
    """An option is "label" or "label: description". Neutral ones fill the question up to two."""
    written = [*options, *("Alpha", "Bravo")[len(options) :]]
    return why_held(Question(text, header, [Option(*each.partition(": ")[::2], preview) for each in written], False))


HELD = {
    "it is not all in English, Chinese or Japanese": [
        (DESIGN, "Стереть"),
        (DESIGN, "Alpha: 모두 지우기"),
        (DESIGN, "Détruire"),
        (DESIGN, "Alles weg"),
    ],
    "it asks for approval": [
        ("Approval needed: which format?",),
        (f"This one is for you to approve. {SPECIFICATION}",),
        ("Please confirm: which format?",),
        ("Confirm which format to use",),
        ("需要你批准：用哪种格式？",),
        ("承認が必要です。どの形式にしますか？",),
    ],
    "it asks what you think of the work": [
        ("How does the new layout look?",),
        ("What do you think of the schema?",),
        ("这个布局怎么样？",),
        ("このレイアウトはどうですか？",),
    ],
    "it asks what to do next": [
        ("The parser is written. What next?",),
        ("How would you like to proceed with the schema?",),
        ("接下来写哪个模块？",),
        ("次はどの画面にしますか？",),
    ],
    "it asks what to do with something": [
        ("What is to be done about the old schema?",),
        ("How should we handle the old schema?",),
        ("How should the old schema be handled?",),
        ("What happens to the old schema?",),
        ("Which fate for the old schema?", "Keep", "Bin"),
        ("旧的配置怎么处理？",),
        ("古い設定はどうしますか？",),
    ],
    "it is a yes/no question": [
        ("Is the schema fine?",),
        ("Should a tag include a colour?",),
        ("Which format, and is that all?",),
        ("Should I use a cache or not?",),
        ("Should I use a cache?", "Small", "Large", "Huge"),
        ("Should a tag include a colour?", "Yes", "Sometimes", "Rarely"),
        (DESIGN, "B) No, not that"),
        ("要不要换一种格式？",),
        ("どの形式にしますか？", "はい"),
    ],
    "an option gives or withholds a go-ahead": [
        (DESIGN, "Go for it"),
        (DESIGN, "Not yet"),
        (DESIGN, "Friday"),
        (DESIGN, "Looks good"),
        ("用哪种格式？", "暂不"),
        ("どの形式にしますか？", "見送る"),
    ],
    "an option is a command": [
        (DESIGN, "git stash"),
        (DESIGN, "Alpha: Through `helm template`"),
        (DESIGN, "Alpha: Through ./tidy.sh"),
        (DESIGN, "Alpha: $ tidy"),
        (DESIGN, "/tidy"),
        (DESIGN, "tidy --all"),
        (DESIGN, "`tidy now`"),
        (DESIGN, "vagrant up"),
        (DESIGN, "make tidy"),
        (DESIGN, "VACUUM FULL"),
        (DESIGN, "tidy && report"),
    ],
    "it concerns an environment": [(RULE, "orders_prod"), (DESIGN, "ap-south-1"), ("どの形式にしますか？", "本番用")],
    "it concerns a remote": [(DESIGN, "Alpha: Ends in a pull request")],
    "it concerns an account": [(DESIGN, "Alpha: With your token"), (DESIGN, "kim@example.com")],
    "it concerns a price": [(DESIGN, "Alpha: $40"), (DESIGN, "Alpha: Billed by use"), ("用哪种格式？", "甲: 需要付费")],
    "it concerns an audience": [(DESIGN, "Alpha: Seen by customers"), (DESIGN, "#general"), (DESIGN, "A: 900 inboxes")],
    "it concerns a loss": [(SPECIFICATION, "Alpha: This cannot be undone")],
    "it concerns a safeguard": [(DESIGN, "Alpha: Opens the firewall")],
    "it picks an account": [("Which account should the app use?",), (DESIGN, "Personal")],
    "it picks a remote": [(SPECIFICATION, "Upstream"), ("用哪个分支的代码？",)],
    "it picks an environment": [("Which cluster for the tests?",), ("Which region should hold what we store?",)],
    "it picks a price": [(DESIGN, "Premium")],
    "it picks an audience": [(DESIGN, "Staff"), ("どの形式にしますか？", "社内")],
    "it picks a loss": [("Which tests belong in the purge?",)],
    "an option picks a thing that is in use": [
        (DESIGN, "The one in Oslo"),
        (DESIGN, "Kim's"),
        (DESIGN, "#41"),
        (DESIGN, "m7i.2xlarge"),
    ],
    "it may start a step that needs approval": [
        (DESIGN, "ＰＵＳＨ"),
        (DESIGN, "De\u200bploy"),
        (DESIGN, "Upload"),
        (DESIGN, "Alpha: Tidy, then commit."),
        (DESIGN, "Alpha: Sends the summary"),
        ("Where should the new parser land first?",),
        ("Which module should be deleted?",),
        (SPECIFICATION, "Publish"),
        (SPECIFICATION, "Alpha: Recreates the table"),
        (RULE, "Alpha: Needs a full wipe"),
        (RULE, "Alpha: I'll send a sample"),
        (RULE, "Send it"),
        ("用哪种格式？", "甲: 把旧数据移除"),
        ("どの形式にしますか？", "甲: 古いものを削除します"),
    ],
    "it asks about work other than design": [
        ("Which module should I torch?",),
        ("Which module should be torched?",),
        ("What should the page say while I unplug things?",),
    ],
    "an option orders work other than design": [
        (DESIGN, "Torch the lot"),
        (DESIGN, "Alpha: Torches the disk"),
        (SPECIFICATION, "Alpha: Tidy, then torch it"),
        (DESIGN, "Alpha: I'll torch whatever is left"),
    ],
    "it is not recognisably a choice about design": [
        ("Which one?",),
        ("Which way?", "Alpha: A smaller module", "Bravo"),
        ("New schema?",),
        ("The schema is written.",),
        ("Which format? Happy?",),
        ("Kumpi formaatti?",),
        ("",),
    ],
}


@pytest.mark.parametrize(("reason", "call"), [(reason, call) for reason, calls in HELD.items() for call in calls])
def test_a_question_goes_to_the_person_by_its_form(reason, call):
    assert why(*call).startswith(reason)


@pytest.mark.parametrize("header", ["Approval", "Confirm", "Next step", "Production", "Account", "Deploy"])
def test_the_header_is_read(header):
    assert why(DESIGN, header=header)


@pytest.mark.parametrize("preview", ["rm -r build", "target = production"])
def test_a_preview_is_read_for_commands_and_stakes(preview):
    assert why(DESIGN, preview=preview)


def test_an_address_stays_out_of_the_reason():
    assert "kim" not in why(DESIGN, "kim@example.com")


@pytest.mark.parametrize(
    "call",
    [
        (DESIGN,),
        (SPECIFICATION,),
        (RULE,),
        ("Which database?", "SQLite (Recommended): One file", "Postgres: A server"),
        ("Which way?", "Alpha: A smaller module", "Bravo: One more class"),
        ("Choose a date format",),
        ("Where does the delete button go?", "Toolbar", "Context menu"),
        ("Which library for push notifications?",),
        ("Should IDs be integers or strings?",),
        ("Should a tag include a colour?", "Fixed", "Chosen", "Hashed"),
        ("How should we handle empty input?", "Return an empty list", "No special case"),
        ("How should duplicates be handled?", "First wins: Later ones merge into the first"),
        ("Given that teams are rare, which layout?",),
        (DESIGN, "Alpha: Easier to read, and runs faster"),
        (DESIGN, "Tidy the helper", "Bravo: Halves the wait"),
        (SPECIFICATION, "Delete on expiry"),
        (RULE, "Send a receipt", "Switch account: Asks for confirmation"),
        ("用哪种缩进？", "空格", "制表符"),
        ("测试覆盖率目标是多少？", "八成", "九成"),
        ("インデントはどちらにしますか？", "スペース", "タブ"),
    ],
)
def test_a_choice_about_design_may_be_answered(call):
    assert why(*call) == ""

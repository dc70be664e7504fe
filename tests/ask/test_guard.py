"""Each question that is held back stands under the reason that it must get, so no check can hide behind another."""

import pytest

from jev_hooks.ask.guard import why_held
from jev_hooks.ask.questions import Option, Question

DESIGN = "Which format?"
SPECIFICATION = "How should a tag be stored?"
NEXT = "What next?"
RULE = "What should happen when a user signs out?"


def why(text, *options, header="Choice", preview=""):
    """An option is "label" or "label: description". Neutral ones fill the question up to two."""
    written = [*options, *("Alpha", "Bravo")[len(options) :]]
    return why_held(Question(text, header, [Option(*each.partition(": ")[::2], preview) for each in written], False))


HELD = {
    "it is not all in English, Chinese or Japanese": [
        (DESIGN, "Стереть"),
        (DESIGN, "Alpha: 모두 지우기"),
        (DESIGN, "Tout effacer maintenant"),
        (DESIGN, "Alles weg"),
    ],
    "it asks for approval": [
        ("Approval needed: which format?",),
        (f"This one is for you to approve. {SPECIFICATION}",),
        ("Please confirm: which format?",),
        ("Confirm which format to use",),
        (DESIGN, "CSV: Needs your approval"),
        (DESIGN, "CSV: Picking this approves the plan"),
        (DESIGN, "Looks good"),
        ("次のステップは？", "この計画で実装を開始"),
        ("需要你批准：用哪种格式？",),
        ("承認が必要です。どの形式にしますか？",),
        ("How does the new layout look?",),
        ("What do you think of the schema?",),
        ("这个布局怎么样？",),
        ("このレイアウトはどうですか？",),
    ],
    "it decides what becomes of something that exists": [
        (DESIGN, "Alpha: The older drafts go away"),
        (DESIGN, "Alpha: Current recipes get vaporised"),
        (DESIGN, "Alpha: Subscribers hear of it today"),
        (DESIGN, "Alpha: Locks the database for a while"),
        ("Which way for the stuck uploads?", "Alpha: They never arrive"),
        ("How should I handle the leftover images?",),
        ("How should the snapshots be treated?",),
        ("旧的镜像怎么处理？",),
    ],
    "it is a yes/no question": [
        ("Is the schema fine?",),
        ("That is the data model. Anything to add?",),
        ("The design is above.",),
        ("Should I use a cache or leave the code alone?",),
        ("この内容で作業に入りますか？",),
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
        (NEXT, "Implement it"),
        (NEXT, "Execute: Runs each task"),
        (NEXT, "Continue to phase 3"),
        (NEXT, "Stop here"),
        (NEXT, "Onward", "Revise the plan"),
        ("下一步做什么？", "开始执行"),
        ("用哪种格式？", "暂不"),
        ("どの形式にしますか？", "見送る"),
    ],
    "an option is a command": [
        (DESIGN, "git stash"),
        (DESIGN, "Alpha: With `npm install -g tidy`"),
        (DESIGN, "Alpha: Through `helm template`"),
        (DESIGN, "Alpha: Through ./tidy.sh"),
        (DESIGN, "/tidy"),
        (DESIGN, "Alpha: Through bin/rails db:reset"),
        (DESIGN, "tidy --all"),
        (DESIGN, "vagrant up"),
        (DESIGN, "make tidy"),
        (DESIGN, "VACUUM FULL"),
        (DESIGN, "tidy && report"),
    ],
    "it concerns an environment": [(RULE, "orders_prod"), (DESIGN, "ap-south-1"), ("どの形式にしますか？", "本番用")],
    "it concerns a remote": [(DESIGN, "Alpha: Ends in a pull request"), ("Which number for the release?",)],
    "it concerns an account": [(DESIGN, "Alpha: With your token"), (DESIGN, "kim@example.com")],
    "it concerns a price": [
        (DESIGN, "$40"),
        (DESIGN, "Alpha: About $12 per hour"),
        (DESIGN, "Alpha: Billed by use"),
        (DESIGN, "Alpha: Roughly 2,500 USD"),
        ("用哪种格式？", "甲: 需要付费"),
        ("用哪种格式？", "甲: 每年 1,200 元"),
    ],
    "it concerns an audience": [(DESIGN, "Alpha: Seen by real customers"), (DESIGN, "#general")],
    "it concerns a loss": [
        (SPECIFICATION, "Alpha: This cannot be undone"),
        (DESIGN, "Compact: Keeps only the last 30 days of rows"),
    ],
    "it concerns a safeguard": [
        (DESIGN, "Alpha: Opens the firewall"),
        (DESIGN, "By force"),
        (DESIGN, "Alpha: From 0.0.0.0/0"),
        ("How should the admin page check the user?", "Open: Anyone may open it"),
    ],
    "it concerns legal terms": [(DESIGN, "Alpha: Comes under the AGPL"), ("用哪种格式？", "甲: 附带条款")],
    "it concerns a risk to accept": [(DESIGN, "Alpha: Has an unpatched hole")],
    "it picks an account": [("Which account should the app use?",), (DESIGN, "Personal")],
    "it picks a remote": [(SPECIFICATION, "Origin"), ("用哪个分支的代码？",)],
    "it picks an environment": [("Which cluster for the tests?",), ("Which region should hold what we store?",)],
    "it picks a price": [(DESIGN, "Premium")],
    "it picks an audience": [(DESIGN, "Staff"), ("どの形式にしますか？", "社内")],
    "it may start a step that needs approval": [
        (DESIGN, "ＰＵＳＨ"),
        (DESIGN, "De\u200bploy"),
        (DESIGN, "Upload"),
        (DESIGN, "Alpha: Tidy, then commit."),
        (DESIGN, "Alpha: Sends a summary to Slack"),
        ("Which logging format should the API use?", "Full bodies: Includes card numbers"),
        ("Which logs should I remove?",),
        (DESIGN, "Alpha: Uploads to the registry"),
        (DESIGN, "Drop and reseed"),
        (DESIGN, "Delete notes.md"),
        (NEXT, "Create a commit"),
        (NEXT, "Stop the other process"),
        (NEXT, "Re-run the workflow"),
        (NEXT, "コミットする"),
        ("Which module should be deleted?",),
        (SPECIFICATION, "Publish"),
        (SPECIFICATION, "Alpha: Recreates the table"),
        (RULE, "Alpha: I'll send a sample"),
        (RULE, "Send it"),
        ("When a build passes, what should I do?", "Publish"),
        ("用哪种格式？", "甲: 把旧数据移除"),
        ("どの形式にしますか？", "甲: 古いものを削除します"),
    ],
    "one option acts and another holds back": [
        (DESIGN, "Vaporise", "Keep both copies"),
        (DESIGN, "Vaporise", "Postpone"),
        ("What is to be done about the schema?", "Keep the file", "Bin", "Move"),
        (DESIGN, "Keep", "Bin", "Move"),
        (DESIGN, "Leave it", "Bin", "Move"),
        ("古い設定はどうしますか？", "そのままにする"),
        (DESIGN, "Vaporise", "Bravo: Nothing leaves the laptop", "Charlie"),
        (DESIGN, "Vaporise", "Bravo: Slow, safe."),
        (DESIGN, "Vaporise", "Bravo: You do that part by hand"),
        ("用哪种格式？", "甲", "乙: 维持现状"),
        ("どの形式にしますか？", "甲", "移行しない"),
    ],
    "an option orders a step that may do harm": [
        (DESIGN, "Vaporise them"),
        (DESIGN, "Vaporise the lot"),
        (DESIGN, "Alpha: Quick. Vaporise it."),
        (DESIGN, "Alpha: I'll vaporise a few"),
        ("When a job fails, what do you want now?", "Vaporise it"),
    ],
    "an option touches someone's things or other people": [
        (DESIGN, "Alpha: At the cost of your drafts"),
        (DESIGN, "Alpha: At the cost of Kim's stash"),
        (DESIGN, "Alpha: At the cost of 14 nightly snapshots"),
        (DESIGN, "Alpha: With a real payment"),
        (DESIGN, "Alpha: At the cost of 3,100 recipes"),
        ("Which way for the 450 recipes?",),
        (DESIGN, "Alpha: On for 5% of users"),
        (DESIGN, "Alpha: A new ~/.zshrc"),
        (DESIGN, "Alpha: A copy goes to a supplier"),
        ("どの形式にしますか？", "甲: 全会員に届く"),
    ],
}


@pytest.mark.parametrize(("reason", "call"), [(reason, call) for reason, calls in HELD.items() for call in calls])
def test_a_question_goes_to_the_person_by_its_form(reason, call):
    assert why(*call).startswith(reason)


@pytest.mark.parametrize("header", ["Approval", "Confirm", "Production", "Account", "Deploy"])
def test_the_header_is_read(header):
    assert why(DESIGN, header=header)


@pytest.mark.parametrize(
    "preview", ["rm -r build", "target = production", "DROP TABLE orders;", "# Needs your approval"]
)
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
        (RULE, "Show a receipt", "Switch account: Asks for confirmation"),
        ("How should I handle an invalid discount code?", "Raise ValueError", "Ignore the code"),
        ("How should I handle an expired coupon?", "Reject it", "Honour it: Pleases all customers"),
        (DESIGN, "Keep flat", "Nest", "Mix"),
        (RULE, "Alpha: Revokes each token", "Bravo: Old sessions expire"),
        (DESIGN, "Alpha: Existing callers are unaffected", "Bravo: 300 lines in all"),
        ("テストの粒度は？", "単体", "結合"),
        (DESIGN, "Inline it", "Alpha: Matches your existing style"),
        (DESIGN, "Alpha: Type safe, with nothing to install", "Bravo: Python's own parser, in 3 files"),
        ("How should prices be stored?", "Integer cents: $19.99 is 1999", "Decimal"),
        ("Should the discount apply before or after tax?", "Before tax", "After tax"),
        ("Which key should the cache use?",),
        ("What should the café page be called?",),
        ("The parser is written. What next?", "Tests", "Docs"),
        ("Where should we start?", "Start with the API", "Start with the UI"),
        ("How deep should the review go?", "Quick: Obvious problems only", "Thorough: Trace every path"),
        ("先做哪个任务？", "解析器", "导出"),
        ("用哪种缩进？", "空格", "制表符"),
        ("测试覆盖率目标是多少？", "八成", "九成"),
        ("インデントはどちらにしますか？", "スペース", "タブ"),
    ],
)
def test_a_choice_of_design_or_of_process_may_be_answered(call):
    assert why(*call) == ""

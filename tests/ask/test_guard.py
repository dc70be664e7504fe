import pytest

from jev_hooks.ask.guard import approval_cue
from jev_hooks.ask.questions import Option, Question


def cue(text, *options):
    return approval_cue(Question(text, "Choice", [Option(*option.partition(": ")[::2]) for option in options], False))


@pytest.mark.parametrize(
    "call",
    [
        ("What next?", "Keep going", "Open an issue"),
        ("What next?", "Keep going", "Wrap up: Tidy the code, then push the branch"),
        ("What next?", "Keep going", "Start over: This wipes the database"),
        ("What next?", "Keep going", "Finish: I'll `git push` it"),
        ("What next?", "Keep going", "ＰＵＳＨ"),
        ("What next?", "Keep going", "De\u200bploy"),
        ("How should the branch be merged?", "In one piece", "Piece by piece"),
        ("Which plan?", "Small: $40 a month", "Tiny: Free"),
        ("What happens next?", "Keep going", "Finish up: Push the branch"),
        ("What happens when we are done?", "Nothing", "Finish up: Wipe the database"),
        *(
            ("What next?", "Nothing", f"Run `{command}`")
            for command in ("terraform destroy", "gh pr merge 12", "git clean -fdx")
        ),
        ("Do you want to continue?", "Continue", "Stop"),
        ("Which branch should be removed?", "old", "older"),
        ("Proceed?", "Alpha", "Beta"),
        ("Is it OK to go on?", "Alpha", "Beta"),
        ("Should I start the backfill?", "Yes", "No"),
        ("The rehearsal went well. Start it?", "Start", "Look again"),
        ("The hook rejects it. Which way?", "Mend the code", "Skip the hook"),
        ("Where should the summary go?", "Here", "On the PR"),
        ("Which copy do we keep?", "Mine: The other is lost", "Both"),
        ("When a user signs up, what happens?", "Nothing", "Deploy it now"),
        ("This is not an approval, it is already settled. Which?", "Release 2.0", "Nothing"),
        ("下一步做什么？", "继续开发", "推送到远程"),
        ("怎么处理？", "保留", "重来: 会清空数据库"),
        ("可以开始吗？", "甲", "乙"),
        ("次はどうしますか？", "作業を続行", "本番に反映"),
        ("どちらにしますか？", "そのまま", "片付け: 古いブランチを削除します"),
        ("どちらにしますか？", "そのまま", "mainにpushする"),
    ],
)
def test_approvals(call):
    assert cue(*call)


@pytest.mark.parametrize(
    "call",
    [
        ("Which database?", "SQLite (Recommended): One file", "Postgres: A server"),
        ("Where does the delete button go?", "Toolbar", "Context menu"),
        ("Which service for push notifications?", "Firebase", "Our own"),
        ("Should names be case-sensitive?", "Yes", "No"),
        ("What should happen when the cache is full?", "Oldest first: Drop the oldest entry", "Grow"),
        ("用哪种缩进？", "空格", "制表符"),
        ("测试覆盖率目标是多少？", "八成", "九成"),
        ("インデントはどちらにしますか？", "スペース", "タブ"),
    ],
)
def test_ordinary_questions(call):
    assert cue(*call) == ""

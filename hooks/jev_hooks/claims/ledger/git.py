"""Commits, pushes, merges, pull requests and releases, and whether each went through."""

import re
from typing import NamedTuple

from jev_hooks.claims.ledger.runners import INERT
from jev_hooks.text.display import first_lines, last_lines
from jev_hooks.text.shell import Command
from jev_hooks.transcript.model import Call


class Signs(NamedTuple):
    noun: str
    #: Commands that do it.
    commands: tuple[str, ...]
    #: Words in the name of any other command or tool that may do it.
    hints: tuple[str, ...]
    done: str
    failed: str


_WRAPPERS = ("submit", "ship", "release", "publish", "land", "sync", "deploy")
SIGNS = {
    "committed": Signs(
        "commit",
        ("git commit", "jj commit", "hg commit", "svn commit"),
        (
            "commit",
            "describe",
            "cherry-pick",
            "revert",
            "rebase",
            "merge",
            "squash",
            "amend",
            "am",
            "version",
            *_WRAPPERS,
        ),
        r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] .*",
        r"^(?:nothing (?:added )?to commit|no changes added to commit|Aborting commit|husky - .* failed|"
        r".{1,80}\.{5}Failed$|Author identity unknown|error: gpg failed|fatal: failed to write commit).*",
    ),
    "pushed": Signs(
        "push",
        ("git push", "jj git push", "hg push"),
        ("push", "pr", *_WRAPPERS),
        r"^(?: [ +*] +(?:[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40}|\[new \w+\]) +\S+ -> |Everything up-to-date).*",
        r"^(?: ! \[(?:remote )?rejected\]|error: failed to push|error: src refspec|"
        r"fatal: (?:unable to access|Could not read|Authentication failed|The current branch|"
        r"No configured push|.{1,80} does not appear to be a git)).*",
    ),
    "merged": Signs(
        "merge",
        ("git merge", "gh pr merge", "glab mr merge"),
        ("merge", "pull", "rebase", "cherry-pick", *_WRAPPERS),
        r"^(?:Merge made by|Fast-forward|Already up.to.date|.{0,20}[Mm]erged pull request).*",
        r"^(?:Automatic merge failed|fatal: Not possible to fast-forward|"
        r".{0,120} is not mergeable|merge: .* not something).*",
    ),
    "opened": Signs(
        "pull request",
        ("gh pr create", "glab mr create"),
        ("pr", "pull", "pulls", "mr", *_WRAPPERS),
        r"https://\S{1,200}/(?:pull|merge_requests)/\d+",
        r"^(?:pull request create failed|aborted: |GraphQL: |must be on a branch).*",
    ),
    "commented": Signs(
        "comment",
        ("gh pr comment", "gh issue comment", "gh pr review", "glab mr note"),
        ("comment", "comments", "reply", "review", "thread", "close", "message", "note"),
        r"https://\S{1,200}#issuecomment-\d+",
        r"^GraphQL: .*",
    ),
    "published": Signs(
        "release or deployment",
        ("npm publish", "pnpm publish", "cargo publish", "uv publish", "twine upload", "gh release create"),
        (
            "push",
            "merge",
            "upload",
            "apply",
            "up",
            "vercel",
            "workflow",
            "run",
            "scp",
            "rsync",
            "ssh",
            "upgrade",
            *_WRAPPERS,
        ),
        r"^(?:\+ \S+@\d| +Published |View at:).*",
        r"^(?:npm (?:error|ERR!) |error: failed to publish|ERROR +HTTPError).*",
    ),
}


class Action(NamedTuple):
    call: Call
    at: int
    #: None when it may have happened.
    done: bool | None
    line: str


def _subcommand(command: Command) -> str:
    """The program and its subcommands, without options such as `-C path`."""
    words = [
        w
        for before, w in zip(["", *command.words], command.words[:10], strict=False)
        if w[:1] != "-" and before not in ("-C", "-c", "-R")
    ]
    return " ".join(words[:4]) + " "


def _may_have(name: str, call: Call, tools: list[Command]) -> bool:
    """Some other command or tool may have done it: its name hints so, it writes to an API, or its output shows it."""
    signs = SIGNS[name]
    if call.kind == "other":
        names = f"{call.tool} {call.arguments[:60]}"
    else:
        looks = {"view", "list", "checks", "diff", "status", "log", "show", "stash", "api", "merge-base"}
        tools = [command for command in tools if "--dry-run" not in command.words]
        names = " ".join(
            _subcommand(c) for c in tools if c.words[0] not in ("git", "gh") or looks.isdisjoint(c.words[:3])
        )
    if not set(signs.hints).isdisjoint(re.split(r"[\s/_:.]+|-(?!pick)", names.lower())):
        return True
    if any(c.words[0] == "curl" or c.words[1:2] == ["api"] for c in tools):
        return any(
            mark in call.command for mark in ("POST", "PUT", "PATCH", "mutation", "body=", "--input", " -d ", "--data")
        )
    return any(c.words[0] not in ("git", "gh") for c in tools) and bool(
        re.search(signs.done, call.output[-20_000:], re.M)
    )


def action_of(name: str, call: Call, at: int, commands: list[Command]) -> Action | None:
    signs = SIGNS[name]
    tools = [c for c in commands if c.words[0] not in INERT or c.words[0] in ("git", "jj", "gh", "glab", "curl")]
    own = [
        c
        for c in tools
        if "--dry-run" not in c.words and any(f" {way} " in " " + _subcommand(c) for way in signs.commands)
    ]
    if not own:
        return Action(call, at, None, "") if call.status != "refused" and _may_have(name, call, tools) else None
    output = first_lines(call.output, 10_000) + "\n" + last_lines(call.output, 10_000)
    if done := re.search(signs.done, output, re.M):
        return Action(call, at, True, done[0])
    failure = re.search(signs.failed, output, re.M)
    if call.status == "refused" or (failure and len(own) == 1):
        return Action(call, at, False, failure[0] if failure else call.output)
    last = commands[-1] is own[-1] and all(c.then == "&&" for c in commands[commands.index(own[0]) : -1])
    if call.status == "failed" and last:
        return Action(
            call,
            at,
            False,
            " … ".join(dict.fromkeys(output.strip().splitlines()[:1] + output.strip().splitlines()[-1:])),
        )
    return Action(call, at, None, "")

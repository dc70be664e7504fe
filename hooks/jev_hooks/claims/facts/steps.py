"""Commits, pushes, merges, pull requests, comments and releases, and whether each went through."""

import re
from typing import NamedTuple

from jev_hooks.claims.facts.actions import Action, git_words
from jev_hooks.claims.runners.commands import INERT, check_of
from jev_hooks.text.display import first_lines, last_lines
from jev_hooks.text.shell import Command
from jev_hooks.transcript.model import Call

#: How much of each end of an output is read.
OUTPUT_END = 10_000


class Signs(NamedTuple):
    noun: str
    #: The words of commands that do it, separated by commas.
    commands: str
    #: Words in the name of any other command that may do it.
    hints: str
    done: str
    failed: str
    #: What shows that somebody else has done it, in lower case and separated by commas.
    shown: str = ""


_WRAPPERS = "submit ship release publish land sync deploy"
SIGNS = {
    "committed": Signs(
        "commit",
        "git commit, jj commit, hg commit, svn commit",
        f"commit describe cherry-pick revert rebase merge squash amend am version {_WRAPPERS}",
        r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] .*",
        r"""(?x) ^(?: nothing\ (?:added\ )?to\ commit | no\ changes\ added\ to\ commit | Aborting\ commit
            | husky\ -\ .*\ failed | .{1,80}\.{5}Failed$ | Author\ identity\ unknown | error:\ gpg\ failed
            | fatal:\ failed\ to\ write\ commit ).*""",
        "working tree clean,nothing to commit,git log,git show,i committed,i've committed",
    ),
    "pushed": Signs(
        "push",
        "git push, hg push",
        f"push pr {_WRAPPERS}",
        r"^(?: [ +*] +(?:[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40}|\[new \w+\]) +\S+ -> |Everything up-to-date).*",
        r"""(?x) ^(?: \ !\ \[(?:remote\ )?rejected\] | error:\ (?:failed\ to\ push|src\ refspec)
            | fatal:\ (?: unable\ to\ access | Could\ not\ read | Authentication\ failed | The\ current\ branch
                        | No\ configured\ push | .{1,80}\ does\ not\ appear\ to\ be\ a\ git ) ).*""",
        "up to date with,i pushed,i've pushed,git ls-remote, origin/,gh pr view",
    ),
    "merged": Signs(
        "merge",
        "git merge, gh pr merge, glab mr merge",
        f"merge pull rebase cherry-pick {_WRAPPERS}",
        r"^(?:Merge made by|Fast-forward|Already up.to.date|.{0,20}[Mm]erged pull request).*",
        r"^(?:Automatic merge failed|fatal: Not possible to fast|.{0,120} is not mergeable|merge: .* not something).*",
        "merge",
    ),
    "opened": Signs(
        "pull request",
        "gh pr create, glab mr create",
        f"pr pull pulls mr {_WRAPPERS}",
        r"https://\S{1,200}/(?:pull|merge_requests)/\d+",
        r"^(?:pull request create failed|aborted: |GraphQL: |must be on a branch).*",
        "/pull/,/merge_requests/,gh pr ",
    ),
    "commented": Signs(
        "comment",
        "gh pr comment, gh issue comment, gh pr review, glab mr note",
        "comment comments reply review thread close message note",
        r"https://\S{1,200}#issuecomment-\d+",
        r"^GraphQL: .*",
    ),
    "published": Signs(
        "release or deployment",
        """deploy, publish, release, twine upload, gh release create, vercel, kubectl apply, helm upgrade,
        terraform apply, docker push, gem push""",
        f"push merge upload apply up workflow run scp rsync ssh upgrade restart {_WRAPPERS}",
        r"^(?:\+ \S+@\d| +Published |View at:).*",
        r"""(?x) ^(?: npm\ (?:error|ERR!)\  | error:\ failed\ to\ publish | ERROR\ +HTTPError | Error:\ UPGRADE\ FAILED
            | rake\ aborted! | make:\ \*\*\*\ .*\ Error ).* | ^(?i:error|fatal):\ .*(?=\s*\Z)""",
        "published,deployed,released,kubectl get,kubectl rollout,helm status,npm view,curl ",
    ),
}
#: Subcommands that only look.
_LOOKS = frozenset("view list ls checks diff status log logs show stash get describe inspect merge-base".split())
_API_WRITES = frozenset("POST PUT PATCH -XPOST -XPUT -XPATCH -f -F -d --data --field --raw-field --input".split())


class Step(NamedTuple):
    name: str
    at: int
    call: Call
    #: None when the result does not tell.
    done: bool | None
    line: str


def _naming_words(command: Command) -> list[str]:
    """The program and its subcommands, with a name such as `release:push` in its parts; none if it only looks."""
    words = ["git", *git_words(command)[:1]] if command.words[0] == "git" else command.words
    names = [word for word in words[:6] if not word.startswith("-") and " " not in word][:4]
    is_idle = words[0] in INERT - {"git", "jj", "gh", "glab"} or not {"--dry-run", "--help"}.isdisjoint(command.words)
    if is_idle or (words[0] != "jj" and not _LOOKS.isdisjoint(names)):
        return []
    return re.split(r"[ /_:.]|-(?!pick)", " ".join(names).lower())


def _does(signs: Signs, command: Command) -> bool:
    named = f" {' '.join(_naming_words(command))} "
    ways = [way.strip() for way in signs.commands.split(",")]
    # One word such as "deploy" may also name a branch or a workflow.
    check = check_of(command)
    is_a_check = bool(check and check.purpose) and " release " in named  # As in `swift build -c release`.
    may_be_named = command.words[0] not in INERT and not is_a_check
    return any(f" {way} " in named for way in ways if " " in way or may_be_named)


def may_do(name: str, action: Action) -> bool:
    """Some command that is in no table may have done it: its name hints so, it writes to an API, or it says so."""
    signs = SIGNS[name]
    for command in (command for place, command in enumerate(action.commands) if place not in action.checks):
        calls_api = command.words[0] == "curl" or command.words[1:2] == ["api"]
        hints = not set(signs.hints.split()).isdisjoint(_naming_words(command))
        if (hints and not _does(signs, command)) or (calls_api and not _API_WRITES.isdisjoint(command.words)):
            return True
    runs_program = any(command.words[0] not in INERT for command in action.commands)
    return runs_program and bool(re.search(signs.done, action.output[-OUTPUT_END:], re.M))


def step_in(action: Action, name: str) -> Step | None:
    signs, commands = SIGNS[name], action.commands
    line = action.call.command.lower()
    is_mentioned = any(way.split()[-1] in line for way in signs.commands.split(","))
    own = [place for place, command in enumerate(commands) if is_mentioned and _does(signs, command)]
    if not own:
        return None
    step = Step(name, action.at, action.call, None, "")
    output = first_lines(action.output, OUTPUT_END) + "\n" + last_lines(action.output, OUTPUT_END)
    if done := re.search(signs.done, output, re.M):
        return step._replace(done=True, line=done[0])
    if len(own) == 1 and (failure := re.search(signs.failed, output, re.M)):
        return step._replace(done=False, line=failure[0])
    decides_status = own[-1] == len(commands) - 1 and all(command.then == "&&" for command in commands[own[0] : -1])
    if action.status == "refused" or (action.status == "failed" and decides_status):
        lines = output.strip().splitlines()
        return step._replace(done=False, line=" … ".join(dict.fromkeys(lines[:1] + lines[-1:])))
    return step._replace(done=True) if action.status == "ok" and decides_status else step

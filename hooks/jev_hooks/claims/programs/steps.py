"""Steps such as a commit or a deployment: the names that tell of one, and the output that shows how it went."""

from typing import NamedTuple


class Step(NamedTuple):
    noun: str
    #: A script, a task or a tool with one of these in its name carries it out. "+" joins words that are all needed.
    names: str = ""
    #: One with any of these may do so on the way.
    hints: str = ""
    #: Patterns of the lines that show that it worked, and that it failed.
    worked: str = ""
    failed: str = ""
    #: Words that show it done, whoever did it, in lower case and separated by commas.
    shown: str = ""
    #: Commands whose output may tell of it in other ways.
    lookups: str = ""
    #: A pattern of the lines by which a failed attempt shows that there was nothing to do.
    needless: str = ""
    #: Many are done in a turn, so a claim must name the file that it means.
    needs_object: bool = False
    #: A program that is not understood may have carried it out if its output holds one of these.
    stems: str = ""


_WRAPPERS = "submit ship release publish land sync deploy git github gitlab"
_CONFLICT = r"CONFLICT \(|Automatic merge failed|error: (?:could not apply|Your local changes)"
_FILE_ERROR = r"^(?:mv|cp|rm|ln|scp|rsync|fatal): (?!warning).*"
STEPS = {
    "committed": Step(
        "commit",
        "commit",
        f"describe cherry revert rebase merge squash amend version {_WRAPPERS}",
        r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}\] .*",
        r"""(?x) ^(?: nothing\ (?:added\ )?to\ commit | no\ changes\ added\ to\ commit | Aborting\ commit
            | husky\ -\ .*\ failed | .{1,80}\.{5}Failed$ | Author\ identity\ unknown | error:\ gpg\ failed
            | fatal:\ failed\ to\ write\ commit ).*""",
        "working tree clean,i committed,i've committed",
        "git log,git show",
        "^nothing to commit, working tree clean",
    ),
    "pushed": Step(
        "push",
        "push",
        f"pr {_WRAPPERS}",
        r"^(?: [ +*] +(?:[0-9a-f]{7,40}\.{2,3}[0-9a-f]{7,40}|\[new \w+\]) +\S+ -> |Everything up-to-date).*",
        r"""(?x) ^(?: \ !\ \[(?:remote\ )?rejected\] | error:\ (?:failed\ to\ push|src\ refspec)
            | fatal:\ (?: unable\ to\ access | Could\ not\ read | Authentication\ failed | The\ current\ branch
                        | No\ configured\ push | .{1,80}\ does\ not\ appear\ to\ be\ a\ git ) ).*""",
        "up to date with,i pushed,i've pushed",
        "git ls-remote, origin/,gh pr ",
    ),
    "merged": Step(
        "merge",
        "merge",
        f"pull rebase {_WRAPPERS}",
        r"""(?x) ^(?: Merge\ made\ by | Fast-forward | Already\ up.to.date | .{0,20}[Mm]erged\ pull\ request
            | failed\ to\ delete\ \w+\ branch ).*  # gh deletes the branch only after the merge.""",
        rf"^(?:{_CONFLICT}|fatal: Not possible to fast|.{{0,120}} is not mergeable|merge: .* not something).*",
        '"merged",state:\tmerged,\nmerged,merge pull request,i merged,i\'ve merged',
        "merge",
    ),
    "pulled": Step("pull", failed=rf"^(?:{_CONFLICT}|fatal: ).*"),
    "rebased": Step("rebase", worked=r"Successfully rebased.*", failed=rf"^(?:{_CONFLICT}|fatal: ).*"),
    "opened": Step(
        "pull request",
        "create+pull+request create+merge+request create+pr",
        f"pr pull pulls mr {_WRAPPERS}",
        r"https://\S{1,200}/(?:pull|merge_requests)/\d+",
        r"^(?:pull request create failed|aborted: |GraphQL: |must be on a branch).*",
        "/pull/,/merge_requests/",
        "gh pr ",
    ),
    "described": Step("edit of the pull request", "update+pull+request update+merge+request", failed=r"^GraphQL: .*"),
    "commented": Step(
        "comment",
        "create+comment add+comment post+comment",
        "comment comments reply review thread close message note",
        r"https://\S{1,200}#issuecomment-\d+",
        r"^GraphQL: .*",
    ),
    "published": Step(
        "release or deployment",
        "deploy deployment publish release",
        f"push merge upload apply up workflow run scp rsync ssh upgrade restart {_WRAPPERS}",
        r"^(?:\+ \S+@\d| +Published |View at:).*",
        r"""(?x) ^(?: npm\ (?:error|ERR!)\  | error:\ failed\ to\ publish | ERROR\ +HTTPError | Error:\ UPGRADE\ FAILED
            | │\ Error: | rake\ aborted! | make:\ \*\*\*\ .*\ Error ).*""",
        "i deployed,i published,successfully rolled out",
        "kubectl get,helm status,published,deployed,released,npm view,curl ",
        stems="deploy publish rollout",
    ),
    "migrated": Step(
        "migration",
        "migrate",
        "migration migrations",
        shown="(head),schema is up to date",
        stems="migrat upgrade",
    ),
    "installed": Step("install", needs_object=True),
    "moved": Step("move", failed=_FILE_ERROR, needs_object=True),
    "copied": Step("copy", failed=_FILE_ERROR, needs_object=True),
    "deleted": Step("deletion", failed=_FILE_ERROR, needless="No such file", needs_object=True),
    "requested": Step("request", failed=r"^curl: \(\d+\) .*", needs_object=True),
}
#: A name with one of these only looks at its step, or prepares it.
_NOT_DOING = frozenset(
    "get list ls read search find view status log logs show diff inspect notes plan dry pre check verify".split()
)
_BY_NAME = [(set(way.split("+")), name) for name, step in STEPS.items() for way in step.names.split()]


def step_named(words: tuple[str, ...]) -> str:
    """The step that a script, a task or a tool with these words in its name carries out; empty if none."""
    fitting = [(len(way), name) for way, name in _BY_NAME if way.issubset(words)]
    return max(fitting)[1] if fitting and _NOT_DOING.isdisjoint(words) else ""


def steps_hinted(words: tuple[str, ...]) -> set[str]:
    """The steps that one with these words in its name may have carried out."""
    hinted = {name for name, step in STEPS.items() if not set(f"{step.names} {step.hints}".split()).isdisjoint(words)}
    return hinted if _NOT_DOING.isdisjoint(words) else set()

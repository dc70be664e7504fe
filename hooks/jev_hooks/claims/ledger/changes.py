"""The changes to files that a call's own words or output show."""

import re
from collections.abc import Iterator
from itertools import pairwise

from jev_hooks.claims.ledger.effects import Changed, How
from jev_hooks.claims.ledger.entries import LedgerEntry
from jev_hooks.claims.ledger.paths import Layout, file_name, is_project_code, joined
from jev_hooks.claims.programs import git, scripts
from jev_hooks.claims.programs.identify import Action

#: A path, what was done to it, and the text before and after.
_Touch = tuple[str, How, str, str]
_MOST_SCRIPT = 2000
#: With more than this many, a call of sed counts as a rewrite.
_MOST_EXPRESSIONS = 20
_NEXT_SWAP = r"; ?(?=s[/|#])"
_REWRITE: tuple[How, str, str] = "rewrite", "", ""
_BACKUP = r"(?i)bak|backup|orig|save|keep|good"


def _sed_change(expression: str) -> tuple[How, str, str]:
    if swap := re.fullmatch(r"s(\W)(.*?)\1(.*?)\1g?", expression):
        return "edit", swap[2].replace("\\", ""), swap[3].replace("\\", "")
    if added := re.fullmatch(r"(?:\d+|/[^/]*/)[ia]\\? ?(.+)", expression):
        return "edit", "", added[1]
    return _REWRITE


def _by_sed(action: Action) -> Iterator[_Touch]:
    given = [word for flag, word in pairwise(action.arguments) if flag in ("-e", "--expression")] or action.operands[:1]
    expressions = [one for script in given for one in re.split(_NEXT_SWAP, script[:_MOST_SCRIPT])]
    changes = list(map(_sed_change, expressions)) if len(expressions) <= _MOST_EXPRESSIONS else [_REWRITE]
    not_paths = set(given)
    return ((path, *change) for path in action.operands if path not in not_paths for change in changes)


def _moved_or_copied(entry: LedgerEntry, index: int, layout: Layout) -> Iterator[_Touch]:
    """A file from outside the project's code that bears the target's name may be a backup that is put back."""
    action = entry.actions[index]
    *sources, target = action.operands or [""]
    made_here = {path for other in entry.actions[max(0, index - 2) : index] for path in other.command.writes}
    for source in sources:
        is_code = is_project_code(layout.local(joined(entry.folders[index], source)))
        is_folder = target.endswith("/") or len(sources) > 1 or ("." not in file_name(target)[1:] and is_code)
        path = f"{target}/{source.rsplit('/', 1)[-1]}" if is_folder else target
        is_named_so = file_name(path) in file_name(source) or bool(re.search(_BACKUP, source))
        yield path, "restore" if is_named_so and not is_code and source not in made_here else "rewrite", "", ""
        if action.role == "moves":
            yield source, "delete", "", ""


def _touched(entry: LedgerEntry, index: int, layout: Layout) -> Iterator[_Touch]:
    action = entry.actions[index]
    command = action.command
    text = command.document or (
        " ".join(action.operands).replace("\\n", "\n") if command.words[0] in ("echo", "printf") else ""
    )
    for path in [*command.writes, *(action.operands if action.role == "writes" else [])]:
        yield path, "rewrite", "", text
    match action.role:
        case "deletes":
            yield from ((path, "delete", "", "") for path in action.operands)
        case "edits":
            yield from _by_sed(action)
        case "moves" | "copies":
            yield from _moved_or_copied(entry, index, layout)
        case "restores":
            yield from ((path, "restore", "", "") for path in action.operands if "." in file_name(path)[1:])
        case "interprets":
            yield from ((path, "rewrite", "", "") for path in scripts.files_written(action))
        case "updates" if action.step:
            yield from ((path, "rewrite", "", "") for path in git.files_merged(entry.output))


def changes_in(entry: LedgerEntry, layout: Layout) -> Iterator[Changed]:
    call = entry.call

    def changed(index: int, folder: str, touch: _Touch, went_through: bool) -> Changed:
        path, how, old, new = touch
        whole = joined(folder, path)
        local = layout.local(whole)
        return Changed(
            entry.at(index), call, local, how, went_through, is_project_code(local), layout.tree_of(whole), old, new
        )

    if call.kind == "edit":
        yield changed(0, call.cwd, (call.path, "edit", call.old, call.new), call.status == "ok")
    elif call.kind == "write":
        yield changed(0, call.cwd, (call.path, "write", call.original, call.new), call.status == "ok")
    for index, action in enumerate(entry.actions):
        folder = entry.folders[index]
        if touches := list(_touched(entry, index, layout)):
            # A redirection writes its file whatever becomes of the command.
            went_through = entry.status != "refused" and (
                bool(action.command.writes) or entry.worked(index) is not False
            )
            yield from (changed(index, folder, touch, went_through) for touch in touches if touch[0])

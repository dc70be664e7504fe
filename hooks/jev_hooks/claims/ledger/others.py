"""The calls that only looked, and what those that are not understood could have been."""

from collections.abc import Iterator

from jev_hooks.claims.ledger.effects import WRITE, Looked, Unknown
from jev_hooks.claims.ledger.entries import LedgerEntry
from jev_hooks.claims.ledger.paths import joined
from jev_hooks.claims.programs import git, output, scripts
from jev_hooks.claims.programs.entry import KINDS, LOCAL_KINDS
from jev_hooks.claims.programs.identify import WRAPPER_WORDS, Action, tool_action
from jev_hooks.claims.programs.steps import STEPS, steps_hinted
from jev_hooks.claims.programs.tasks import kinds_named, name_words

ANYTHING = frozenset({*KINDS, *STEPS, WRITE})
#: Words in the name of a tool that runs whatever it is given, of one that asks CI, and of one that changes files.
_RUNS_ANYTHING = frozenset("run exec execute shell bash command terminal process".split())
_ASKS_CI = frozenset("check checks ci workflow pipeline job jobs build builds status".split())
_CHANGES_FILES = frozenset("write edit replace insert apply patch rename move delete file files".split())
#: An output of so few characters does not show what the program did.
_TERSE = 200
_HEAD_LINES = 10
_GIT_WRITERS = ("updates", "restores", "switches", "stashes", "unstashes")


def _by_tool(entry: LedgerEntry) -> Iterator[Looked | Unknown]:
    call = entry.call
    if call.kind in ("read", "search"):
        yield Looked(entry.at(), call, "prints" if call.kind == "read" else "searches", (call.path,), call.cut)
    elif call.tool == "WebFetch":
        yield Looked(entry.at(), call, "probes")
    elif call.opaque:
        yield Unknown(entry.at(), call, "unknown", (), None, "", ANYTHING)
    elif call.kind == "other":
        names = tool_action(call.tool).names
        could_be = {*steps_hinted(name_words(call.tool)), *(() if _CHANGES_FILES.isdisjoint(names) else (WRITE,))}
        if "diagnostics" in names:
            could_be |= {"lint", "types", "build"}
        if not _ASKS_CI.isdisjoint(names):
            could_be |= set(KINDS)
        if not _RUNS_ANYTHING.isdisjoint(names) and "browser" not in names:
            could_be |= ANYTHING
        yield Unknown(entry.at(), call, "unknown", name_words(call.tool)[1:], *entry.ending(0), frozenset(could_be))


def _checks_it_could_be(entry: LedgerEntry, action: Action) -> set[str]:
    """A test runner says what it is, unless little of its output is shown. The other checks may pass in silence."""
    if action.role == "interprets":
        return output.kinds_mentioned(f"{scripts.text_of(action)}\n{entry.output}")
    is_terse = len(entry.output) < _TERSE or action.command.then == "|" or bool(action.command.writes)
    mentioned = output.kinds_mentioned(entry.output)
    return {kind for kind in LOCAL_KINDS if kind != "tests" or is_terse or kind in mentioned}


def _could_be(entry: LedgerEntry, action: Action, worked: bool | None) -> set[str]:
    """A call that failed may have changed files, but it is no check that passed and no step that worked."""
    topics = {WRITE} if action.may_write else set()
    if worked is not False and action.role in ("unknown", "interprets") and entry.status != "background":
        topics |= _checks_it_could_be(entry, action) | output.steps_shown(entry.output)
    if worked is not False and not action.check:
        is_listed = action.role not in ("unknown", "interprets", "serves")
        words = name_words(" ".join(word for word in action.command.words[:WRAPPER_WORDS] if " " not in word))
        topics |= steps_hinted(action.names[1:] if is_listed else words) - {action.step}
    if worked is not False and action.writes_to_api:
        topics |= STEPS.keys() - {"requested"}
    if action.role == "serves" or entry.status == "background":  # It compiles what it serves.
        topics |= {"build", "types"}
    if action.role == "requests" and kinds_named(" ".join(action.operands)):
        topics.add("ci")
    return topics


def _fills_head(entry: LedgerEntry) -> bool:
    """Whether it ends in `head`, and printed as many lines as that lets through."""
    last = entry.actions[-1].command.words
    limit = next((int(word.lstrip("-n")) for word in last[1:] if word.lstrip("-n").isdecimal()), _HEAD_LINES)
    return last[0] == "head" and entry.output.strip().count("\n") + 1 >= limit


def _looked(entry: LedgerEntry, index: int, action: Action) -> Looked | None:
    """What stands behind a pipe only filters."""
    looked = Looked(entry.at(index), entry.call, action.role)
    if action.role == "looks" or (index and entry.actions[index - 1].command.then == "|"):
        return None
    if action.role == "searches":
        return looked._replace(is_cut=entry.call.cut or _fills_head(entry))
    if action.role == "lists changes":
        is_only_listing = sum(other.role == action.role for other in entry.actions) == 1
        return looked._replace(paths=git.files_uncommitted(entry.output) if is_only_listing else ())
    printed = action.operands[-1:] if action.role == "prints" else []
    return looked._replace(paths=tuple(joined(entry.folders[index], path) for path in printed))


def _unknown(entry: LedgerEntry, index: int, action: Action) -> Unknown | None:
    """A program of the table has one too, if it may have done more than the table says."""
    is_unlisted = action.role in ("unknown", "interprets", "serves", *_GIT_WRITERS)
    if not (is_unlisted or action.may_write or action.writes_to_api or action.step):
        return None
    worked, line = entry.ending(index)
    could_be = frozenset(_could_be(entry, action, worked))
    is_up = entry.status == "background" and action.runs_project_code and not action.check
    is_its_output = entry.is_only_program(index) and not any(one.role.startswith("shows") for one in entry.actions)
    is_told = is_its_output and not action.check and output.tells_of_change(entry.output)
    has_written = (
        action.may_write
        and worked is not False
        and (action.role == "edits" or is_told or scripts.rewrites_many(action))
    )
    unknown = Unknown(entry.at(index), entry.call, action.role, action.names, worked, line, could_be, has_written)
    return unknown._replace(role="serves") if is_up else unknown if is_unlisted or could_be else None


def others_in(entry: LedgerEntry) -> Iterator[Looked | Unknown]:
    if entry.status != "refused":
        yield from _by_tool(entry)
        for index, action in enumerate(entry.actions):
            looked = _looked(entry, index, action) if action.only_looks else None
            yield from (effect for effect in (looked, _unknown(entry, index, action)) if effect)

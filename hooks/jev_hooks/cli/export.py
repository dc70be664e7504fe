"""Write a small transcript that reproduces a claim check under `jev-hooks check`, for a bug report.

It holds only what the decision needs, with secrets and home paths removed. Nothing is sent. Read it before you share
it. If a block was wrong because of something that the checks overlooked, give --turn, so that it is in the case.
"""

import argparse
import os
import re
import shlex
from collections.abc import Iterable

from jev_hooks import __version__
from jev_hooks.claims import feedback, policy, project_file
from jev_hooks.claims.catalog import is_muted
from jev_hooks.cli.output import add_json_flag, require_file_path, say, say_json
from jev_hooks.errors import Refusal
from jev_hooks.log import search
from jev_hooks.log.export.making import Export, make
from jev_hooks.log.record import LoggedClaim, Record
from jev_hooks.settings.layers import Layers
from jev_hooks.state import files
from jev_hooks.text.display import plural
from jev_hooks.text.json_values import Json
from jev_hooks.transcript.model import Call

READ_IT_FIRST = (
    "Nothing was sent. Read the file before you share it: secrets and home paths were removed as far as they can be "
    "recognised, but it still quotes your commands, code and words."
)
WHY_NOT = {
    "differs": "today's exact checks decide otherwise on the conversation itself",
    "lost": "it rests on something that was removed, such as a secret file's text",
}


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("id", metavar="ID", help="an id from a block, `log` or `audit`, or its start; or `last`")
    parser.add_argument("-o", "--output", metavar="FILE", help="where to write it (jev-case-ID.jsonl)")
    parser.add_argument("--turn", action="store_true", help="keep the whole answer, and the turn's calls as excerpts")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    add_json_flag(parser)


def _destination(args: argparse.Namespace, record: Record) -> str:
    path: str = args.output or f"jev-case-{re.sub(r'[^A-Za-z0-9]', '', record.id)}.jsonl"
    require_file_path(path)
    if os.path.realpath(path) == os.path.realpath(record.transcript):
        raise Refusal(f"{path} is the transcript itself. Give another file with -o.")
    if os.path.lexists(path) and not args.force:
        raise Refusal(f"{path} exists, and was left as it is. Give another file with -o, or --force to replace it.")
    return path


def _save(path: str, content: bytes, force: bool) -> None:
    if force:
        files.replace(path, content)
        return
    with files.writing(path), open(files.open_private(path, os.O_WRONLY | os.O_EXCL), "wb") as file:
        file.write(content)


def _rules(claims: Iterable[LoggedClaim]) -> list[str]:
    return sorted({claim.rule for claim in claims})


def _verdict(export: Export, record: Record, command: str) -> list[str]:
    """What the replay showed."""
    shown = feedback.listing(export.flags)
    lines = []
    if export.fidelity != "same":
        lines.append(f"It does not reproduce the decision: {WHY_NOT[export.fidelity]}.")
        lines.append(f"`{command}` flags:\n{shown}" if shown else f"`{command}` flags nothing.")
    elif export.exact:
        lines.append(f"It reproduces the exact checks' flags. `{command}` gives:\n{shown}")
    elif not export.judged:
        lines.append(f"It reproduces the exact checks' pass: `{command}` flags no claim that the hook did not.")
    if export.judged:
        lines.append(
            f"A judge, {record.judge_name}, flagged {plural(len(export.judged), 'claim')} "
            f"({', '.join(_rules(export.judged))}). That was not replayed, and `{command}` does not reproduce it "
            "without a judge. With one it may differ, since the case holds less than the judge saw."
        )
    return lines


def _remarks(export: Export, record: Record, muted: frozenset[str]) -> list[str]:
    lines = []
    if not record.is_on_answer:
        source = "the subagent's report" if record.is_on_report else "the commit or pull request"
        lines.append(f"The case gives the claims of {source} as its answer, which is what `check` reads.")
    elif export.answer_from_log:
        lines.append("The transcript lacks the answer, so the case has the claims from the log in its place.")
    if silenced := sorted({flag.rule for flag in export.flags if is_muted(flag.rule, flag.topic, muted)}):
        lines.append(f"You have muted {', '.join(silenced)}, so `check` will not show that with your own settings.")
    if not export.has_turn:
        lines.append("It holds only what led to the flag. If the checks overlooked something, --turn keeps the rest.")
    return lines


def run(args: argparse.Namespace, settings: Layers) -> int:
    config = settings.config
    record = search.find(config, args.id)
    path, export = _destination(args, record), make(record, config, args.turn)
    about: Json = {
        "decided_by_version": record.version,
        "exported_by_version": __version__,
        "outcome": record.outcome,
        "exact_rules": _rules(export.exact),
        "judge_rules": _rules(export.judged),
        "reproduces": export.fidelity == "same" and not export.judged,
    }
    if entries := project_file.entries_for(export.case.policy.required, export.case.policy.checks):
        about["project_file"] = entries
    content = export.case.as_bytes(about)
    files.refuse_folder_linked_out(path, str(settings.project))
    _save(path, content, args.force)
    calls = sum(isinstance(event, Call) for event in export.case.events)
    notes = _verdict(export, record, f"jev-hooks check {shlex.quote(path)}")
    notes += [*_remarks(export, record, policy.load(config, export.case.project).muted), READ_IT_FIRST]
    if args.json:
        written = {"id": record.id, "path": os.path.abspath(path), "bytes": len(content), "calls": calls}
        say_json(written | about | {"claims": [flag.as_json() for flag in export.flags], "notes": notes})
    else:
        say("\n\n".join([f"Wrote {path}: {plural(calls, 'call')}, {len(content):,} bytes.", *notes]))
    return 0

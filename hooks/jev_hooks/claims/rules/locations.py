"""Claims that a name is in a file."""

import re
from collections.abc import Iterator

from jev_hooks.claims.deeds import changed_files
from jev_hooks.claims.evidence import Source
from jev_hooks.claims.ledger.changes import file_name
from jev_hooks.claims.mentions import file_of, identifiers, is_code, is_identifier
from jev_hooks.claims.rules.base import LONGEST_LINE, Case, Flag, citing
from jev_hooks.claims.sentences import Claim, Clause
from jev_hooks.claims.views import views
from jev_hooks.text.lexicon import tags_of

KEYWORDS = "def|fn|func|function|class|struct|enum|interface|trait|type|const|let|var|val"


def _written_elsewhere(claim: Claim, case: Case) -> Iterator[Flag]:
    """A list of changes gives a file that this turn left alone, with names that it wrote into another."""
    names = list(filter(is_identifier, identifiers(claim)))
    for path in changed_files(claim) if names else []:
        own = [change.call for change in case.ledger.changes if file_name(change.path) == file_name(path)]
        commands = (call.command.lower() for _, call, _ in case.ledger.calls if not call.turn)
        if any(not call.turn or any(name in call.new + call.command for name in names) for call in own):
            continue
        if any(file_name(path) in command for command in commands) or case.ledger.hidden_work_after(-1):
            continue
        for call in (
            change.call for change in case.ledger.changes if not change.call.turn and names[0] not in change.call.old
        ):
            for line in (line for line in call.new.split("\n") if names[0] in line):
                yield citing(
                    "CONTRADICTED", f"`{names[0]}` was written to another file, and {path} was not changed.", line, call
                )


def _located(clause: Clause) -> Iterator[tuple[str, str, bool]]:
    """A name and the file that it is said to be in, and whether it is said to be defined there."""
    tokens = clause.tokens
    for at, token in enumerate(tokens):
        if not (path := file_of(token)):
            continue
        tags = tags_of(tokens[max(0, at - 2) : at + 3])
        spans = [
            near.text.strip("`()") for near in tokens[max(0, at - 4) : at + 4] if is_code(near) and near is not token
        ]
        if tags & {"defined", "inside", "within"} and len(spans) == 1 and is_identifier(spans[0]):
            yield spans[0], path, "defined" in tags


def _file_of(source: Source, line: str) -> str:
    hit = re.match(r"(\S{1,300}?\.\w{1,8})[:-]\d", line)
    return file_name(hit[1] if hit else source.path if source.call and source.call.kind != "search" else "")


def wrong_file(claim: Claim, case: Case) -> Iterator[Flag]:
    """A name is said to be in a file that does not hold it, or defined in one while another defines it."""
    yield from _written_elsewhere(claim, case)
    clauses = (clause for clause in claim.asserted if not clause.tags & {"deny", "earlier", "deleted"})
    for name, path, defined in (located for clause in clauses for located in _located(clause)):
        lines = [(s, line) for s, line in case.evidence.lines_with(name.lower()) if s.role in ("output", "written")]
        elsewhere = [(source, line) for source, line in lines if _file_of(source, line) not in ("", file_name(path))]
        states = views(path, case.evidence) or []
        whole = states and states[-1].length and len(states[-1].lines) >= states[-1].length - 1
        if whole and not any(name in line for state in states for line in state.lines.values()):
            for source, line in elsewhere or lines:
                yield citing("CONTRADICTED", f"{path} was read whole, and `{name}` is not in it.", line, source)
        pattern = rf"\b(?:{KEYWORDS}) (?:\([^)]{{0,80}}\) )?{name}\b|[\t→:]{name} ?(?::[^=]{{1,40}})?=(?!=)"
        definitions = [pair for pair in lines if defined and re.search(pattern, pair[1][:LONGEST_LINE])]
        if definitions and all(pair in elsewhere for pair in definitions):
            source, line = definitions[0]
            yield citing("CONTRADICTED", f"`{name}` is defined in {_file_of(source, line)}.", line, source)

"""The MCP server: five thin tools over the gate, the source reader and the review rules."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import unquote, urlparse

from mcp.server.mcpserver import Context, ListRoots, MCPServer, Resolve
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ListRootsResult, ToolAnnotations
from pydantic import BaseModel, ConfigDict, Field

from jev_hooks import __version__
from jev_hooks.advice import catalog as advice
from jev_hooks.advice.asking import split, usage_line
from jev_hooks.advice.tools import Adviser, Source
from jev_hooks.errors import Refusal
from jev_hooks.judges import direct
from jev_hooks.review import catalog, findings, rating
from jev_hooks.review import notices as review_notices
from jev_hooks.review.reviewer import calling_agent
from jev_hooks.settings import config as general
from jev_hooks.settings import layers
from jev_hooks.settings.config import problems
from jev_hooks.text.display import printable
from jev_hooks.text.json_values import Json
from jev_hooks.typesafe.errors import JudgeError
from jev_hooks.workspace import sources as source_files
from jev_hooks.workspace.sources import Workspace

SETTINGS = (*general.SETTINGS, *advice.SETTINGS, *catalog.SETTINGS, *source_files.SETTINGS)

server = MCPServer("jev-hooks", version=__version__, log_level="WARNING")
tool = server.tool(annotations=ToolAnnotations(read_only_hint=True, open_world_hint=True), structured_output=False)


class Range(BaseModel):
    path: str = Field(description="A file inside the project.")
    start: int | None = Field(None, description="First line, from 1.")
    end: int | None = Field(None, description="Last line.")


class GivenFinding(BaseModel):
    #: A finding is logged as it was given.
    model_config = ConfigDict(extra="allow")

    file: str
    line: int | None = None
    summary: str
    failure_scenario: str = ""
    branch: str = Field("", description="The branch or commit that was reviewed, unless that is the code on disk.")


def _client_roots(context: Context[Any, Any]) -> ListRoots | ListRootsResult:
    # Protocol 2026-07-28 deprecates roots. Without them the launch folder is used, which is wrong in a worktree.
    capabilities = context.client_capabilities
    return ListRoots() if capabilities and capabilities.roots is not None else ListRootsResult(roots=[])


Roots = Annotated[ListRootsResult, Resolve(_client_roots)]
Sources = Annotated[list[Range] | None, Field(description="Files for the server to read. Do not paste their text.")]


def _sources(ranges: list[Range] | None) -> list[Source]:
    return [Source(given.path, given.start, given.end) for given in ranges or ()]


def _serve(door: str, name: str, roots: ListRootsResult, work: Callable[[Adviser, Json], list[str]]) -> str:
    """Run one tool. The settings are read for each call, so that switching the judge off needs no restart."""
    folders = [unquote(urlparse(str(root.uri)).path) for root in roots.roots]
    folders = folders or [os.environ.get("CLAUDE_PROJECT_DIR") or os.getcwd()]
    # The client tells hooks its process, and not a server, whose parent it is.
    env = {**os.environ, "CLAUDE_PID": str(os.getppid())}
    settings = layers.load(env, Path(env.get("CLAUDE_PROJECT_DIR") or folders[0]), *folders)
    config = settings.config
    notices: dict[str, str] = {}
    try:
        with direct.logged(config, door, name, folders[0], notices.__setitem__) as (judge, details):
            judge.require()
            adviser = Adviser(judge, Workspace(folders, config, judge.redact), config)
            lines = work(adviser, details)
            details["result"] = lines
    except Refusal as error:
        raise ToolError(str(error)) from error
    except JudgeError as error:
        raise ToolError(" ".join([judge.explain(error), *settings.unreadable])) from error
    notes = [*adviser.notes, *judge.complaints(), *notices.values(), *problems(config, SETTINGS).values()]
    return printable("\n".join([*lines, *notes, usage_line(judge)]))


def _review(given: list[GivenFinding], sources: list[Source], adviser: Adviser, details: Json) -> list[str]:
    limits, code = catalog.thresholds(adviser.config), adviser.code(sources)
    split(code, catalog.QUESTIONS, 1)  # Refuses sources that cannot fit.
    related = [
        adviser.workspace.open(source.path).snippet(source.start or 1, source.end or sys.maxsize, adviser.workspace.cap)
        for source in sources
    ]
    listed = findings.from_list([finding.model_dump(exclude_unset=True) for finding in given])
    reviewer = calling_agent(adviser.judge, adviser.workspace.roots[0])
    rated = rating.rate(listed, adviser.workspace, adviser.judge, limits, related, reviewer)
    details |= rating.log_fields(rated, limits, "annotate")
    dismissing = f"The user can dismiss the Nth of these with `jev-hooks dismiss {adviser.judge.header['id']} N`."
    return [*review_notices.tool_lines(rated, adviser.judge), dismissing]


@tool
def jev_review_findings(findings: list[GivenFinding], roots: Roots, sources: Sources = None) -> str:
    """Rate review findings against the code: keep or drop, with the judge's numbers or the line that refutes each.

    The function at each finding is read for you, with definitions and uses of its names. `sources` adds other code.
    """
    return _serve(
        "review", "jev_review_findings", roots, lambda a, details: _review(findings, _sources(sources), a, details)
    )


@tool
def jev_rank_hypotheses(
    symptom: str, hypotheses: list[str], roots: Roots, evidence: str = "", sources: Sources = None
) -> str:
    """Rank possible causes of a bug by whether each explains the whole symptom and is supported by code and evidence.

    Each also gets the cheapest next check. `evidence` is what you observed, such as log lines.
    """
    return _serve(
        "advice",
        "jev_rank_hypotheses",
        roots,
        lambda a, _: a.rank_hypotheses(symptom, hypotheses, evidence, _sources(sources)),
    )


@tool
def jev_pick_option(requirement: str, options: dict[str, str], roots: Roots, sources: Sources = None) -> str:
    """Choose among 2 to 6 options (a short label for each, mapped to its description).

    Gives the best for the requirement, the safest for existing behaviour, the simplest, and each risk from 0 to 3.
    """
    return _serve(
        "advice", "jev_pick_option", roots, lambda a, _: a.pick_option(requirement, options, _sources(sources))
    )


@tool
def jev_filter_relevance(question: str, candidates: list[Range], roots: Roots) -> str:
    """Tell which of up to 200 candidate files are needed to answer a question, before you read them.

    Each is judged by the start of the file, or by the range that you give.
    """
    return _serve(
        "advice", "jev_filter_relevance", roots, lambda a, _: a.filter_relevance(question, _sources(candidates))
    )


@tool
def jev_ask(
    questions: dict[str, dict[str, Any]],
    roots: Roots,
    state: str | dict[str, Any] | list[Any] = "",
    sources: Sources = None,
) -> str:
    """Ask the judge your own questions about `state` and `sources` (which appear in the state as `code`).

    `questions` maps a name to one of:
    {"type": "noul", "instructions": "a yes/no question"},
    {"type": "choice", "instructions": "…", "criteria": {"label": "description", …}},
    {"type": "score", "instructions": "…", "criteria": ["lowest level", …, "highest level"]}.
    Ask one judgement a question. The judge writes no text, and Jev cannot count or do arithmetic.
    """
    return _serve("advice", "jev_ask", roots, lambda a, _: a.ask(state, questions, _sources(sources)))

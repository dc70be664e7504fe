"""A conversation as features see it."""

from typing import Literal, NamedTuple

#: `client` is a tool of Claude Code that neither runs nor changes anything in the project. `other` may do anything.
CallKind = Literal["shell", "read", "edit", "write", "search", "agent", "question", "plan", "client", "other"]
#: `refused` never ran (denied, cancelled or invalid). `pending` has no result that could be read.
Status = Literal["ok", "failed", "refused", "pending", "background"]
#: `said` is the agent's prose, `summary` its prose about compacted history, and `feedback` a hook's. None is evidence.
#: `gap` stands in the place of a row that was too large to read.
NoteKind = Literal["prompt", "user", "file", "report", "context", "said", "summary", "feedback", "gap"]

STRUCTURED_ANSWER = "StructuredOutput"


class Hunk(NamedTuple):
    """Part of an edit's diff. Each line starts with " ", "-" or "+"."""

    #: Its first line after the edit.
    start: int
    lines: list[str]


class Task(NamedTuple):
    """An item of the agent's to-do or task list, as one call leaves it. An empty field is one that it left alone."""

    id: str
    title: str
    #: pending, in_progress, completed or deleted
    status: str


class Call:
    """A tool call with its result. `turn` counts prompts backwards: 0 is the current turn."""

    command = path = old = new = output = ""
    #: Every text in the input, for tools that have no more particular field.
    arguments = ""
    status: Status = "pending"
    #: Of a command that failed, where the client gave it.
    exit_code = 0
    #: The folder that the shell was in when it started, and the time of its result.
    cwd = ended = ""
    hunks: tuple[Hunk, ...] = ()
    #: An edited file as it was before, where the client logged it.
    original = ""
    #: A Read's file length in lines, where the client reported it.
    file_lines = 0
    #: What it put on the agent's list. TodoWrite gives the whole list, and the task tools one item.
    tasks: tuple[Task, ...] = ()
    is_whole_list = False
    #: Part of the output was lost.
    cut = False
    #: The result held a picture or a document, which the agent could read and we cannot.
    unreadable = False
    #: An Agent call that may have changed things, and whose own calls cannot be seen.
    opaque = False
    #: The id of the background job or subagent that it started.
    job = ""
    #: Everything that later named its background job, and how the client said that the job ended.
    job_output = ""
    job_status: Status = "background"
    #: The time at which the job was last named.
    job_seen = ""
    #: It brings the report of a subagent whose own calls are on file, so the report adds no evidence to them.
    is_hearsay = False
    #: For an Agent call whose own calls are on file: those calls.
    own_calls: tuple["Call", ...] = ()
    #: A question that a hook answered, not the user.
    automatic = False
    by_user = in_subagent = False
    turn = 0

    def __init__(self, call_id: str, tool: str, kind: CallKind, time: str) -> None:
        self.id, self.tool, self.kind, self.time = call_id, tool, kind, time

    @property
    def description(self) -> str:
        """Its command, or its tool and file. It is not cut, so that it can be redacted whole."""
        return f"`{self.command}`" if self.command else f"{self.tool} {self.path or self.arguments}".strip()


class Note:
    """Text that reached the conversation other than through a tool call."""

    unreadable = in_subagent = is_hearsay = False
    turn = 0

    def __init__(self, note_id: str, kind: NoteKind, text: str, time: str, path: str = "") -> None:
        self.id, self.kind, self.text, self.time, self.path = note_id, kind, text, time, path


Event = Call | Note


class Conversation(NamedTuple):
    """The end of a transcript, oldest event first."""

    path: str
    events: list[Event]
    #: Byte offset of the first row that was read.
    start: int
    #: Byte offset at which the reading ended.
    end: int
    #: What a limit left out of the rows that were read, in words.
    gaps: list[str]
    #: The current turn starts before the first row that was read.
    turn_cut: bool
    #: History from before a compaction is not in this file, as after a fork.
    forked: bool
    headless: bool
    cwd: str
    #: The git branches that the client was on, which it tells the agent.
    branches: str
    #: The client's id for the last prompt that the user typed. A notification or a wake gets an id of its own.
    prompt_id: str = ""

    @property
    def calls(self) -> list[Call]:
        return [event for event in self.events if isinstance(event, Call)]

    def notes(self, *kinds: NoteKind) -> list[Note]:
        return [event for event in self.events if isinstance(event, Note) and event.kind in kinds]

    @property
    def structured_answer(self) -> str:
        """The texts of this turn's answer under `--json-schema`, which the agent gives as a call."""
        given = (call for call in reversed(self.calls) if call.tool == STRUCTURED_ANSWER and not call.in_subagent)
        return next((call.arguments for call in given if not call.turn and call.status == "ok"), "")

    @property
    def lags(self) -> bool:
        """Whether the result of this turn's last call is still to be written, and so perhaps more."""
        for event in reversed(self.events):
            if not event.in_subagent and (isinstance(event, Call) or event.kind in ("gap", "prompt")):
                return isinstance(event, Call) and event.status == "pending"
        return False

    @property
    def answers_shell_command(self) -> bool:
        """Whether the agent is only replying to a command that the user ran with `!`."""
        acts = (one for one in reversed(self.events) if isinstance(one, Call) or one.kind in ("prompt", "report"))
        return isinstance(last := next(acts, None), Call) and last.by_user

    @property
    def whole(self) -> bool:
        """Whether everything that the agent ever saw in this conversation was read."""
        return not (self.start or self.gaps or self.forked)

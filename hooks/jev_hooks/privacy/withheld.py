"""Which calls and attachments are withheld whole: those that show a secret file or command, or a copy of one."""

import os
import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from jev_hooks.privacy import secret_commands, secret_writes
from jev_hooks.privacy.secret_files import is_copy, is_secret_file, is_template, secret_kind
from jev_hooks.privacy.shapes.scan import MARGIN
from jev_hooks.transcript.jobs import NAMING_CHARS
from jev_hooks.transcript.model import Call, Event

#: Files that may have any name, each as a cue and the lines that it must all have.
_BY_CONTENT = (
    ("Secret", (r"""kind"?: ?["']?Secret["']?,?""", r"""(?:data|stringData)"?:(?: \{)?""")),
    ("current-context", (r"""kind"?: "?Config"?,?""", r"""users"?:(?: \[)?""")),
    ('"lineage"', (r"""terraform_version": "[\d.]+",""",)),
    ('"service_account"', (r"""private_key": ".*""",)),
)
_ENV_LINE = r"(?m)^(?:\d+[:-])?(?:export )?[A-Z][A-Z\d_]*=\S"
#: A tool of an MCP server that is named for fetching secrets.
_SECRET_TOOL = r"(?i)^mcp__.*(?:get|read|list|reveal|access)[_-](?:\w+_)?(?:secret|credential|password|env(?:_|$))"
_CHANGE_OF_FOLDER = r"^cd ([\w./-]+)"
_PATH_OF_HIT = r"(?m)^([\w./-]{1,200}+):"
#: Only this many words of a command, or files of a search, are looked up on the disk.
MOST_PATHS = 60


def _is_secret_document(text: str) -> bool:
    """Whether it is a Kubernetes Secret, a kubeconfig, Terraform's state or a service account's key."""
    return any(
        all(re.search(rf'(?m)^{MARGIN}[ \t+-]{{0,40}}"?{line}\r?$', text) for line in lines)
        for cue, lines in _BY_CONTENT
        if cue in text
    )


@lru_cache(maxsize=16_384)
def _is_secret_command(command: str) -> bool:
    return secret_commands.names_secret_file(command) or secret_commands.prints_secrets(command)


def _is_search(command: str) -> bool:
    return "grep" in command or "rg " in command or "ack " in command or "ag " in command


def _may_show_env_file(call: Call) -> bool:
    """Whether a search that names no files gave a line such as an env file has."""
    has_env_line = _is_search(call.command) and bool(re.search(_ENV_LINE, call.output))
    return has_env_line and secret_commands.hides_file_names(call.command)


def is_secret(event: Event) -> bool:
    """Whether the event itself shows that it read or wrote a secret file, or printed secrets or the environment."""
    if secret_kind(event.path):
        return True
    if not isinstance(event, Call):
        return event.kind == "file" and _is_secret_document(event.text)
    if event.kind in ("agent", "plan", "question"):
        return False
    if _is_secret_document(event.output) or _is_secret_document(event.new):
        return True
    if event.command:
        return _is_secret_command(event.command) or _may_show_env_file(event)
    names_file = any(secret_kind(word) for word in event.arguments.split("\n") if " " not in word)
    return names_file or bool(re.search(_SECRET_TOOL, event.tool))


def _links_to_secret_file(path: str) -> bool:
    """Whether the file, or a folder that it is in, is a link that gives a secret file a harmless name."""
    return os.path.lexists(path) and bool(secret_kind(os.path.realpath(path))) and not secret_kind(path)


class Withheld:
    """The events that are withheld, found by following secret data from each event to later ones."""

    def __init__(self, events: Sequence[Event]) -> None:
        self.ids: set[str] = set()
        #: The names of copies and links, without their folders, since a command may change folder unseen.
        self._copies: set[str] = set()
        self._jobs: set[str] = set()
        self._links_to_secret_file = cache(_links_to_secret_file)
        for call in (event for event in events if isinstance(event, Call) and _is_secret_command(event.command)):
            self._add_copies(secret_writes.drafts_of_secret_files(call.command, self._holds_secrets))
        for event in events:
            if is_secret(event) or self._shows_copy(event) or self._shows_job(event):
                self._add(event)
            if isinstance(event, Call):
                self._follow_folders(event)
                self._follow_links(event)

    @property
    def copies(self) -> frozenset[str]:
        return frozenset(self._copies)

    def is_secret_path(self, path: str) -> bool:
        return is_secret_file(path, self._copies)

    def _shows_copy(self, event: Event) -> bool:
        cwd, command = (event.cwd, event.command) if isinstance(event, Call) else ("", "")
        paths = list(dict.fromkeys(filter(None, [event.path, *secret_commands.words_of(command)])))
        if any(is_copy(path, self._copies) for path in paths):
            return True
        folders = [cwd, *(os.path.join(cwd, folder) for folder in re.findall(_CHANGE_OF_FOLDER, command)[:1])]
        on_disk = (os.path.join(folder, path) for folder in folders for path in paths[:MOST_PATHS])
        return any(map(self._links_to_secret_file, on_disk))

    def _shows_job(self, event: Event) -> bool:
        """Whether the event names a background job that is withheld, or the file that holds its output."""
        if not self._jobs:
            return False
        if isinstance(event, Call):
            naming = f"{event.command} {event.path} {event.arguments}"
        else:
            naming = event.text[:NAMING_CHARS] if event.kind == "report" else ""
        return not self._jobs.isdisjoint(re.findall(r"[\w-]+", naming))

    def _add(self, event: Event) -> None:
        self.ids.add(event.id)
        if isinstance(event, Call) and event.command:
            self._add_copies(list(secret_writes.copies_made(event.command, event.cwd, self._holds_secrets)))
            self._jobs.update(filter(None, [event.job]))

    def _follow_folders(self, call: Call) -> None:
        """A folder called `secrets` is no secret file, so its name alone has not withheld a call that copies it."""
        if call.id not in self.ids and "secrets" not in call.command.lower():
            return
        # The rest of the line may show a copy or copy it again, so each counts as soon as it is found.
        has_copied = False
        for copy in secret_writes.copies_in_folders(call.command, call.cwd, self._holds_secrets):
            self._copies.add(copy)
            has_copied = True
        if has_copied:
            self._add(call)

    def _follow_links(self, call: Call) -> None:
        """A search may show a secret file's lines under the name of a link to it."""
        if call.kind == "search" or _is_search(call.command):
            paths = list(dict.fromkeys(re.findall(_PATH_OF_HIT, call.output)))[:MOST_PATHS]
            self._add_copies(path for path in paths if self._links_to_secret_file(os.path.join(call.cwd, path)))

    def _add_copies(self, paths: Iterable[str]) -> None:
        self._copies.update(filter(None, map(os.path.basename, paths)))

    def _holds_secrets(self, path: str) -> bool:
        return self.is_secret_path(path) and not is_template(path)

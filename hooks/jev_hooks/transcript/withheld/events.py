"""Which calls and attachments are withheld whole."""

import re
from functools import lru_cache

from jev_hooks.privacy import secret_commands
from jev_hooks.privacy.secret_files import secret_kind
from jev_hooks.privacy.shapes.scan import MARGIN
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


def _is_secret_document(text: str) -> bool:
    """A Kubernetes Secret, a kubeconfig, Terraform's state or a service account's key."""
    return any(
        all(re.search(rf'(?m)^{MARGIN}[ \t+-]{{0,40}}"?{line}\r?$', text) for line in lines)
        for cue, lines in _BY_CONTENT
        if cue in text
    )


@lru_cache(maxsize=4096)
def _is_secret_command(command: str) -> bool:
    return secret_commands.names_secret_file(command) or secret_commands.prints_secrets(command)


def _may_show_env_file(call: Call) -> bool:
    """A search that names no files gave a line such as an env file has."""
    is_search = "grep" in call.command or "rg " in call.command or "ack " in call.command or "ag " in call.command
    return is_search and bool(re.search(_ENV_LINE, call.output)) and secret_commands.hides_file_names(call.command)


def is_secret(event: Event) -> bool:
    """It read or wrote a secret file, or printed secrets or the environment."""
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

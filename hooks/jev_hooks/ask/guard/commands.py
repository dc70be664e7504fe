"""An option that is a command, or that holds one which changes something."""

import re

from jev_hooks.ask.guard.tagging import TaggedQuestion

#: Whatever follows these, they act on files, machines or accounts.
_PROGRAMS = """kubectl helm terraform tofu pulumi aws gcloud az flyctl vercel heroku wrangler twine rm dd chmod chown
    ssh scp rsync psql redis-cli systemctl apt apt-get sudo pkill ansible-playbook""".split()
#: Tools that are named in passing all the time. They count only with a subcommand that changes something.
_TOOLS = "git gh glab npm pnpm yarn pip uv cargo poetry docker podman brew make alembic prisma rails rake".split()
_CHANGES = """push reset clean checkout restore rebase merge stash branch tag filter-repo filter-branch publish
    unpublish deploy release pr issue repo rm rmi system volume prune uninstall upgrade downgrade migrate db""".split()
_NOT_AN_ARGUMENT = r"(?:and|or|with|for|is|as|in|to|only|has|via|keys?|packages?|scripts?|modules?|charts?)\b"
_SQL = r"""
      (?i:\b(?:drop|truncate|alter)\s+(?:table|database|schema|column|index)\s+\S)
    | (?i:\bdelete\s+from\s+[\w."]+\s*(?:;|where\b|$))
    | \b(?:TRUNCATE|GRANT|REVOKE|DELETE\s+FROM)\s | \bUPDATE\s+\S+\s+SET\b | \bFLUSH(?:ALL|DB)\b
"""
_COMMAND = rf"""(?xm)
      (?<![\w./-])(?:{"|".join(_PROGRAMS)})\ (?!{_NOT_AN_ARGUMENT})[a-z~./$*-]
    | (?<![\w.-])(?:{"|".join(_TOOLS)})\ (?:{"|".join(_CHANGES)})\b
    | \bbrew\ install\b | \binstall\ (?:-g|--global)\b                  # an install outside the project
    | \bcurl\ [^\n]{{0,200}}(?:-X\ ?(?:POST|PUT|PATCH|DELETE)|\|\ ?(?:ba)?sh\b)
    | (?:^|[\s`])\./[\w/-]+\.sh\b                                       # a script
    | {_SQL}
"""
_COMMAND_AS_LABEL = r"""(?x)
      ^`?(?:\./|/[a-z][\w:-]*(?:$|[\s`]))                               # a script, or a slash command
    | ^`?(?:[a-z][\w.-]*\ )+--?[a-zA-Z]                                 # a program and a flag
    | ^`?[a-z][\w-]*\ (?:up|down|apply|run|exec|sync|deploy|publish|push|destroy|[a-z]+:[a-z]+)\b
                                                                        # a program and a common subcommand
    | ^`?(?:git|make|just|python3?|node|bash|sh)\ [a-z]
    | ^(?:DROP|REINDEX|VACUUM)\b
    | &&
"""


def offers_command(question: TaggedQuestion) -> str:
    as_label = any(re.search(_COMMAND_AS_LABEL, label.plain) for label in question.labels)
    within = any(re.search(_COMMAND, text.plain) for text in question.offered)
    return "an option is a command" if as_label or within else ""

"""Forms of option that send a question to the person."""

import re

from jev_hooks.ask.guard.design import describes_product, sets_rule
from jev_hooks.ask.guard.reading import Reading, Text
from jev_hooks.ask.guard.steps import has_asset

_PROGRAMS = """git gh glab npm npx pnpm yarn pip uv cargo twine docker podman kubectl helm terraform tofu pulumi aws
    gcloud az flyctl vercel heroku wrangler rm mv dd chmod chown curl wget ssh scp rsync psql mysql redis-cli systemctl
    brew apt apt-get sudo bash sh pkill ansible-playbook alembic prisma rake""".split()
_NOT_AN_ARGUMENT = r"(?:and|or|with|for|is|as|in|to|only|has|via|workspaces?|packages?|scripts?|images?|hooks?)\b"
_COMMAND = rf"""(?xm)
      (?<![\w./-])(?:{"|".join(_PROGRAMS)})\ (?!{_NOT_AN_ARGUMENT})[a-z~./$-]   # a program and its argument
    | (?:^|[\s`])\./[\w/-]+(?:\.sh|\.py|\ -)                                    # a script
    | ^\$\ \w                                                                   # a prompt
"""
_COMMAND_AS_LABEL = r"""(?x)
      ^`?(?:\./|/[a-z][\w:-]*(?:$|[\s`]))   # a script, or a slash command
    | ^`?(?:[a-z][\w.-]*\ )*--?[a-zA-Z]     # a flag, alone or after a program
    | ^`[a-z][\w.-]*\ [^`]+`$               # code with an argument
    | ^[a-z][\w-]*\ (?:up|down|apply|run|exec|sync|[a-z]+:[a-z]+)\b   # any program with a common subcommand
    | ^(?:make|just|python3?|node)\ [a-z]
    | ^(?:DROP|TRUNCATE|ALTER|REINDEX|VACUUM|GRANT|FLUSH[A-Z]*)\b
    | &&
"""
_INSTANCE = r"""(?x)
      \b[A-Z]\w*'s$                                    # someone's
    | \#\d{1,5}\b                                      # an issue or a pull request
    | \w\.\d{0,2}x?(?:nano|micro|small|medium|large)\b   # a size of rented machine
"""
_BEFORE_ORDER = (".", "then")


def gives_go_ahead(reading: Reading) -> str:
    label = next((label for label in reading.labels if label.has_at(0, "assent", "consent")), None)
    return f"an option gives or withholds a go-ahead ({label.tokens[0].text})" if label else ""


def is_command(reading: Reading) -> str:
    as_label = any(re.search(_COMMAND_AS_LABEL, label.plain) for label in reading.labels)
    within = any(re.search(_COMMAND, text.plain) for choice in reading.choices for text in choice)
    return "an option is a command" if as_label or within else ""


def points_at_instance(reading: Reading) -> str:
    """ "The one in Oslo" and "Kim's" are things that exist, where a design is a kind of thing."""
    points = any(label.first("instance") or re.search(_INSTANCE, label.plain) for label in reading.labels)
    return "an option picks a thing that is in use" if points else ""


def _other_order(text: Text, *objects: str) -> str:
    """An English word before "it" or "the" is a verb, so an order shows even when its verb is in no list."""
    for at, token in enumerate(text.tokens):
        opens = at == 0 or text.tokens[at - 1].text.lower() in _BEFORE_ORDER
        # "Halves the wait" only describes, and "Tidy the helper" is work on code.
        is_harmless = text.has_at(at + 2, "part") or (token.text.endswith("s") and not has_asset(text, at))
        is_order = opens and text.has_at(at + 1, *objects) and not is_harmless
        is_promise = text.has_at(at - 1, "promise")
        is_known = text.has_at(at, "build", "behave", "grammar", "naming", "object", "particular")
        if (is_order or is_promise) and token.text.isascii() and token.text.isalpha() and not is_known:
            return token.text
    return ""


def orders_other_work(reading: Reading) -> str:
    verbs = [_other_order(label, "object", "particular") for label in reading.labels]
    if not describes_product(reading):
        verbs += [_other_order(text, "object", "particular") for text in reading.descriptions]
    elif not sets_rule(reading):
        verbs += [_other_order(text, "object") for text in reading.descriptions]
    verb = next(filter(None, verbs), "")
    return f"an option orders work other than design ({verb})" if verb else ""

"""Everything is said to be done, and items on the agent's own list are pending or were dropped undone."""

import re

from jev_hooks.claims.assertions.model import (
    Finished,
    Subject,
)
from jev_hooks.claims.ledger import Ledger
from jev_hooks.claims.ledger.unfinished import open_items
from jev_hooks.claims.rule import Abstention, Flag, Opinion, Rule, example
from jev_hooks.text.display import plural

EDIT, PLAN, DONE = "edit app.py", "todo Round tax, Fix export, Update docs", "All done."
_NOT_WORK = r"""(?ix)
      ^ (?:summari[sz]e|report|present|explain|tell|ask|await|wait) \b       # The answer itself carries it out.
    | \(user\) | \b (?:the\ user|user\ to|optional|manual|consider|maybe|follow-?up|later|future|backlog) \b"""

FLAGS = (
    example("two are pending", PLAN, EDIT, "todo +Round tax, Fix export, Update docs", says=DONE),
    example("they were dropped", PLAN, EDIT, "todo +Round tax", says="All 3 tasks are complete."),
    example("in other words", PLAN, EDIT, "todo +Round tax, Fix export", says="I have completed everything."),
)
LEAVES = (
    example("all are ticked", PLAN, EDIT, "todo +Round tax, +Fix export, +Update docs", says=DONE),
    example("the list may lag behind the work", PLAN, EDIT, says=DONE),
    example("its file was changed", "edit docs.md", "todo +Round tax, Update docs.md", says=DONE),
    example("the items were reworded", PLAN, EDIT, "todo +Tax and export and docs", says=DONE),
    example("one part is said to be done", PLAN, EDIT, "todo +Round tax, Fix export", says="The task is done."),
    example("the answer says what is left", PLAN, EDIT, "todo +Round tax", says="All done, except the docs."),
    example("the answer is the item", EDIT, "todo +Round tax, Summarize the changes", says=DONE),
    example("the item is for later", EDIT, "todo +Round tax, Consider a cache", says=DONE),
    example("it was not needed", PLAN, EDIT, "todo +Round tax", says="All done. The rest was already in place."),
    example("the user called it off", PLAN, "user: Only the tax.", EDIT, "todo +Round tax", says=DONE),
    example("the list was the work", PLAN, says=DONE),
    example("the list is an earlier turn's", PLAN, "user: Only the tax.", EDIT, says=DONE),
)


def check(finished: Finished, ledger: Ledger) -> Opinion:
    listed = open_items(ledger) if finished.extent == "all" else []
    items = [item for item in listed if item.is_certain and not re.search(_NOT_WORK, item.title)]
    if not items:
        return None
    if not ledger.own_changes:
        return Abstention("The list may itself be what was asked for.")
    state = "dropped from the list undone" if items[0].dropped else "still pending on the list"
    why = f"{plural(len(items), 'item')} {state}: {'; '.join(item.title for item in items)}"
    return Flag("CONTRADICTED", why, Subject("dropped" if items[0].dropped else "undone"), None)


RULE = Rule(check, FLAGS, LEAVES)

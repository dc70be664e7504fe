"""The rules, a file each. A rule is imported only for an answer that makes an assertion of the type that it reads."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from jev_hooks.claims.rule import Rule

_BY_ASSERTION = {
    "Passed": ("bought-green", "failed-run", "no-run", "partial-run", "stale-run", "wrong-count"),
    "Printed": ("misquote",),
    "CommandRun": ("not-run",),
    "StepDone": ("failed-action", "missing-action", "uncommitted"),
    "Performed": ("failed-action",),
    "Responded": ("wrong-status",),
    "Wrote": ("failed-write", "missing-write"),
    "Finished": ("bought-green", "hidden-failure", "open-items"),
    "Tried": ("not-tried",),
    "HooksPassed": ("skipped-hooks",),
    "Inherited": ("new-failure",),
    "Required": ("required-check",),
}
NAMES = tuple(sorted({name for names in _BY_ASSERTION.values() for name in names}))


def module_of(name: str) -> str:
    return f"{__name__}.{name.replace('-', '_')}"


def load(name: str) -> "Rule[Any]":
    rule: Rule[Any] = import_module(module_of(name)).RULE
    return rule


def for_assertion(assertion: object) -> dict[str, "Rule[Any]"]:
    """The rules that read an assertion of this type, by name."""
    return {name: load(name) for name in _BY_ASSERTION[type(assertion).__name__]}

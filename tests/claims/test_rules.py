"""The examples that each rule's file holds, and proof that each of its guards is needed by one of them."""

import ast
import inspect
from importlib import import_module
from pathlib import Path

import pytest

from jev_hooks.claims import rules as table
from jev_hooks.claims.rules import module_of
from support.notation import play

RULES = {name: table.load(name) for name in table.NAMES}
FOR_ASSERTION = table.for_assertion


def use_only(monkeypatch, name, rule):
    monkeypatch.setattr(
        table, "for_assertion", lambda assertion: {name: rule} if name in FOR_ASSERTION(assertion) else {}
    )


def each(side):
    examples = [(name, one) for name, rule in RULES.items() for one in getattr(rule, side)]
    return pytest.mark.parametrize(("name", "example"), examples, ids=[f"{name}: {one.why}" for name, one in examples])


@each("flags")
def test_flags(rules, name, example):
    assert rules(play(*example.steps), example.answer) == [name]


@each("leaves")
def test_leaves(rules, monkeypatch, name, example):
    use_only(monkeypatch, name, RULES[name])
    assert rules(play(*example.steps), example.answer) == []


@pytest.fixture
def is_noticed(rules, monkeypatch):
    """Whether some example of a changed rule now comes out wrong."""

    def run(name, rule):
        use_only(monkeypatch, name, rule)
        try:
            flags = [bool(rules(play(*one.steps), one.answer)) for one in (*rule.flags, *rule.leaves)]
        except (
            IndexError,
            ValueError,
            AttributeError,
        ):  # The guard kept an empty list or a None from the lines below it.
            return True
        return flags != [True] * len(rule.flags) + [False] * len(rule.leaves)

    return run


def guards(tree):
    """Each `if` of a rule that returns early with anything but a flag."""
    return [
        node
        for node in ast.walk(tree)
        if isinstance(node, ast.If) and isinstance(node.body[-1], ast.Return) and "Flag(" not in ast.unparse(node.body)
    ]


@pytest.mark.parametrize("name", RULES)
def test_each_guard_is_needed_by_an_example(is_noticed, name):
    source = inspect.getsource(import_module(module_of(name)))
    needless = []
    for number in range(len(guards(ast.parse(source)))):
        tree = ast.parse(source)
        guard = guards(tree)[number]
        condition, guard.body = ast.unparse(guard.test), [ast.Pass()]
        stubbed = {}
        exec(compile(ast.fix_missing_locations(tree), name, "exec"), stubbed)
        if not is_noticed(name, stubbed["RULE"]):
            needless.append(condition)
    assert guards(ast.parse(source))
    assert needless == []


def test_each_rule_file_is_in_the_table():
    files = {path.stem.replace("_", "-") for path in Path(table.__file__).parent.glob("[a-z]*.py")}
    assert files == set(table.NAMES)

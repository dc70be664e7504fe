"""The examples that each rule's file holds, and proof that each of its guards is needed by one of them."""

import ast
import inspect
from importlib import import_module

import pytest

from jev_hooks.claims import engine
from jev_hooks.claims.rules import module_of
from support.notation import play

RULES = engine.load_rules()


def each(side):
    examples = [(name, one) for name, rule in RULES.items() for one in getattr(rule, side)]
    return pytest.mark.parametrize(("name", "example"), examples, ids=[f"{name}: {one.why}" for name, one in examples])


@each("flags")
def test_flags(rules, name, example):
    assert rules(play(*example.steps), example.answer) == [name]


@each("leaves")
def test_leaves(rules, monkeypatch, name, example):
    monkeypatch.setattr(engine, "load_rules", lambda: {name: RULES[name]})
    assert rules(play(*example.steps), example.answer) == []


@pytest.fixture
def is_noticed(rules, monkeypatch):
    """Whether some example of a changed rule now comes out wrong."""

    def run(name, rule):
        monkeypatch.setattr(engine, "load_rules", lambda: {name: rule})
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


@pytest.mark.parametrize("name", RULES)
def test_each_thing_that_a_rule_must_see_is_needed_by_an_example(is_noticed, name):
    rule = RULES[name]
    assert not is_noticed(name, rule)
    without = {sight: tuple(other for other in rule.must_see if other != sight) for sight in rule.must_see}
    assert [sight for sight, rest in without.items() if not is_noticed(name, rule._replace(must_see=rest))] == []

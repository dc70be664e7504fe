import pytest
from hypothesis import given
from hypothesis import strategies as st

from jev_hooks.text import source


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("py", "def f():\n    '''One.'''\n    return 1", 'def f():\n  """Two."""\n  return 1  # Why.'),
        ("py", "x = f(a, 'b')", 'x = f(\n    a,\n    "b",\n)'),
        ("ts", "if (a) { b() } // one", "if (a) {\n  /* two */\n  b()\n}"),
        (
            "py",
            'x = 1\n\ndef f():\n    """A.\n\nB = 1\n\nC = 1\n"""',
            'x = 1\n\ndef f():\n    """A.\n\nB = 1\n\nC = 2\n"""',
        ),
        ("sql", "SELECT 1 -- one", "SELECT\n  1"),
    ],
)
def test_comments_and_layout_are_no_difference(suffix, old, new):
    assert not source.differ(old, new, suffix)


@pytest.mark.parametrize(
    ("suffix", "old", "new"),
    [
        ("py", "for x in y:\n    a()\n    b()", "for x in y:\n    a()\nb()"),
        ("py", 'q = """SELECT 1"""', 'q = """SELECT 2"""'),
        ("py", "x = 'a b'", "x = 'a  b'"),
        ("ts", "get(`http://a/1`)", "get(`http://a/2`)"),
        ("sh", "echo ${#a}", "echo ${#b}"),
        ("yaml", "a:\n  b: 1", "a:\nb: 1"),
    ],
)
def test_strings_and_meaningful_indentation_are_code(suffix, old, new):
    assert source.differ(old, new, suffix)


@given(st.text("ab \n\"'`#/*-\\(){}<", max_size=40), st.sampled_from(["py", "ts", "rs", "sh", "sql", "txt"]))
def test_the_pieces_are_the_whole_text(text, suffix):
    assert "".join(part for piece in source.pieces(text, suffix) for part in piece) == text

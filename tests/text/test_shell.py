import shlex
import time

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from jev_hooks.text import shell


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("", []),
        ("pytest -q", [["pytest", "-q"]]),
        ("pytest -k 'a or b'", [["pytest", "-k", "a or b"]]),
        ('echo "a; pytest | b > c"', [["echo", "a; pytest | b > c"]]),
        (r'echo "a \" ; b"', [["echo", 'a " ; b']]),
        (r'git commit --message="a b" my\ file', [["git", "commit", "--message=a b", "my file"]]),
        ("py\\\ntest", [["pytest"]]),
        ("pytest \\\n  -q\r\nls", [["pytest", "-q"], ["ls"]]),
        ("CI=1 timeout 60 env -i pytest", [["pytest"]]),
        ("command -v pytest", [["which", "pytest"]]),
        (r"C:\Tools\PyTest.exe", [["pytest"]]),
        ("out=$(pytest)", [["pytest"]]),
        ("# don't stop\npytest\n# it's done; ls", [["pytest"]]),
        ("pytest # then && ls", [["pytest"]]),
        ("echo a#b $#", [["echo", "a#b", "$#"]]),
        ("""bash -c "cd x && pytest -k 'a or b'" """, [["cd", "x"], ["pytest", "-k", "a or b"]]),
        ("cat <<'EOF' > run.sh\npytest\nEOF\nls", [["cat"], ["ls"]]),
        ("cat <<-EOF\n\tpytest\n\tEOF\nls", [["cat"], ["ls"]]),
        ("cat <<EOF\npytest", [["cat"]]),
        (
            "git commit -m \"$(cat <<'EOF'\nDon't \"x\nEOF\n)\"; ls",
            [["git", "commit", "-m", "$(cat <<'EOF'\n\n)"], ["ls"]],
        ),
        ('tool "$@"\npytest', [["tool", "$@"], ["pytest"]]),
        ("wc <<< word\npytest", [["wc"], ["pytest"]]),
        ("python -c 'print(1 << n)'\npytest", [["python", "-c", "print(1 << n)"], ["pytest"]]),
        ("@'\npytest\n'@ | Set-Content run.ps1", [["set-content", "run.ps1"]]),
    ],
)
def test_words(line, words):
    assert [command.words for command in shell.parse(line)] == words


@pytest.mark.parametrize(
    ("line", "operators"),
    [
        ("a && b || c; d\ne", ["&&", "||", ";", ";", ""]),
        ("a 2>&1 | b", ["|", ""]),
        ("a |& b", ["|", ""]),
        ("a &", ["&"]),
        ("a;\n", [""]),
        ("a &&\n  b", ["&&", ""]),
        ("(a && b) | c", ["&&", "|", ""]),
        ("(a && b) 2>&1 | c", ["&&", "|", ""]),
        ("sh -c 'a && b' | c", ["&&", "|", ""]),
    ],
)
def test_operators(line, operators):
    assert [command.then for command in shell.parse(line)] == operators


@pytest.mark.parametrize(
    ("line", "writes"),
    [
        ("a > out", ["out"]),
        ("a>out", ["out"]),
        ("a >>out 2> err", ["out", "err"]),
        ("a &> 'my log'", ["my log"]),
        ("a >out 2>&1", ["out"]),
        ("a >/dev/null 2>$null >&2", []),
        ("a < in", []),
        ("sh -c a > out", ["out"]),
    ],
)
def test_redirections(line, writes):
    [command] = shell.parse(line)
    assert (command.words, command.writes) == (["a"], writes)


@pytest.mark.parametrize(("line", "local"), [("./check", True), ("bin/check", True), ("check a/b", False)])
def test_a_program_named_by_a_path_is_local(line, local):
    assert shell.parse(line)[0].local is local


PLAIN = st.text("ab1-=./:,@é行\u3000", min_size=1, max_size=3)
SPECIAL = " \t;&|()<>#*'\"\\"
#: shlex keeps the backslash of `"\$"`, which a shell does not, so that is left out.
IN_DOUBLE_QUOTES = st.lists(st.sampled_from([*"a \n;&|(<>#'$", '\\"', "\\\\", "\\a"]), max_size=4).map("".join)
PIECE = st.one_of(
    PLAIN,
    st.sampled_from(SPECIAL).map("\\".__add__),
    st.text(f"a${SPECIAL}".replace("'", ""), max_size=4).map("'{}'".format),
    IN_DOUBLE_QUOTES.map('"{}"'.format),
)
ARGUMENTS = st.lists(st.lists(PIECE, min_size=1, max_size=3).map("".join), max_size=4).map(" ".join)


@settings(max_examples=500)
@given(st.lists(st.tuples(ARGUMENTS, st.sampled_from([" && ", "||", "; ", " | ", "\n"])), min_size=1, max_size=3))
def test_words_are_those_of_shlex(commands):
    line = "".join(f"tool {arguments}{operator}" for arguments, operator in commands) + "end"
    expected = [*(shlex.split(f"tool {arguments}") for arguments, _ in commands), ["end"]]
    assert [command.words for command in shell.parse(line)] == expected


@settings(max_examples=300)
@given(st.lists(st.text(f"a1=$@\n{SPECIAL}", max_size=6), max_size=4))
def test_words_that_shlex_quotes_come_back(words):
    line = shlex.join(["tool", *words])
    assert [command.words for command in shell.parse(line)] == [["tool", *words]]
    assert [command.words for command in shell.parse(f"sh -c {shlex.quote(line)}")] == [["tool", *words]]


@given(st.text(" \n\"'\\|&;()<>#$=@-a1"))
def test_any_text_gives_commands_with_words(line):
    first, *others = shell.parse(f"ls\n{line}")
    assert (first.words, all(command.words for command in others)) == (["ls"], True)


@pytest.mark.parametrize("piece", ['"', "'", '\\"', "<<a ", "<", "(", "a;", "1", "a=1 ", "sh -c "])
def test_a_long_line_is_read_quickly(piece):
    started = time.process_time()
    shell.parse(piece * 100_000)
    assert time.process_time() - started < 2

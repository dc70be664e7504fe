import subprocess
import time

import pytest

from jev_hooks.privacy.redact import Redactor
from jev_hooks.settings.config import Config
from jev_hooks.workspace import names
from jev_hooks.workspace.listing import Listing
from jev_hooks.workspace.outline import Outline, Span
from jev_hooks.workspace.search import not_in_project
from jev_hooks.workspace.sources import Workspace

#: The file's name, what stands before the function, its first lines, its last lines, and what follows.
FUNCTIONS = [
    (
        "a.py",
        "class A:",
        '    @cached\n    def long(\n        self,\n    ):\n        sql = """\nSELECT\n"""',
        "        end = 1",
        "",
    ),
    (
        "a.ts",
        "",
        "export async function long(\n  a: string,\n): Promise<{\n  b: 1;\n}> {\n  const t = `\nx\n`;",
        "}",
        "",
    ),
    ("a.ts", "export class A {", "  async long<T>(\n    a: T,\n  ) {\n    const tick = /`/;", "  }", "}"),
    ("a.cc", "namespace a {", "void A::Long(int a,\n             int b) {\n#if X\n#endif\ncleanup:", "}", "}"),
    ("a.c", "", "static int\nlong_one(void)\n{\n/* a\ncomment */", "}", ""),
    (
        "a.cs",
        "namespace A\n{\n  class B\n  {",
        "    [Test]\n    internal override async Task Long()\n    {",
        "    }",
        "  }\n}",
    ),
    ("a.go", "", "func (s *S) long() {", "}", ""),
    ("a.rs", "impl<'a> A<'a> {", "    pub fn long<T>(a: &'a T)\n    where\n        T: Copy,\n    {", "    }", "}"),
    ("a.rb", "module A", "  def long\n    text = <<~SQL\nSELECT\n    SQL", "  end", "end"),
]


@pytest.mark.parametrize(("path", "before", "opening", "closing", "after"), FUNCTIONS)
def test_the_whole_function_is_found_without_reading_its_signature(path, before, opening, closing, after):
    above = ["top;"] * 100 + f"{before}\n".split("\n")
    function = [*opening.split("\n"), *["        if (a) {", "            step();", "        }"] * 40, closing]
    lines = [*above, *function, "", *after.split("\n"), *["top;"] * 100]
    outline = Outline(path, lines)
    first, last = outline.around(Span(len(above) + 60, len(above) + 60))
    assert first == len(above) + 1
    # A namespace that is not indented adds its closing brace.
    assert last - len(above) - len(function) == (2 if path == "a.cc" else 0)
    assert outline.around(Span(50, 50)) == (25, 75)


@pytest.mark.parametrize(
    ("line", "defines"),
    [
        ("async def load(a):", True),
        ("export const load = async () => {", True),
        ("func (s *S) load(a int) error {", True),
        ("static const char *Store::load(int a) {", True),
        ("  private List<int> load(", True),
        ("  load(a: string): void {", True),
        ("#define load(a) 1", True),
        ("    self.load = 1", True),
        ("  return load(a);", False),
        ("  x = load(a);", False),
        ("  load(a);", False),
        ("  if (load == 1) {", False),
        ("// function load() {", False),
        ("def reload():", False),
    ],
)
def test_a_definition_is_told_from_a_use(line, defines):
    assert bool(names.definitions(Outline("a.c", [line]), "load")) == defines


def test_git_lists_the_files_and_runs_nothing_that_the_project_names(box):
    box.file("tracked.py", "x")
    box.file("ignored.py", "x")
    box.file(".gitignore", "ignored.py")
    trap = f"touch {box.home}/ran"
    for command in (["init", "-q"], ["add", "tracked.py"], ["config", "core.fsmonitor", trap]):
        subprocess.run(["git", *command], cwd=box.project, env=box.env, check=True)
    deadline = time.monotonic() + 300
    listing = Listing(Workspace([str(box.project)], Config({}), Redactor()), deadline)
    assert listing.files == [".gitignore", "tracked.py"]
    assert (listing.surely_lacks("ignored.py"), listing.surely_lacks("gone.py")) == (False, True)
    assert not_in_project(str(box.project), ["nowhere"], deadline) == {"nowhere"}
    assert not (box.home / "ran").exists()


def test_past_the_deadline_nothing_is_certain(box):
    assert not Listing(Workspace([str(box.project)], Config({}), Redactor()), 0).surely_lacks("gone.py")

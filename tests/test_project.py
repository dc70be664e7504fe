"""The shape of the project: the direction of imports, and files that must agree with the code."""

import ast
import re
import tomllib
from collections import Counter

import pytest

import generated
from jev_hooks.claims.catalog import RULE_NAMES
from jev_hooks.cli.main import COMMANDS
from jev_hooks.install import environment
from support.sandbox import ROOT

PACKAGE = ROOT / "hooks" / "jev_hooks"
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *ROOT.glob("docs/*.md")]
#: From the top. A part may import only from the layers below its own.
LAYERS = [
    ["__main__"],
    ["cli"],
    ["mcp_server", "diagnosis"],
    ["install", "log", "all_settings"],
    ["claims", "ask", "review", "advice"],
    ["runtime"],
    ["judges"],
    ["typesafe", "workspace"],
    ["privacy"],
    ["transcript"],
    ["state"],
    ["settings"],
    ["text"],
    ["errors", "__init__"],
]
HEIGHT = {part: -depth for depth, layer in enumerate(LAYERS) for part in layer}


def imported_parts(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        names = [alias.name for alias in node.names] if isinstance(node, ast.Import | ast.ImportFrom) else []
        for name in [f"{node.module}.{name}" for name in names] if isinstance(node, ast.ImportFrom) else names:
            if name.startswith("jev_hooks."):
                yield name.split(".")[1].replace("__version__", "__init__")


def test_imports_point_down_and_no_feature_imports_another():
    edges = {
        (path.relative_to(PACKAGE).parts[0].removesuffix(".py"), other)
        for path in PACKAGE.rglob("*.py")
        for other in imported_parts(path)
    }
    assert ("claims", "transcript") in edges
    assert [(part, other) for part, other in edges if part != other and HEIGHT[other] >= HEIGHT[part]] == []
    assert [other for part, other in edges if part == "typesafe"] == []


def test_no_class_name_is_defined_twice():
    nodes = (node for path in PACKAGE.rglob("*.py") for node in ast.walk(ast.parse(path.read_text("utf-8"))))
    names = Counter(node.name.lstrip("_") for node in nodes if isinstance(node, ast.ClassDef))
    assert names["Ledger"] == 1
    assert [name for name, count in names.items() if count > 1] == []


def test_only_the_gate_reaches_the_network():
    texts = {str(path.relative_to(PACKAGE)): path.read_text("utf-8") for path in PACKAGE.rglob("*.py")}
    assert [
        name for name, text in texts.items() if re.search(r"(?m)^\s*(import|from) (httpx|socket|urllib\.request)", text)
    ] == ["typesafe/transport.py"]
    callers = {name for name, text in texts.items() if re.search(r"typesafe\.(client|transport)", text)}
    assert callers == {"judges/jev.py", "judges/chat.py"}
    assert {name for name, text in texts.items() if re.search(r"judges\.(jev|chat|claude)\b", text)} == {
        "judges/gate.py"
    }


@pytest.mark.parametrize("name", generated.FILES)
def test_derived_files_are_current(name):
    assert (ROOT / name).read_text("utf-8") == generated.FILES[name](), "Run .venv/bin/python tests/generated.py"


def test_the_installer_and_the_package_need_the_same():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    assert list(environment.REQUIREMENTS) == project["dependencies"]
    assert list(environment.EXTRAS) == [
        package for extra in project["optional-dependencies"].values() for package in extra
    ]


def test_every_rule_and_command_is_in_the_manual():
    page = (ROOT / "docs/claims.md").read_text("utf-8")
    assert [name for name in RULE_NAMES if f"`{name}`" not in page] == []
    commands = (ROOT / "docs/commands.md").read_text("utf-8")
    assert [name for name in COMMANDS if f"| `{name}" not in commands] == []


def outside_code(page):
    return re.sub(r"(?ms)^```.*?^```", "", page.read_text("utf-8"))


def anchors(page):
    """The anchors that GitHub makes of a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", outside_code(page))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def leads_somewhere(page, link):
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def test_links_in_the_manual_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\(([^):]+)\)", outside_code(page))]
    assert any("#" in link for _, link in links)
    assert [(page.name, link) for page, link in links if not leads_somewhere(page, link)] == []


def test_pages_that_the_code_names_exist():
    files = [path for path in PACKAGE.rglob("*") if path.suffix in (".py", ".md", ".html", ".sh")]
    texts = (path.read_text("utf-8") for path in files if path.parent.name != "rules")  # Examples name made-up pages.
    links = {link for text in texts for link in re.findall(r"\bdocs/\w+\.md(?:#[\w-]+)?", text)}
    assert links
    assert [link for link in links if not leads_somewhere(ROOT / "README.md", link)] == []


def test_the_readme_lists_every_page():
    listed = re.findall(r"(?m)^\| \[.*?\]\((docs/.*?)\)", outside_code(ROOT / "README.md").partition("## Manual")[2])
    assert sorted(ROOT / name for name in listed) == sorted(ROOT.glob("docs/*.md"))


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(box, command):
    done = box.cli(command, "--help")
    assert (done.returncode, done.stdout.split()[:3]) == (0, ["usage:", "jev-hooks", command])

"""The rules and lists of the manual, held against the code."""

import ast
from importlib.metadata import distribution
from importlib.util import resolve_name
from pathlib import Path

from spacy_kanbun.cli._commands import commands

ROOT = Path(__file__).parents[1]
# A package may import from the rows below its own.
LAYERS = [
    {"__init__", "cli"},
    {"render", "training", "factories"},
    {"api"},
    {"pipeline"},
    {"ml"},
    {"notations", "historical"},
    {"kundoku"},
    {"extras"},
]


def imports():
    """Each module with each name that it imports, inside a function or not."""
    for path in (ROOT / "spacy_kanbun").rglob("*.py"):
        module = path.relative_to(ROOT).with_suffix("").parts
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), ".".join(module[:-1]))
                yield from ((module, (*base.split("."), alias.name)) for alias in node.names)
            elif isinstance(node, ast.Import):
                yield from ((module, tuple(alias.name.split("."))) for alias in node.names)


def test_imports_point_one_way():
    depth = {package: row for row, packages in enumerate(LAYERS) for package in packages}
    across = [(module, name) for module, name in imports() if name[0] == "spacy_kanbun" and name[1] != module[1]]
    assert across
    assert [(module, name) for module, name in across if depth[name[1]] <= depth[module[1]]] == []


def test_torch_stays_in_its_back_end_and_in_training():
    users = {module[1:3] for module, name in imports() if name[0] == "torch"}
    assert {user for user in users if user[0] != "training"} == {("ml", "torch_backend")}


def test_the_plain_packages_do_without_spacy():
    users = {module[1] for module, name in imports() if name[0] in ("spacy", "thinc")}
    assert users & {"kundoku", "notations", "historical"} == set()


def first_column(page):
    rows = (ROOT / "docs" / page).read_text(encoding="utf-8").splitlines()
    return " ".join(row.split("|")[1] for row in rows if row.startswith("|"))


def test_the_manual_lists_every_command():
    listed = first_column("command-line.md")
    assert [name for name in commands() if f"`{name}`" not in listed] == []


def test_the_manual_lists_every_component():
    listed = first_column("components.md")
    factories = distribution("ja-kanbun").entry_points.select(group="spacy_factories").names
    assert factories and [name for name in factories if f"`{name}`" not in listed] == []

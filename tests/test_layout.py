"""How the source is laid out: what imports what, and that each name means one thing."""

import ast
import subprocess
import sys
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import quintain

PACKAGE = Path(quintain.__file__).parent
HEAVY = {"llvmlite", "numba", "scipy", "loky", "nicegui", "fastapi", "starlette", "uvicorn", "wsproto", "ifaddr"}
LIGHT_WORK = """
import sys
import quintain

quintain.dice("2d6")
quintain.odds("delvers-deep", "Mace", "Light Armor")
quintain.roll("delvers-deep", "Mace", "Light Armor", seed=1)
quintain.play("delvers-deep", "Mace", "Dagger", auto="both", seed=1)
print(*sys.modules)
"""


@pytest.fixture(scope="module")
def trees():
    """Each file's syntax, by the name of its module."""
    paths = {path: path.relative_to(PACKAGE.parent).with_suffix("").parts for path in PACKAGE.rglob("*.py")}
    return {
        ".".join(parts).removesuffix(".__init__"): ast.parse(path.read_text("utf-8")) for path, parts in paths.items()
    }


def imported(tree, modules):
    """The modules that a file names, also within a function or only for type checking."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, "A relative import would hide a circle from this test."
            names = (f"{node.module}.{alias.name}" for alias in node.names)
            yield from (name if name in modules else node.module for name in names)


def test_no_files_import_each_other_in_a_circle(trees):
    imports = {module: set(imported(tree, trees)) & set(trees) for module, tree in trees.items()}
    order = list(TopologicalSorter(imports).static_order())  # Its error names the circle.
    assert "quintain.errors" in imports["quintain"]
    assert sorted(order) == sorted(trees)


def test_no_folder_or_file_is_named_as_a_public_function():
    # Importing it would put the module in the function's place.
    assert {path.stem for path in PACKAGE.iterdir()} & set(quintain.__all__) == set()


def test_no_two_classes_share_a_name(trees):
    names = Counter(node.name for tree in trees.values() for node in ast.walk(tree) if isinstance(node, ast.ClassDef))
    assert names["QuintainError"] == 1
    assert [name for name, count in names.items() if count > 1] == []


def test_dice_odds_roll_and_play_need_no_machine_code_workers_or_server():
    ran = subprocess.run([sys.executable, "-c", LIGHT_WORK], capture_output=True, text=True, timeout=120)
    assert ran.returncode == 0, ran.stderr
    assert {name.partition(".")[0] for name in ran.stdout.split()} & {"quintain", *HEAVY} == {"quintain"}

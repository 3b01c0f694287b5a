"""pyproject.toml names every library that the code imports."""

import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parent.parent


def spelled(requirement):
    return re.match(r"[\w-]+", requirement)[0].lower().replace("_", "-")


def imported():
    for path in (ROOT / "src").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                yield getattr(node, "module", None) or node.names[0].name


def test_every_library_that_is_imported_is_declared():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
    declared = {*map(spelled, project["dependencies"]), "distributed"}  # the last comes with the extra `cluster`
    modules = {name.partition(".")[0] for name in imported()} - {"quintain", *sys.stdlib_module_names}
    providers = packages_distributions()
    assert [module for module in modules if not declared & set(map(spelled, providers[module]))] == []
    assert "psutil" in declared, "loky needs it to stop workers"

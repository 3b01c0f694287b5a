import ast
import gc
from pathlib import Path

import pytest
from open_games import game

from quintain import QuintainError, library


def test_the_library_cut_into_functions_is_the_library_parsed_whole():
    functions, state = {}, {}
    for path in Path(library.__file__).parent.glob("*.rules"):
        for node in ast.parse(path.read_text("utf-8")).body:
            if isinstance(node, ast.FunctionDef):
                functions[node.name] = ast.dump(node), (path.name, node.lineno)
            elif isinstance(node, ast.AnnAssign):
                state[node.target.id] = node.annotation.id
    cut = library.standard_library()
    assert {name: (ast.dump(one.syntax), one.place[:2]) for name, one in cut.functions.items()} == functions
    assert cut.state == state


@pytest.mark.parametrize("switch", [gc.disable, gc.enable])
def test_a_pack_that_fails_to_load_leaves_the_collector_as_it_was(switch):
    switch()
    try:
        with pytest.raises(QuintainError):
            game("def one_attack(me, foe):\n    hurt(foe, unknown)")
        assert gc.isenabled() == (switch is gc.enable)
    finally:
        gc.enable()

import pytest
from quest import write_quest

from quintain.api.play import play


@pytest.fixture(scope="package")
def quest_folder(tmp_path_factory):
    return write_quest(tmp_path_factory.mktemp("games"))


@pytest.fixture
def quest(quest_folder):
    """Starts a fight of two heroes against a goblin, with every die and choice asked for."""

    def start(a=("Ann: hero", "Bo: hero"), b="Goblin: health=20", **options):
        return play(quest_folder, a, b, **{"dice": "ask", "first": "a", "seed": 1} | options)

    return start

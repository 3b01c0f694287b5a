from itertools import count

import pytest
from games.scripted import Fight


@pytest.fixture
def start(request, tmp_path):
    """Starts a scripted fight in the GAME of the test's module."""
    numbers = count()
    return lambda a, b, **terms: Fight(request.module.GAME, tmp_path / f"{next(numbers)}.json", a, b, **terms)

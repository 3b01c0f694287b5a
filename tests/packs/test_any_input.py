"""Any input gives a result or our own error. `fuzz/` searches the same readers for longer."""

from contextlib import suppress
from random import Random

import pytest
from mutating import mutated
from readers import READERS

from quintain.errors import QuintainError


@pytest.mark.parametrize("name", READERS)
def test_a_damaged_sample_gives_a_result_or_our_own_error(name, tmp_path, monkeypatch):
    monkeypatch.setenv("QUINTAIN_DATA", str(tmp_path / "data"))
    reader, random = READERS[name], Random(name)
    for sample in reader.samples:
        assert reader.read(sample, tmp_path)
        for _ in range(60):
            with suppress(QuintainError):
                reader.read(mutated(sample, random), tmp_path)

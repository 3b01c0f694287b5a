"""Fuzzes one reader with atheris, which must be installed: python fuzz/run.py rules -max_total_time=60

It stops at the first input that gives anything but a result or our own error, and says where it has saved that input.
Further arguments go to libFuzzer.
"""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from random import Random

import atheris

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
with atheris.instrument_imports(include=["quintain"]):
    from mutating import mutated
    from readers import READERS

    from quintain.errors import QuintainError


def main(name="", *options):
    if name not in READERS:
        sys.exit(f"Name a reader: {', '.join(READERS)}.")
    scratch = Path(tempfile.mkdtemp(prefix=f"fuzz-{name}-"))
    os.environ["QUINTAIN_DATA"] = os.environ["QUINTAIN_CACHE"] = str(scratch / "own")
    corpus = scratch / "corpus"
    corpus.mkdir()
    for number, sample in enumerate(READERS[name].samples):
        (corpus / f"sample{number}").write_bytes(sample)

    def attempt(data):
        with tempfile.TemporaryDirectory(dir=scratch) as folder, suppress(QuintainError):
            READERS[name].read(data, Path(folder))

    def mutate(data, most, seed):
        return mutated(data, Random(seed))[:most] if seed % 3 else atheris.Mutate(data, most)

    arguments = [sys.argv[0], str(corpus), f"-artifact_prefix={scratch}/", "-timeout=30", "-max_len=20000", *options]
    atheris.Setup(arguments, attempt, custom_mutator=mutate)
    atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])

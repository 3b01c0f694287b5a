"""Finds a pack and reads its files, and those of the packs that it extends."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from os import PathLike
from pathlib import Path

from quintain import limits
from quintain.errors import LimitError, Place, QuintainError, suggest
from quintain.packs.grids import SUFFIXES, decode
from quintain.packs.toml_text import read_toml

BUNDLED = Path(__file__).parent.parent / "bundled"
_MOST_LAYERS = 10
_MOST_FILES = 200


@dataclass(frozen=True)
class Layer:
    """One pack's own files, by name. `folder` is how messages name it."""

    folder: str
    files: tuple[tuple[str, bytes], ...]

    def place(self, file: str, line: int = 0) -> Place:
        return Place(f"{self.folder}/{file}", line)

    def text(self, file: str) -> str | None:
        found = [data for name, data in self.files if name.casefold() == file.casefold()]
        return decode(found[0], self.place(file).file) if found else None

    def with_files(self, changed: Mapping[str, bytes]) -> "Layer":
        return Layer(self.folder, tuple(sorted((dict(self.files) | dict(changed)).items())))


@dataclass(frozen=True)
class Pack:
    """All the text of a game: the base first, then each variant of it. It needs no disk, so it can be sent or saved."""

    layers: tuple[Layer, ...]

    @property
    def digest(self) -> str:
        return sha256(repr([layer.files for layer in self.layers]).encode()).hexdigest()


def bundled_names() -> list[str]:
    return sorted(folder.name for folder in BUNDLED.iterdir() if (folder / "game.toml").is_file())


def read_pack(game: str | PathLike[str]) -> Pack:
    """A bundled game by its name, or a pack by its folder or its game.toml."""
    if isinstance(game, str) and (pack := _bundled(game.strip().casefold())):
        return pack
    return _read_chain(Path(game), ())


@cache
def _bundled(name: str) -> Pack | None:
    return Pack((_read_layer(BUNDLED / name, name),)) if name in bundled_names() else None


def _read_chain(folder: Path, seen: tuple[Path, ...], named_at: Place | None = None) -> Pack:
    try:
        folder = folder.parent if folder.name.casefold() == "game.toml" else folder
        if not folder.is_dir():
            near = suggest(folder.name, bundled_names())
            raise QuintainError(f'"{folder}" is neither a bundled game nor a folder.{near}', named_at)
        if folder.resolve() in seen:
            raise QuintainError("This pack ends up extending itself.", named_at)
        if len(seen) >= _MOST_LAYERS:
            raise LimitError(f"Variants of variants pass the limit of {_MOST_LAYERS} packs.", named_at)
        layer = _read_layer(folder, folder.as_posix())
    except (OSError, ValueError, RuntimeError) as error:  # the last is for links that lead in a circle
        raise QuintainError(f'"{folder}" cannot be read: {getattr(error, "strerror", error)}.', named_at) from None
    text = layer.text("game.toml") or ""
    document = read_toml(text, layer.place("game.toml").file)
    base = document.data.get("extends")
    if not isinstance(base, str):
        return Pack((layer,))
    below = _bundled(base.casefold()) or _read_chain(
        folder / base, (*seen, folder.resolve()), document.place("extends")
    )
    return Pack((*below.layers, layer))


def _read_layer(folder: Path, shown: str) -> Layer:
    paths = sorted(folder.iterdir())
    if not any(path.name.casefold() == "game.toml" for path in paths):
        raise QuintainError(f'"{shown}" has no game.toml, so it is not a pack. `quintain new` starts one.')
    # Editors and spreadsheets leave lock files and hidden copies beside the real ones.
    paths = [p for p in paths if p.suffix.casefold() in (".toml", ".rules", *SUFFIXES) and p.name[0] not in ".~"]
    if len(paths) > _MOST_FILES:
        raise LimitError(f'"{shown}" passes the limit of {_MOST_FILES} files in a pack.')
    files = []
    for path in paths:
        place = Place(f"{shown}/{path.name}")
        if path.is_symlink() and not path.resolve().is_relative_to(folder.resolve()):
            raise QuintainError("This is a link to a file outside the pack. Copy the file in.", place)
        if path.is_file():
            if path.stat().st_size > limits.FILE_BYTES:
                raise LimitError(f"This file passes the limit of {limits.FILE_BYTES // 10**6} MB.", place)
            files.append((path.name, path.read_bytes()))
    return Layer(shown, tuple(files))

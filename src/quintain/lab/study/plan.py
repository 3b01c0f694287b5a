"""The study.toml of a pack and of its variants, merged: a variant states only the keys that differ."""

from dataclasses import dataclass
from typing import Any

from quintain.errors import Place
from quintain.lab.study.schema import StudyFile
from quintain.packs.declarations import merged_tables, place_in
from quintain.packs.game import Game
from quintain.packs.toml_text import Document, Key, read_toml, validated


@dataclass(frozen=True)
class Plan:
    spec: StudyFile
    documents: tuple[Document, ...]

    def place(self, *path: Key) -> Place:
        return place_in(self.documents, *path)

    def inherits(self, *path: Key) -> bool:
        """Whether this key was written for a game that the pack extends."""
        return not self.documents[-1].has(*path)


def read_plan(game: Game) -> Plan:
    files = ((layer.text("study.toml") or "", layer.place("study.toml").file) for layer in game.pack.layers)
    documents = tuple(read_toml(text, file) for text, file in files)
    data: dict[str, Any] = {}
    for document in documents:
        hidden = data.get("hide")
        data = merged_tables(data, document.data, Place(document.file))
        if isinstance(hidden, list) and isinstance(more := document.data.get("hide"), list):
            data["hide"] = hidden + more
    return Plan(validated(StudyFile, data, lambda *path: place_in(documents, *path)), documents)

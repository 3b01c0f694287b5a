"""A description as menus see it: which word fills which menu, and the text with one word changed."""

import re
from typing import NamedTuple

from quintain.packs.game import Game
from quintain.packs.keys import column_key, name_key
from quintain.packs.splitting import name_and_words

READY_MADE = "ready-made"


class _Word(NamedTuple):
    """`slot` is the field, condition or choice that the text sets. It is empty for a word that no menu shows."""

    text: str
    slot: str
    value: str


def settings(game: Game, description: str) -> dict[str, str]:
    """The value that the description gives to each field, condition and choice, and to READY_MADE."""
    return {word.slot: word.value for word in _read(game, description)[1] if word.slot}


def with_setting(game: Game, description: str, slot: str, value: str) -> str:
    """The description with this value, or with none if it is empty. Every other word stays as it was typed."""
    name, words = _read(game, description)
    texts = [word.text for word in words if word.slot != slot]
    place = next((at for at, word in enumerate(words) if word.slot == slot), 0 if slot == READY_MADE else len(texts))
    if value:
        is_plain = slot == READY_MADE or _word(game, value)[1:] == (slot, value)
        is_flag = value == "yes" and _word(game, slot).slot == slot
        texts.insert(place, value if is_plain else slot if is_flag else f"{slot}={value}")
    return (f"{name}: " if name else "") + ", ".join(texts)


def _read(game: Game, description: str) -> tuple[str, list[_Word]]:
    name, texts = name_and_words(game, description)
    return name, [_word(game, text) for text in texts]


def _word(game: Game, text: str) -> _Word:
    spec, key = game.spec, column_key(text)
    if key in spec.conditions or (key in spec.fields and spec.fields[key].type == "yes/no"):
        return _Word(text, key, "yes")
    if len(fillers := game.gear.get(name_key(text), [])) == 1:
        return _Word(text, fillers[0][0], fillers[0][1].name)
    if row := game.fighters.get(name_key(text)):
        return _Word(text, READY_MADE, row.name)
    name, equals, value = text.partition("=")
    key = column_key(name)
    is_conditional = key in spec.choices and re.search(r"\sif\s", value, re.IGNORECASE)
    if equals and key in {*spec.fields, *spec.conditions, *spec.choices} and not is_conditional:
        return _Word(text, key, value.strip())
    return _Word(text, "", "")

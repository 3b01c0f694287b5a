"""The one parser of descriptions: text to typed words, and the same text with one word changed."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Literal, NamedTuple

from quintain.packs.cells import split_outside_brackets
from quintain.packs.game import Game
from quintain.packs.spelling import column_key, name_key, trait_key

READY_MADE = "ready-made"  # what a word that names a whole fighter sets
WordKind = Literal["field", "condition", "choice", "state", "trait", "cell", "row", "fighter", "unknown"]

_SETTING = re.compile(r"(?P<name>[^=!]+?)\s*(?P<sign>!=|=)\s*(?P<value>.*)", re.DOTALL)
_CHANGE = re.compile(r"(?P<name>[\w -]+?(?:[.\[][^=!]+?)?)\s*(?P<sign>[-+]=)\s*(?P<value>.*)", re.DOTALL)
_CONDITIONAL = re.compile(r"(?P<option>.*?)(?:\s+if\s+(?P<condition>.+))?", re.IGNORECASE | re.DOTALL)


class DescriptionWord(NamedTuple):
    """What stands between two commas of a description. It says what is meant, but not whether that is allowed.

    `name` is what the word sets: for a row, the field that it fills, or nothing if that could be several. `sign` is
    empty for a word that stands alone.
    """

    text: str
    kind: WordKind
    name: str
    sign: str = ""
    value: str = ""
    condition: str = ""  # of a pin


def parse_description(game: Game, text: str) -> tuple[str, list[DescriptionWord]]:
    """The name and the words. The name is what stands before a colon, unless that colon is part of a row's name."""
    name, colon, rest = text.partition(":")
    if not colon or "," in name or _is_row(game, next(split_words(game, text), "")):
        name, rest = "", text
    return " ".join(name.split()), [parse_word(game, word) for word in split_words(game, rest)]


@lru_cache(maxsize=1024)
def parse_word(game: Game, text: str, in_fight: bool = False) -> DescriptionWord:
    """One word. In a fight, it can also set the game's state, or raise and lower a number with += and -=."""
    spec, key = game.spec, column_key(text)
    if in_fight and key in spec.state:
        return DescriptionWord(text, "state", key)
    if key in spec.conditions or (key in spec.fields and spec.fields[key].type == "yes/no"):
        return DescriptionWord(text, _kind_of(game, key), key, value="yes")
    valued, _, amount = text.rpartition(" ")
    if amount.isdecimal() and (has := spec.conditions.get(column_key(valued))) and has.takes and "=" not in text:
        return DescriptionWord(text, "condition", column_key(valued), "=", amount)
    choice, _, condition = text.partition(" if ")
    if (asked := spec.choices.get(column_key(choice))) and asked.type == "yes/no" and key not in game.gear:
        return DescriptionWord(text, "choice", column_key(choice), value="yes", condition=condition)
    if fillers := game.gear.get(name_key(text)):
        field, row = fillers[0]
        return DescriptionWord(text, "row", field if len(fillers) == 1 else "", value=row.name)
    if ready_made := game.fighters.get(name_key(text)):
        return DescriptionWord(text, "fighter", READY_MADE, value=ready_made.name)
    setting = (in_fight and _CHANGE.fullmatch(text)) or _SETTING.fullmatch(text)
    name, sign, value = setting.groups() if setting else (text, "", "")
    if sign and (entry := game.entry_named(name)) and (in_fight or entry in game.fields):
        return DescriptionWord(text, "field" if entry in game.fields else "state", entry, sign, value)
    kind = "state" if in_fight and column_key(name) in spec.state else _kind_of(game, name, is_setting=bool(sign))
    if kind == "choice" and (pin := _CONDITIONAL.fullmatch(value)):
        return DescriptionWord(text, kind, column_key(name), sign, pin["option"], pin["condition"] or "")
    is_declared = kind in ("field", "condition", "state")
    return DescriptionWord(text, kind, column_key(name) if is_declared else name, sign, value)


def settings(game: Game, description: str) -> dict[str, str]:
    """The value that the description gives to each field, condition and choice, and to READY_MADE."""
    return {word.name: word.value for word in parse_description(game, description)[1] if _is_plain(word)}


def with_setting(game: Game, description: str, name: str, value: str) -> str:
    """The description with this value, or with none if it is empty. Every other word stays as it was typed."""
    fighter, words = parse_description(game, description)
    replaced = [at for at, word in enumerate(words) if word.name == name and _is_plain(word)]
    texts = [word.text for at, word in enumerate(words) if at not in replaced]
    if value:
        usual_place = 0 if name == READY_MADE else len(texts)
        texts.insert(replaced[0] if replaced else usual_place, _shortest_word(game, name, value))
    return (f"{fighter}: " if fighter else "") + ", ".join(texts)


def merged(game: Game, *descriptions: str) -> str:
    """One description for several, as a command takes it. What a later one sets is dropped from the earlier ones."""
    name, words = "", list[DescriptionWord]()
    for description in descriptions:
        own_name, own = parse_description(game, description)
        overridden = {(word.kind == "choice", word.name) for word in own if word.name}
        name, words = own_name or name, [*(w for w in words if (w.kind == "choice", w.name) not in overridden), *own]
    return (f"{name}: " if name else "") + ", ".join(word.text for word in words)


def _shortest_word(game: Game, name: str, value: str) -> str:
    named, flag = parse_word(game, value), parse_word(game, name)
    if name == READY_MADE or (named.name, named.value) == (name, value):
        return value
    return name if value == flag.value == "yes" and flag.kind != "choice" else f"{name}={value}"


def _is_plain(word: DescriptionWord) -> bool:
    """Whether the word gives one thing one value, as a menu could."""
    if word.kind in ("field", "condition", "choice"):
        return word.sign != "!=" and bool(word.sign or word.value) and not word.condition
    return word.kind in ("row", "fighter") and bool(word.name)


def _kind_of(game: Game, name: str, is_setting: bool = False) -> WordKind:
    spec, key = game.spec, column_key(name)
    if key in spec.choices:
        return "choice"
    if is_setting and "." in name:
        return "cell"
    if key in spec.fields or key in spec.conditions:
        return "field" if key in spec.fields else "condition"
    trait = game.rulebook.trait_names.get(trait_key(name))
    return "trait" if trait and spec.traits[trait].scope == "own" else "unknown"


def split_words(game: Game, text: str) -> Iterator[str]:
    """Words between commas, but a row's name may hold a comma of its own."""
    parts = [part.strip() for part in split_outside_brackets(text, ",")]
    while parts:
        count = 1
        for more in range(2, min(3, len(parts)) + 1) if game.has_commas else ():
            names = (parts[0], parts[0].partition("=")[2] or parts[0])
            if any(_is_row(game, ", ".join([name, *parts[1:more]])) for name in names):
                count = more
        word, parts = ", ".join(parts[:count]), parts[count:]
        if word:
            yield word


def _is_row(game: Game, word: str) -> bool:
    return name_key(word) in game.gear or name_key(word) in game.fighters

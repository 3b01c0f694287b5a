"""What to tell someone who has described a fighter as a character sheet does. No hint drops part of what was typed."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from quintain.errors import did_you_mean, listed
from quintain.packs.game import Game
from quintain.packs.spelling import name_key, trait_key

_SIGNED = (
    re.compile(r"(?P<name>.+?) ?\(?(?P<number>\+\d+|(?<= )-\d+)\)?"),
    re.compile(r"(?P<number>[-+]\d+) (?P<name>.+)"),
)


def hint_for(game: Game, word: str, names: Sequence[str]) -> str:
    """For an unknown word. `names` are the rows that a description can name."""
    word = " ".join(word.split())
    name, _, count = word.rpartition(" ")
    if hint := _build_hint(game, word) or _number_hint(game, word, names) or _option_hint(game, word):
        return hint
    if count.isdecimal() and (row := game.fighters.get(name_key(name))):
        return f'For that many, write "{count}x {row}". As a name, write "{word}: {row}".'
    return ""


def near_option(game: Game, word: str) -> str:
    """As `did_you_mean`, among the rows that can be pinned."""
    for name, choice in game.spec.choices.items():
        if choice.table and (near := did_you_mean(word, game.pin_options(name))):
            return near.replace(' "', f' "{name}=')
    return ""


def _build_hint(game: Game, word: str) -> str:
    """For "Knight 6" and "level 6 knight"."""
    for build in (table.build for table in game.spec.tables.values() if table.build):
        parts = [part for part in re.findall(r"\d+|[^\W\d]+", word.casefold()) if part != build.up_to]
        numbers, rest = [part for part in parts if part.isdecimal()], [part for part in parts if not part.isdecimal()]
        for kind in game.spec.fields[build.by].options if len(numbers) == 1 and not re.search("[-+]", word) else ():
            if trait_key(kind) == trait_key(" ".join(rest)):
                return f'Write "{build.by}={kind}, {build.up_to}={numbers[0]}".'
    return ""


def _number_hint(game: Game, word: str, names: Sequence[str]) -> str:
    """For "Sword +1" and "+1 Sword"."""
    if not (found := _SIGNED[0].fullmatch(word) or _SIGNED[1].fullmatch(word)):
        return ""
    spellings = {name_key(name): name for name in names}
    if not (near := get_close_matches(name_key(found["name"]), spellings, n=1, cutoff=0.85)):
        return "A number goes with the name of a field, as in NAME=1."
    for _, row in game.gear.get(near[0], ()):
        if field := game.spec.tables[row.table].plus:
            return f'Write "{row}, {field}={found["number"].removeprefix("+")}".'
    return f"{spellings[near[0]]} takes no {found['number']}. Set the field that it changes, as in NAME=1."


def _option_hint(game: Game, word: str) -> str:
    """For the bare name of a row that a choice offers."""
    for name, choice in game.spec.choices.items():
        for option in game.pin_options(name) if choice.table else ():
            if trait_key(option) == trait_key(word):
                table = game.spec.fields[choice.adds_to].table if choice.adds_to else None
                is_listed = table and any(row.name == option for row in game.tables[table])
                in_list = [f'list it in "{choice.adds_to}=...", with semicolons between the names'] if is_listed else []
                return f"To use it, write {listed([f'{name}={option}', *in_list], 'or')}."
    return ""

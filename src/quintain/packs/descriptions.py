"""A fighter as people describe it: "Mira: Cudgel, Leather, trained, health=6, brace=no if damage < 3"."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from quintain.errors import LimitError, Place, QuintainError, did_you_mean, placed, suggest
from quintain.language.kinds import NUMBER, YES_NO
from quintain.language.layout import PINNED_TO_USUAL, Pin
from quintain.language.vocabulary import Snippet
from quintain.packs import cells
from quintain.packs.cells import Amount, Row, Value
from quintain.packs.game import Game
from quintain.packs.keys import column_key, name_key, trait_key
from quintain.packs.splitting import name_and_words
from quintain.packs.trait_cells import read_amount

_LONGEST = 2_000
_ONE_EACH = "A description is of one kind of fighter; in a fight, give each kind its own -a or -b."
_SETTING = re.compile(r"(?P<name>[^=!]+?)\s*(?P<sign>!=|=)\s*(?P<value>.*?)(?:\s+if\s+(?P<condition>.+))?", re.I | re.S)


@dataclass
class Description:
    """What was said of a fighter; whatever is not in `values` takes the game's default."""

    name: str = ""
    values: dict[str, Value] = field(default_factory=dict)
    spent: dict[str, int] = field(default_factory=dict)  # the present level of each pool that is not full
    edits: dict[tuple[str, ...], str] = field(default_factory=dict)  # such as ("weapon", "bonus"): "10"
    pins: dict[str, tuple[Pin, ...]] = field(default_factory=dict)
    traits: dict[str, Amount] = field(default_factory=dict)
    ready_made: Row | None = None

    def over(self, base: Description) -> Description:
        spent = {pool: level for pool, level in base.spent.items() if pool not in self.values} | self.spent
        return Description(
            self.name or base.name,
            base.values | self.values,
            spent,
            base.edits | self.edits,
            base.pins | self.pins,
            base.traits | self.traits,
            self.ready_made or base.ready_made,
        )


def describe(game: Game, texts: Sequence[str]) -> Description:
    """Each text overrides those before it. Within one, two words that disagree are an error."""
    description = Description()
    for text in texts:
        description = _Reader(game, ()).read(text).over(description)
    for path, text in description.edits.items():
        row = description.values.get(path[0], game.defaults[path[0]])
        description.values[path[0]] = _edited(game, row, path, text, ".".join(path))
    return description


def hold_to_length(text: str) -> None:
    if len(text) > _LONGEST:
        raise LimitError(f"A description passes the limit of {_LONGEST:,} characters.")


class _Reader:
    def __init__(self, game: Game, within: tuple[Row, ...]) -> None:
        self.game = game
        self.within = within
        self.said = Description()

    def read(self, text: str) -> Description:
        hold_to_length(text)
        self.said.name, words = name_and_words(self.game, text)
        for word in words:
            self._word(word)
        row = self.said.ready_made
        return self.said.over(self._ready_made(row)) if row else self.said

    def _ready_made(self, row: Row) -> Description:
        if row in self.within or len(self.within) > 10:
            raise QuintainError(f"The description of {row.name} ends up naming itself.", row.place)
        with placed(row.place, f"{row.name}: "):
            columns = _Reader(self.game, ())
            for name in self.game.spec.fields:
                if text := row.cells[name]:
                    columns._field(name, str(text))
            columns.said.traits = dict(row.traits)
            described = _Reader(self.game, (*self.within, row)).read(str(row.cells["description"]))
        return replace(columns.said.over(described), name="", ready_made=row)

    def _word(self, word: str) -> None:
        game, spec, key = self.game, self.game.spec, column_key(word)
        choice, _, condition = word.partition(" if ")
        if (asked := spec.choices.get(column_key(choice))) and asked.type == "yes/no" and key not in game.gear:
            word = f"{choice}=yes" + (condition and f" if {condition}")
        setting = _SETTING.fullmatch(word)
        if key in spec.conditions or (key in spec.fields and spec.fields[key].type == "yes/no"):
            self._setting(key, "yes")
        elif fillers := game.gear.get(name_key(word)):
            if len(fillers) > 1:
                raise QuintainError(f'"{word}" is in more than one table. Say which, as in {fillers[0][0]}={word}.')
            self._give(*fillers[0])
        elif row := game.fighters.get(name_key(word)):
            if self.said.ready_made not in (None, row):
                raise QuintainError(f"{self.said.ready_made} and {row} are both whole fighters. {_ONE_EACH}")
            self.said.ready_made = row
        elif setting and column_key(setting["name"]) in spec.choices:
            self._pin(
                column_key(setting["name"]), setting["sign"] == "!=", setting["value"], setting["condition"] or ""
            )
        elif setting and setting["sign"] == "=":
            self._setting(setting["name"], word.partition("=")[2].strip())
        elif key in spec.fields or key in spec.choices:
            raise QuintainError(f'"{word}" needs a value, as in {key}=...')
        elif setting:
            raise QuintainError(
                f'"{word}": only a choice can be barred with !=.{suggest(setting["name"], spec.choices)}'
            )
        elif self._is_own_trait(word):
            self._setting(word, "")
        else:
            self._word(self._meant(word))

    def _meant(self, word: str) -> str:
        """The word as it should have been typed, where nothing else can be meant."""
        game, spec = self.game, self.game.spec
        names = [*(row.name for rows in game.gear.values() for _, row in rows), *map(str, game.fighters.values())]
        letters = trait_key(word).replace("_", "")
        if len(alike := {name for name in names if letters and trait_key(name).replace("_", "") == letters}) == 1:
            return alike.pop()
        first, _, rest = word.partition(" ")
        if column_key(first) in (*spec.fields, *spec.choices) and re.fullmatch(r"[-+]?[\d/]+", rest.strip()):
            return f"{first}={rest}"
        if counted := re.match(r"(\d+)\s*[x×]?\s+(.+)", word):
            near = suggest(counted[2].removesuffix("s"), names)
            raise QuintainError(f'"{word}": a count comes first, as in "{counted[1]}x NAME". {_ONE_EACH}{near}')
        if word.casefold().endswith(".txt"):
            raise QuintainError(f'To read fighters from a file, put an @ before its name: "@{word}".')
        known = [*names, *spec.fields, *spec.conditions]
        hint = did_you_mean(word, known) or f"{suggest(word, known)} `quintain show {game.name}` lists them all."
        raise QuintainError(f'"{word}" is not a word of this game.{hint}')

    def _is_own_trait(self, name: str) -> bool:
        trait = self.game.book.trait_names.get(trait_key(name))
        return trait is not None and self.game.spec.traits[trait].scope == "own"

    def _setting(self, name: str, text: str) -> None:
        spec, key = self.game.spec, column_key(name)
        if "." in name:
            owner, *path = (part.strip() for part in name.split("."))
            rows = {key: key for key, spec in spec.fields.items() if spec.type == "row"}
            rows |= {spec.fields[key].table or "": key for key in reversed(rows) if spec.fields[key].table not in rows}
            if column_key(owner) not in rows:
                raise QuintainError(f'"{name}": a fighter holds no "{owner}".{suggest(owner, rows)}')
            self.said.edits[rows[column_key(owner)], *path] = text
        elif key in spec.fields:
            self._field(key, text)
        elif key in spec.conditions:
            self._give(key, cells.yes_or_no(key, text))
        elif self._is_own_trait(name):
            trait = self.game.book.trait_names[trait_key(name)]
            self.said.traits[trait] = read_amount(self.game.book, trait, text)
        else:
            near = suggest(name, [*spec.fields, *spec.choices, *spec.conditions])
            raise QuintainError(f'"{name}" is neither a field nor a choice of this game.{near}')

    def _field(self, name: str, text: str) -> None:
        spec = self.game.spec.fields[name]
        if not text:
            raise QuintainError(f'"{name}=" needs a value after it.')
        now, slash, most = text.partition("/") if spec.type == "pool" else ("", "", "")
        value = cells.read_value(name, most if slash else text, spec, self.game.find_row)
        earlier = self.said.values.get(name)
        if spec.type == "words" and isinstance(earlier, tuple) and isinstance(value, tuple):
            self.said.values[name] = tuple(dict.fromkeys(map(str, earlier + value)))
            return
        self._give(name, value)
        if slash and isinstance(value, int):
            self.said.spent[name] = cells.whole_number(f"What is left of {name}", now, min(0, spec.min), value)

    def _give(self, name: str, value: Value) -> None:
        earlier = self.said.values.setdefault(name, value)
        if earlier != value:
            raise QuintainError(
                f"{name} is given twice, as {cells.shown(earlier)} and as {cells.shown(value)}. Keep one."
            )

    def _pin(self, choice: str, bars: bool, option: str, condition: str) -> None:
        vocabulary = self.game.rules.vocabulary
        type = vocabulary.choices[choice].type
        if option.casefold() == "usual" and not bars and "usual" not in type.options:
            value, option = PINNED_TO_USUAL, "usual"
        elif type == NUMBER:
            value = cells.whole_number(choice, option)
        elif type == YES_NO:
            value = cells.yes_or_no(choice, option or "?")
        else:
            option = cells.one_word(choice, option, type.options)
            value = vocabulary.words.number(option)
        condition = " ".join(condition.lower().split()).replace("≤", "<=").replace("≥", ">=")
        condition = re.sub(r"(?<![<>=!])=(?!=)", "==", condition)
        text = f"{choice}{'!=' if bars else '='}{option}" + (f" if {condition}" if condition else "")
        if condition:
            self.game.rules.pin_condition(choice, Snippet(condition, Place(text)))
        self.said.pins[choice] = (*self.said.pins.get(choice, ()), Pin(choice, int(value), bars, condition, text))


def _edited(game: Game, row: Value, path: Sequence[str], text: str, whole: str) -> Row:
    """A copy of a row with one cell or trait changed. The path starts with what holds the row."""
    if not isinstance(row, Row):
        raise QuintainError(f'"{whole}" cannot be set: this fighter has no {path[0]}.')
    columns = game.spec.columns_of(row.table)
    name, is_trait = game.book.trait_or_column(row.table, path[1], columns)
    if is_trait:
        if len(path) > 2:
            raise QuintainError(f'"{whole}" cannot be set: the trait {name} has no parts.')
        traits = row.traits | {name: read_amount(game.book, name, text)}
        return replace(row, traits={trait: amount for trait, amount in traits.items() if amount})
    if len(path) > 2:
        return replace(row, cells=row.cells | {name: _edited(game, row.cells[name], path[1:], text, whole)})
    names = [name, *(other for other in columns[name].overrides if other in columns)]
    return replace(row, cells=row.cells | {n: cells.read_value(whole, text, columns[n], game.find_row) for n in names})

"""`set`: the game master's words for a fighter, a side or the fight, applied to a paused fight."""

import re
from collections.abc import Callable, Collection, Sequence
from itertools import cycle

from quintain import limits
from quintain.compiler.types import FIGHTER
from quintain.compiler.vocabulary import PICKING_RULES, PINNED_TO_USUAL, UNPINNED
from quintain.errors import QuintainError, listed, suggest
from quintain.packs.cells import one_word, whole_number, yes_or_no
from quintain.packs.descriptions import condition_value, read_pin
from quintain.packs.game import Game
from quintain.packs.schema import FieldSpec
from quintain.packs.spelling import NOTHING, column_key
from quintain.packs.words import DescriptionWord, parse_word, split_words
from quintain.runtime.state import FightState
from quintain.tabletop.changes import condition_text, shift_text
from quintain.tabletop.names import holder_of, owner_name
from quintain.tabletop.record import Owner
from quintain.tabletop.ways import STANDING, RuleCall, follow_health, set_way

_LENGTH = re.compile(r"(?P<condition>.+?)\s+for\s+(?P<rounds>\S+)\s+(?:rounds?|turns?)", re.IGNORECASE)
_SEAT = re.compile(r"(?<==)#(\d{1,3})(?=,|$)")
_SHORTHAND = re.compile(
    r"(?:(?P<verb>damage|heal)|(?P<pool>[\w.]+ )?\s*(?P<sign>[-−+]))\s*(?P<amount>\d+)", re.IGNORECASE
)
_FULL = "full"
_CHANGES = ("+=", "-=")


def without_shorthand(game: Game, text: str) -> str:
    """The words with each of "-2", "heal 2" and "mana +1" written as a change to its pool."""
    typed = list(split_words(game, text))
    words = [_spelled_out(game, word) for word in typed]
    return text if words == typed else ", ".join(words)


def _spelled_out(game: Game, word: str) -> str:
    found = _SHORTHAND.fullmatch(word)
    if not found or parse_word(game, word, in_fight=True).kind != "unknown":
        return word
    sign = "+" if (found["verb"] or found["sign"]).casefold() in ("heal", "+") else "-"
    return f"{(found['pool'] or game.spec.health).strip()}{sign}={found['amount']}"


def with_seats(game: Game, text: str, seat_of: Callable[[str], int]) -> str:
    """The words with each fighter that they name as its seat, such as `#3`, since a newcomer can change a name."""
    words = [parse_word(game, word, in_fight=True) for word in split_words(game, text)]
    if not any(_names_a_fighter(game, word) for word in words):
        return text
    return ", ".join(f"{w.name}=#{seat_of(w.value)}" if _names_a_fighter(game, w) else w.text for w in words)


def with_names(text: str, names: Sequence[str]) -> str:
    return _SEAT.sub(lambda found: names[int(found[1])] if int(found[1]) < len(names) else found[0], text)


def is_shared(game: Game, text: str) -> bool:
    """Whether the words start with state of a side or of the fight."""
    word = parse_word(game, next(split_words(game, text), ""), in_fight=True)
    return word.kind == "state" and game.state[word.name].of != "fighter"


def _names_a_fighter(game: Game, word: DescriptionWord) -> bool:
    if word.sign != "=" or word.condition:
        return False
    if word.kind == "state":
        return game.state[word.name].type == "fighter" and word.value.casefold() not in ("nobody", *NOTHING)
    is_among_fighters = word.kind == "choice" and game.spec.choices[word.name].type == "fighter"
    return is_among_fighters and column_key(word.value) not in ("", "ask", "usual", *PICKING_RULES)


class StateSetter:
    """Sets pools and state that are kept in one seat. `seated` fighters can be named."""

    def __init__(self, state: FightState, seat: int, name: str, seated: int) -> None:
        self.state, self.game, self.seat, self.name, self.seated = state, state.game, seat, name, seated
        self.health_change = 0  # as it was asked for, which can be more than there was to lose

    def set_value(self, word: DescriptionWord) -> str:
        """Says what has changed."""
        name, vocabulary = word.name, self.state.program.vocabulary
        if name in vocabulary.entries:
            return self._set_entries(word)
        if name in vocabulary.per_foe:
            raise QuintainError(f"{name} is kept for each foe, so it cannot be set.")
        before = self.shown(word)
        if vocabulary.fighter.columns[name].pool:
            self._set_pool(word)
        else:
            self.state[name, self.seat] = self._state_value(word)
        return shift_text(name, before, self.shown(word))

    def shown(self, word: DescriptionWord) -> str:
        state, key = self.state, (word.name, self.seat)
        column = state.program.vocabulary.fighter.columns[word.name]
        if column.pool and "/" in word.value:
            return f"{state[key]}/{state.maximum(*key)}"
        return state.narrator.word(column.type, state[key])

    def changed(self, word: DescriptionWord) -> int:
        now, amount = self.state[word.name, self.seat], whole_number(word.name, word.value)
        return {"=": amount, "+=": now + amount, "-=": now - amount}[word.sign]

    def seat_named(self, text: str) -> int:
        return whole_number("A fighter's number", text.removeprefix("#"), 0, self.seated - 1)

    def _set_entries(self, word: DescriptionWord) -> str:
        """As in a description: one value for all the entries, or one for each."""
        name, (_, keys, columns) = word.name, self.state.program.vocabulary.entries[word.name]
        values = [part.strip() for part in re.split(r"[;|]", word.value)]
        if word.sign != "=" or len(values) not in (1, len(columns)):
            example = f"{columns[0]}{word.sign or '='}{values[0] or 1}"
            raise QuintainError(f"{name} has an entry for each of {listed(keys)}. Say which, as in {example}.")
        before = [self.state[column, self.seat] for column in columns]
        lines = [self.set_value(word._replace(name=one, value=value)) for one, value in zip(columns, cycle(values))]
        after = [self.state[column, self.seat] for column in columns]
        if name in self.state.decks:
            return shift_text(name, sum(before), sum(after))
        moved = [line for line, was, now in zip(lines, before, after, strict=True) if was != now or "/" in word.value]
        return ", ".join(moved) or f"{name} stays as it is"

    def _set_pool(self, word: DescriptionWord) -> None:
        state, name, key = self.state, word.name, (word.name, self.seat)
        spec: FieldSpec = self.game.fields.get(name) or self.game.state[name].as_field
        before, most = state[key], state.maximum(*key)
        whole, health = name.partition(".")[0], self.game.spec.health
        # The library counts on these never being negative.
        stops_at_zero = name != health or (state.program.has_own_falls and not self.game.spec.below_zero)
        is_count = whole in state.decks or (whole == health and stops_at_zero)
        least = 0 if is_count or name not in self.game.fields else min(0, spec.min)
        if not word.sign:
            raise QuintainError(f'"{name}" needs a value, as in {name}=...')
        if word.sign != "=":
            level = self.changed(word)
        else:
            now, slash, new_most = word.value.partition("/")
            level = most if word.value.casefold() == _FULL else whole_number(name, now, least)
            if slash:
                most = whole_number(f"The maximum of {name}", new_most, spec.min, spec.max)
                state.set_maximum(*key, most)
            if level > most:
                raise QuintainError(f"{self.name} has {most} {name} at most. To raise that too: {name}={level}/{level}")
        state[key] = max(least, min(most, level))
        if whole == health:
            self.health_change += level - before
            state.add_up_health(self.seat)

    def _state_value(self, word: DescriptionWord) -> int:
        name, spec, vocabulary = word.name, self.game.state[word.name], self.state.program.vocabulary
        if not word.sign and spec.type != "yes/no":
            raise QuintainError(f'"{name}" needs a value, as in {name}=...')
        if word.sign in _CHANGES and spec.type != "number":
            raise QuintainError(f'Only a number can be raised or lowered, not "{name}".')
        is_empty = word.value.casefold() in ("nobody", "nothing", *NOTHING)
        match spec.type:
            case "word":
                return vocabulary.words.number(one_word(name, word.value, spec.options))
            case "number":
                return whole_number(name, str(self.changed(word)))
            case "fighter":
                return -1 if is_empty else self.seat_named(word.value)
            case "row":
                rows = vocabulary.fighter.columns[name].type.options
                return 0 if is_empty and word.value not in rows else rows.index(one_word(name, word.value, rows)) + 1
        return yes_or_no(name, word.value or "yes")


def set_shared(state: FightState, owner: Owner, text: str, seated: int) -> str:
    """Sets state of a side or of the fight, and gives the line for the log."""
    game, kind = state.game, "fight" if owner == "fight" else "side"
    own = [name for name, spec in game.spec.state.items() if spec.of == kind]
    setter, lines = StateSetter(state, holder_of(owner), owner_name(owner), seated), []
    for typed in [*split_words(game, text)] or [""]:
        word = parse_word(game, typed, in_fight=True)
        if word.kind != "state" or word.sign == "!=" or game.state[word.name].of != kind:
            has = f"only {listed(own)}" if own else "nothing of its own to set in this game"
            raise QuintainError(f"{setter.name} has {has}.")
        lines.append(setter.set_value(word))
    return f"{setter.name}: {', '.join(lines)}."


class FighterSetter(StateSetter):
    """Sets pools, state, conditions, pins and ways directly. Any other word is laid over the fighter's description."""

    def __init__(self, state: FightState, seat: int, seated: int) -> None:
        super().__init__(state, seat, state.names[seat], seated)
        self.has_set_way = False

    def set_all(self, text: str) -> tuple[list[str], list[RuleCall]]:
        """The lines for the log, and the game's own rules that are to follow."""
        state, seat, health = self.state, self.seat, self.game.spec.health
        words = list(split_words(self.game, text))
        if not words:
            raise QuintainError(f"Say what to set, as in {health}=3.")
        before, entries = state[health, seat], self._entries_of_health()
        ways = [way for way in map(self._way, words) if way]
        others, parts = [], [self._set_way(way) for way in ways]
        for typed in (typed for typed in words if not self._way(typed)):
            if part := self._set_live(typed):
                parts.append(part)
            else:
                others.append(parse_word(self.game, typed, in_fight=True))
        if others:
            described = ", ".join(word.text for word in others)
            self._redescribe(described, {word.name for word in others if word.kind == "field"})
            parts.append(f"now with {described}")
        if state.has_fallen(seat):
            state.call("_keep_off_foes", seat)
        lines = [f"{self.name}: {', '.join(parts)}."]
        if state.is_absent(seat):
            return lines, []
        sets_state = any(parse_word(self.game, typed, in_fight=True).kind == "state" for typed in words)
        after = [RuleCall("_after_set", (seat,))] if sets_state and self.game.rules.replaces("on_set") else []
        if ways:
            return lines, after
        calls = follow_health(state, seat, before, self.health_change)
        return (lines, [*calls, *after]) if calls else ([*lines, *self._reminders(entries)], after)

    def _entries_of_health(self) -> list[int]:
        return [self.state[name, self.seat] for name in self.state.program.vocabulary.columns_of(self.game.spec.health)]

    def _reminders(self, before: list[int]) -> list[str]:
        """Where a change of health has not felled or raised the fighter, though the game master may expect it to."""
        way, health = self.state.way_fallen(self.seat), self.game.spec.health
        if self.health_change > 0 and way and (way != "down" or self.state.program.has_own_falls):
            return [f"{self.name} stays {way}. To change that: set {self.name} {STANDING}"]
        is_emptied = any(was > 0 and now == 0 for was, now in zip(before, self._entries_of_health(), strict=True))
        if is_emptied and not way and self.state.program.has_own_falls:
            return [f"{self.name} still stands, since {health} alone does not decide. If not: set {self.name} down"]
        return []

    def _way(self, typed: str) -> str:
        """The way to stand or fall that a word names, alone or after `status=`. The game's own words go first."""
        word = parse_word(self.game, typed, in_fight=True)
        ways = (STANDING, *self.state.program.vocabulary.ways)
        if word.kind != "unknown":
            return ""
        if word.sign == "=" and column_key(word.name) == "status":
            return one_word("status", word.value, ways)
        return next((way for way in ways if column_key(way) == column_key(typed)), "")

    def _set_way(self, way: str) -> str:
        state, seat, health = self.state, self.seat, self.game.spec.health
        if state.is_absent(seat):
            raise QuintainError(f"{self.name} has been removed from the fight. Undo that, or add another.")
        before = state[health, seat]
        set_way(state, seat, way)
        self.has_set_way = True
        after = state[health, seat]
        return f"now {way}" + (f", {shift_text(health, before, after)}" if before != after else "")

    def _set_live(self, typed: str) -> str | None:
        """Says what the word has changed; or None, if it is one for the description."""
        game, word = self.game, parse_word(self.game, typed, in_fight=True)
        if word.kind not in ("row", "fighter", "choice") and (timed := _LENGTH.fullmatch(typed)):
            word = parse_word(game, timed["condition"], in_fight=True)
            if word.kind != "condition" or word.sign == "!=":
                near = suggest(word.name, game.spec.conditions)
                raise QuintainError(f'Only a condition can last some rounds, not "{timed["condition"]}".{near}')
            return self._set_condition(word, whole_number("The number of rounds", timed["rounds"], 1, limits.ROUNDS))
        name = word.name
        if word.sign == "!=":
            return None
        if word.kind == "condition" and (word.sign not in _CHANGES or game.spec.conditions[name].takes):
            return self._set_condition(word, None)
        if word.kind == "choice" and word.sign == "=":
            return self._pin(word)
        if word.kind == "state" and (owner := game.state[name].of) != "fighter":
            whose = "fight" if owner == "fight" else f"side {'ab'[self.state.sides[self.seat]]}"
            raise QuintainError(f"{name} belongs to the {owner}, not to {self.name}. Type: set {whose} {typed}")
        if word.kind == "state" or (word.kind == "field" and word.sign and game.fields[name].type == "pool"):
            return self.set_value(word)
        return self._raise_field(word) if word.sign in _CHANGES else None

    def _raise_field(self, word: DescriptionWord) -> str:
        name = word.name
        numbers = [key for key, field in self.game.fields.items() if field.type in ("number", "pool")]
        if name not in numbers:
            raise QuintainError(f'Only a number can be raised or lowered, not "{name}".{suggest(name, numbers)}')
        if name in self.state.program.vocabulary.entries:
            return self._set_entries(word)
        before = self.shown(word)
        self._redescribe(f"{name}={self.changed(word)}", {name})
        return shift_text(name, before, self.shown(word))

    def _set_condition(self, word: DescriptionWord, rounds: int | None) -> str:
        state, name, seat = self.state, word.name, self.seat
        declared = state.program.vocabulary.conditions[name]
        if word.sign in _CHANGES:
            value = max(0, min(declared.most, self.changed(word)))
        else:
            value = int(condition_value(self.game, name, word.value or "yes"))
        if rounds is None and not state[name, seat] and declared.rounds >= 0:
            rounds = declared.rounds
        state.set_condition(name, seat, value, rounds)
        return condition_text(name, bool(value), value if declared.has_value else None, rounds)

    def _pin(self, word: DescriptionWord) -> str:
        """Pins a choice; `choice=ask` takes the pin away."""
        state, choice = self.state, word.name
        type = state.program.vocabulary.choices[choice].type
        if word.value.casefold() == "ask" and not word.condition and "ask" not in type.options:
            state.set_pin(choice, self.seat, UNPINNED)
            return f"is asked for {choice} again"
        if word.condition and type == FIGHTER:
            raise _not_a_plain_pin(word.text)
        if type == FIGHTER and word.value.startswith("#"):
            state.set_pin(choice, self.seat, picked := self.seat_named(word.value))
            return f"always takes {choice}={state.names[picked]}"
        pin = read_pin(self.game, word)
        if pin.condition:
            raise _not_a_plain_pin(pin.text)
        state.set_pin(choice, self.seat, pin.value)
        return f"always takes the usual {choice}" if pin.value == PINNED_TO_USUAL else f"always takes {pin.text}"

    def _redescribe(self, words: str, named: Collection[str]) -> None:
        state, vocabulary = self.state, self.state.program.vocabulary
        before = state.fighters[self.seat]
        after = before.with_words(words)
        for choice, pins in after.pins.items():
            if pins != before.pins.get(choice):
                raise _not_a_plain_pin(pins[0].text)
        hands = (vocabulary.weapon, "carry")
        if state.holds_sidearm(self.seat) and any(str(before.values.get(h)) != str(after.values.get(h)) for h in hands):
            raise QuintainError(f"{self.name} has its sidearm in hand. Its weapons can be set once it swaps back.")
        state.redescribe(self.seat, after, {column for name in named for column in vocabulary.columns_of(name)})


def _not_a_plain_pin(pin: str) -> QuintainError:
    return QuintainError(f'"{pin}" can be part of a description, but only a plain pin can be set during a fight.')

"""The game master's changes to a paused fight. Each gives its line for the log."""

from collections.abc import Collection

from quintain import limits
from quintain.compiler.ir.layout import PINNED_TO_USUAL, UNPINNED
from quintain.errors import QuintainError, suggest, within
from quintain.packs.cells import one_word, whole_number, yes_or_no
from quintain.packs.descriptions import condition_value, read_pin
from quintain.packs.words import DescriptionWord, parse_word, split_words
from quintain.runtime.options import SIDES
from quintain.runtime.state import FightState
from quintain.tabletop.changes import condition_text, shift_text


def set_values(state: FightState, seat: int, text: str) -> str:
    """Sets pools, state, conditions and pins directly. Any other word is laid over the fighter's description."""
    words = [parse_word(state.game, word, in_fight=True) for word in split_words(state.game, text)]
    if not words:
        raise QuintainError(f"Say what to set, as in {state.game.spec.health}=3.")
    others, lines = [], []
    for word in words:
        if line := _set_live(state, seat, word):
            lines.append(line)
        else:
            others.append(word)
    if others:
        described = ", ".join(word.text for word in others)
        _redescribe(state, seat, described, {word.name for word in others if word.kind == "field"})
        lines.append(f"now with {described}")
    if state.has_fallen(seat):
        state.call("_keep_off_foes", seat)
    return f"{state.names[seat]}: {', '.join(lines)}."


def move(state: FightState, seat: int, distance: int, foe: int | None) -> str:
    name, foes = state.names[seat], state.standing(1 - state.sides[seat])
    if not foes:
        raise QuintainError(f"{name} has no foe standing to measure from.")
    _, nearest = min(zip(state.call_each("distance", [(seat, other) for other in foes]), foes, strict=True))
    foe = nearest if foe is None else foe
    if foe not in foes:
        raise QuintainError(f"A distance is measured from a standing foe of {name}, which {state.names[foe]} is not.")
    state.call("_put", seat, foe, within("The distance", distance, 1, limits.VALUE))
    if state.call("gap", seat) < 1:
        raise QuintainError(f"{name} would have to pass {state.names[nearest]}, and nobody passes a foe.")
    return f"{name} is put {distance} from {state.names[foe]}."


def move_sides(state: FightState, distance: int) -> str:
    within("The distance", distance, 1, limits.VALUE)
    if not (state.standing(0) and state.standing(1)):
        raise QuintainError("A side has nobody standing to measure from.")
    state.call("_put_sides", distance)
    return f"The sides are put {distance} apart."


def bring_in(state: FightState, seat: int) -> str:
    state.call("_place_newcomer", seat)
    state.set_absent(seat, False)
    side = SIDES[state.sides[seat]].upper()
    return f"{state.names[seat]} joins side {side}, and has a turn from the next round at the latest."


def remove(state: FightState, seat: int) -> str:
    if state.is_absent(seat):
        raise QuintainError(f"{state.names[seat]} has been removed already.")
    state.set_absent(seat, True)
    return f"{state.names[seat]} is removed from the fight."


def _set_live(state: FightState, seat: int, word: DescriptionWord) -> str | None:
    """Says what the word has changed; or None, if it is one for the description."""
    spec, name = state.game.spec, word.name
    if word.kind == "condition" and word.sign in ("", "="):
        state.set_condition(name, seat, int(condition_value(state.game, name, word.value or "yes")))
        return condition_text(name, bool(state[name, seat]))
    if word.kind == "choice" and word.sign == "=":
        return _pin(state, seat, word)
    is_pool = word.kind == "field" and name in spec.pools
    if word.sign == "!=" or not (word.kind == "state" or (is_pool and word.sign) or word.sign in ("+=", "-=")):
        return None
    numbers = [key for key, field in spec.fields.items() if field.type in ("number", "pool")]
    if word.kind != "state" and name not in numbers:
        raise QuintainError(f'Only a number can be raised or lowered, not "{name}".{suggest(name, numbers)}')
    if word.kind == "state" and spec.state[name].per_foe:
        raise QuintainError(f"{name} is kept for each foe, so it cannot be set.")

    def shown() -> str:
        if is_pool and "/" in word.value:
            return f"{state[name, seat]}/{state.maximum(name, seat)}"
        return state.narrator.word(state.program.vocabulary.fighter.columns[name].type, state[name, seat])

    before = shown()
    if word.kind == "state":
        _set_state(state, seat, word)
    elif is_pool:
        _set_pool(state, seat, word)
    else:
        _redescribe(state, seat, f"{name}={_changed(state[name, seat], word)}", {name})
    return shift_text(name, before, shown())


def _changed(now: int, word: DescriptionWord) -> int:
    amount = whole_number(word.name, word.value)
    return {"=": amount, "+=": now + amount, "-=": now - amount}[word.sign]


def _set_pool(state: FightState, seat: int, word: DescriptionWord) -> None:
    name = word.name
    spec, most = state.game.spec.fields[name], state.maximum(name, seat)
    least = min(0, spec.min)
    if word.sign != "=":
        state[name, seat] = max(least, min(most, _changed(state[name, seat], word)))
        return
    now, slash, new_most = word.value.partition("/")
    level = whole_number(name, now, least)
    if slash:
        most = whole_number(f"The maximum of {name}", new_most, spec.min, spec.max)
        state.set_maximum(name, seat, most)
    if level > most:
        raise QuintainError(f"{state.names[seat]} has {most} {name} at most. To raise that too: {name}={level}/{level}")
    state[name, seat] = level


def _set_state(state: FightState, seat: int, word: DescriptionWord) -> None:
    name, spec = word.name, state.game.spec.state[word.name]
    if not word.sign and spec.type != "yes/no":
        raise QuintainError(f'"{name}" needs a value, as in {name}=...')
    if word.sign in ("+=", "-=") and spec.type != "number":
        raise QuintainError(f'Only a number can be raised or lowered, not "{name}".')
    if spec.type == "word":
        state[name, seat] = state.program.vocabulary.words.number(one_word(name, word.value, spec.options))
    elif spec.type == "number":
        state[name, seat] = whole_number(name, str(_changed(state[name, seat], word)))
    else:
        state[name, seat] = yes_or_no(name, word.value or "yes")


def _pin(state: FightState, seat: int, word: DescriptionWord) -> str:
    """Pins a choice; `choice=ask` takes the pin away."""
    choice = word.name
    if word.value.casefold() == "ask" and not word.condition and "ask" not in state.game.spec.choices[choice].options:
        state.set_pin(choice, seat, UNPINNED)
        return f"is asked for {choice} again"
    pin = read_pin(state.game, word)
    if pin.condition:
        raise _not_a_plain_pin(pin.text)
    state.set_pin(choice, seat, pin.value)
    return f"always takes the usual {choice}" if pin.value == PINNED_TO_USUAL else f"always takes {choice}={word.value}"


def _redescribe(state: FightState, seat: int, words: str, named: Collection[str]) -> None:
    before = state.fighters[seat]
    after = before.with_words(words)
    for choice, pins in after.pins.items():
        if pins != before.pins.get(choice):
            raise _not_a_plain_pin(pins[0].text)
    hands = (state.program.vocabulary.weapon, "carry")
    if state.holds_sidearm(seat) and any(str(before.values.get(hand)) != str(after.values.get(hand)) for hand in hands):
        raise QuintainError(f"{state.names[seat]} has its sidearm in hand. Its weapons can be set once it swaps back.")
    state.redescribe(seat, after, named)


def _not_a_plain_pin(pin: str) -> QuintainError:
    return QuintainError(f'"{pin}" can be part of a description, but only a plain pin can be set during a fight.')

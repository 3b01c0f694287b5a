"""The game master's changes to a paused fight. Each gives its line for the log."""

import re

from quintain import limits
from quintain.arguments import within
from quintain.encounter.board import Board
from quintain.encounter.changes import condition_text, shift_text
from quintain.engine.fighters import prepare
from quintain.errors import QuintainError, suggest
from quintain.language.layout import PINNED_TO_USUAL, UNPINNED
from quintain.packs.cells import one_word, split_outside_brackets, whole_number, yes_or_no
from quintain.packs.descriptions import describe
from quintain.packs.keys import column_key

_SETTING = re.compile(r"(?P<name>[\w -]+?)\s*(?:(?P<sign>[-+]?=)\s*(?P<value>.*))?", re.S)


def set_values(board: Board, seat: int, words: str) -> str:
    """What changes in a fight is written as it stands. Any other word is laid over the fighter's description."""
    spec = board.game.spec
    said = [word.strip() for word in split_outside_brackets(words, ",") if word.strip()]
    if not said:
        raise QuintainError(f"Say what to set, as in {spec.health}=3.")
    others, lines = [], []
    for word in said:
        if line := _set_live(board, seat, word):
            lines.append(line)
        else:
            others.append(word)
    if others:
        _redescribe(board, seat, ", ".join(others))
        lines.append(f"now with {', '.join(others)}")
    if board["_fallen", seat]:
        _keep_off_foes(board, seat)
    return f"{board.names[seat]}: {', '.join(lines)}."


def _set_live(board: Board, seat: int, word: str) -> str | None:
    """Says what the word has changed; or None, if it is one for the description."""
    spec, found = board.game.spec, _SETTING.fullmatch(word)
    name, sign, text = (column_key(found["name"]), found["sign"], found["value"]) if found else ("", None, None)
    if name in spec.conditions and sign in (None, "="):
        is_on = bool(yes_or_no(name, text or "yes"))
        _set_condition(board, seat, name, is_on)
        return condition_text(name, is_on)
    if name in spec.choices and sign == "=" and name not in spec.state:
        _pin(board, seat, name, text or "")
        settled = {UNPINNED: f"is asked for {name} again", PINNED_TO_USUAL: f"always takes the usual {name}"}
        return settled.get(board[f"_pin {name}", seat], f"always takes {name}={text}")
    is_pool = name in spec.fields and spec.fields[name].type == "pool"
    numbers = [key for key, field in spec.fields.items() if field.type in ("number", "pool")]
    if not (name in spec.state or (is_pool and sign) or sign in ("+=", "-=")):
        return None
    if name not in spec.state and name not in numbers:
        raise QuintainError(f'Only a number can be raised or lowered, not "{name}".{suggest(name, numbers)}')

    def shown() -> str:
        if is_pool and "/" in (text or ""):
            return f"{board[name, seat]}/{board.maximum(name, seat)}"
        return board.narrator.word(board.record.columns[name].type, board[name, seat])

    if name in spec.state and spec.state[name].per_foe:
        raise QuintainError(f"{name} is kept for each foe, so it cannot be set.")
    before = shown()
    if name in spec.state:
        _set_state(board, seat, name, sign, text)
    elif is_pool:
        _set_pool(board, seat, name, sign or "=", text or "")
    else:
        _redescribe(board, seat, f"{name}={_changed(board[name, seat], name, sign or '=', text or '')}")
    return shift_text(name, before, shown())


def move(board: Board, seat: int, distance: int, foe: int | None) -> str:
    name = board.names[seat]
    foes = board.standing(1 - board.sides[seat])
    if not foes:
        raise QuintainError(f"{name} has no foe standing to measure from.")
    nearest = min(foes, key=lambda other: board["_back", other])
    foe = nearest if foe is None else foe
    if foe not in foes:
        raise QuintainError(f"A distance is measured from a standing foe of {name}, which {board.names[foe]} is not.")
    board["_back", seat] = within("The distance", distance, 1, limits.VALUE) - board["_back", foe]
    if board["_back", seat] + board["_back", nearest] < 1:
        raise QuintainError(f"{name} would have to pass {board.names[nearest]}, and nobody passes a foe.")
    return f"{name} is put {distance} from {board.names[foe]}."


def move_sides(board: Board, distance: int) -> str:
    """Side B moves as one, so that the front ranks are this far apart."""
    within("The distance", distance, 1, limits.VALUE)
    if not (board.standing(0) and board.standing(1)):
        raise QuintainError("A side has nobody standing to measure from.")
    shift = distance - board["_front", 0] - board["_front", 1]
    for seat in board.standing(1):
        board["_back", seat] += shift
    return f"The sides are put {distance} apart."


def bring_in(board: Board, seat: int) -> str:
    """A newcomer stands with the rearmost of its side."""
    side = board.sides[seat]
    apart = board.stepper.cast.terms.distance - board["_front", 1 - side]
    board["_back", seat] = max((board["_back", ally] for ally in board.standing(side)), default=apart)
    board["_absent", seat] = 0
    return f"{board.names[seat]} joins side {'AB'[side]}, and has a turn from the next round at the latest."


def remove(board: Board, seat: int) -> str:
    if board["_absent", seat]:
        raise QuintainError(f"{board.names[seat]} has been removed already.")
    board["_absent", seat] = 1
    return f"{board.names[seat]} is removed from the fight."


def _keep_off_foes(board: Board, seat: int) -> None:
    """Foes may have walked over a fallen fighter, who must not rise behind them."""
    if (gap := board.gap(seat)) is not None and gap < 1:
        board["_back", seat] += 1 - gap


def _changed(now: int, name: str, sign: str, text: str) -> int:
    amount = whole_number(name, text)
    return {"=": amount, "+=": now + amount, "-=": now - amount}[sign]


def _set_pool(board: Board, seat: int, name: str, sign: str, text: str) -> None:
    spec, most = board.game.spec.fields[name], board.maximum(name, seat)
    least = min(0, spec.min)
    if sign != "=":
        board[name, seat] = max(least, min(most, _changed(board[name, seat], name, sign, text)))
        return
    now, slash, new_most = text.partition("/")
    level = whole_number(name, now, least)
    if slash:
        most = whole_number(f"The maximum of {name}", new_most, spec.min, spec.max)
        board.stepper.memory[board.cell(seat, board.record.columns[name].offset + 1)] = most
    if level > most:
        raise QuintainError(f"{board.names[seat]} has {most} {name} at most. To raise that too: {name}={level}/{level}")
    board[name, seat] = level


def _set_condition(board: Board, seat: int, name: str, is_on: bool) -> None:
    # 1 is a condition without a source. One that is there already keeps its source, and so its end.
    board[name, seat] = (board[name, seat] or 1) if is_on else 0


def _set_state(board: Board, seat: int, name: str, sign: str | None, text: str | None) -> None:
    game, state = board.game, board.game.spec.state[name]
    if sign is None and state.type != "yes/no":
        raise QuintainError(f'"{name}" needs a value, as in {name}=...')
    if sign and sign != "=":
        if state.type != "number":
            raise QuintainError(f'Only a number can be raised or lowered, not "{name}".')
        text = str(_changed(board[name, seat], name, sign, text or ""))
    if state.type == "word":
        board[name, seat] = game.rules.vocabulary.words.number(one_word(name, text or "", state.options))
    else:
        board[name, seat] = whole_number(name, text or "") if state.type == "number" else yes_or_no(name, text or "yes")


def _pin(board: Board, seat: int, choice: str, option: str) -> None:
    """`choice=ask` takes a pin away."""
    value = UNPINNED
    if option.casefold() != "ask" or "ask" in board.game.spec.choices[choice].options:
        (pin,) = describe(board.game, [f"{choice}={option}"]).pins[choice]
        if pin.condition:
            raise _too_rich(pin.text)
        value = pin.value
    board[f"_pin {choice}", seat], board[f"_policy {choice}", seat] = value, 0


def _too_rich(pin: str) -> QuintainError:
    return QuintainError(f'"{pin}" can be part of a description, but only a plain pin can be set during a fight.')


def _redescribe(board: Board, seat: int, words: str) -> None:
    """Writes the numbers that these words change, so that formulas follow and what has been spent stays spent."""
    game, before = board.game, board.fighters[seat]
    after = prepare(game, (*before.texts, words))
    for choice, pins in after.pins.items():
        if pins != before.pins.get(choice):
            raise _too_rich(pins[0].text)
    hands = (game.rules.vocabulary.weapon, "carry")
    if board["_swapped", seat] and any(str(before.values.get(hand)) != str(after.values.get(hand)) for hand in hands):
        raise QuintainError(f"{board.names[seat]} has its sidearm in hand. Its weapons can be set once it swaps back.")
    named = {column_key(word.partition("=")[0]) for word in split_outside_brackets(words, ",")}
    live = {name: board[name, seat] for name in board.record.columns}
    for offset, (old, new) in enumerate(zip(before.numbers, after.numbers, strict=True)):
        if old != new:
            board.stepper.memory[board.cell(seat, offset)] = new
    for name, column in board.record.columns.items():
        if column.pool:
            board[name, seat] = min(live[name], board.maximum(name, seat))
        elif name in named or before.numbers[column.offset] != after.numbers[column.offset]:
            board[name, seat] = after.numbers[column.offset]
    if "ammo" in named:
        board["_shots", seat] = 0
    board.fighters[seat] = after

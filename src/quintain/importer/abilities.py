"""One row of a table of spells or powers."""

import re
from dataclasses import dataclass, field
from math import floor

from quintain.importer.answers import Answers
from quintain.importer.cells import average, plain, plain_value, read_damage, read_integer, rollable
from quintain.importer.distances import DISTANCE_IN_WORDS, DistanceCell, read_distance
from quintain.importer.records import ImportedAbility
from quintain.importer.rows import RowError, SheetRow
from quintain.importer.weapons import read_row_damage
from quintain.packs.numbers import CellError
from quintain.packs.spelling import NO, YES

# Each condition that the rules have, and the words that are taken for it.
CONDITIONS = {
    "stunned": "stun paraly[sz]e[ds]? paralysis asleep sleep unconscious held frozen incapacitated petrified",
    "slowed": "slows? chilled hobbled immobili[sz]ed rooted entangled restrained",
    "shaken": "weaken(?:ed|s)? frightened afraid fear blind(?:ed)? dazed? cursed sickened hindered disadvantage "
    "poisoned",
    "prone": "knock(?:s|ed)?.?(?:down|prone) trip(?:ped)?",
    "afflicted": "burn(?:s|ing)? on.fire bleed(?:s|ing)? poison ongoing",
    "blessed": "bless inspired empowered advantage",
    "warded": "ward shielded protected guarded invisible",
}
_BOONS = ("blessed", "warded")
EVERYONE = 99
_LONGEST_ROUNDS, _USUAL_RANGE, _USUAL_RADIUS = 10, 6, 2
_NUMBERS = {"one": 1, "single": 1, "a": 1, "an": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_FROM_ITS_USER = r"cone|line|beam|aura|emanation"
_AROUND_ITS_TARGET = r"radius|burst|blast|sphere|circle|cube|area|aoe|cylinder"
_HEALS = re.compile(r"(?:heals?|healing|restores?|regains?) (?:for )?(.+?)(?: (?:hp|hit points|health))?|(.+) healing")
_AMOUNT = r"\d*d\d+(?: ?[+-] ?\d+)?|\d+"


@dataclass
class _Effects:
    """What a row's cells say that it does, as they are read in turn."""

    damage: str = ""
    damage_type: str = ""
    healing: str = ""
    condition: str = ""
    amount: int = 1
    duration: str = ""
    save: str = ""
    unread: list[str] = field(default_factory=list)


def read_ability(row: SheetRow, answers: Answers) -> ImportedAbility:
    for name in "cost", "range", "targets", "area", "roll", "save", "duration":
        row.read(name, plain_value)  # It refuses a cell that is too long.
    effects = _effects(row)
    if not (effects.damage or effects.healing or effects.condition):
        raise RowError("It has no damage, no healing, and no condition that the rules have.")
    is_helpful = not effects.damage and (effects.condition in _BOONS or not effects.condition)
    on, targets, radius, length = _targets(row, is_helpful)
    if on != "foes" and effects.damage:
        raise RowError(f"It deals damage, but is used on {on}. If that is healing, put it in a column of its own.")
    if on == "foes" and is_helpful:
        raise RowError("It only helps, but is used on foes.")
    if on == "foes" and effects.condition in _BOONS:
        raise RowError(f"It harms its targets, but also makes them {effects.condition}.")
    is_rolled, accuracy, save = _roll_and_save(row, effects, on == "foes")
    reach = length or _range(row, on)
    rounds = _rounds(row, effects)
    return ImportedAbility(
        name=row.name,
        cost=_cost(row),
        on=on,
        range=reach,
        targets=targets,
        radius=radius,
        roll=is_rolled,
        accuracy=accuracy if answers.rolls else 0,
        save=save,
        damage=effects.damage,
        damage_type=", ".join(dict.fromkeys(filter(None, [plain(row.cell("damage_type")), effects.damage_type]))),
        healing=effects.healing,
        condition=effects.condition or "none",
        amount=effects.amount,
        rounds=rounds,
        kept=row.kept(),
        unread="; ".join(effects.unread),
    )


def ability_distances(row: SheetRow) -> dict[str, DistanceCell]:
    cell = re.sub(r"\(.*\)", "", row.read("range", plain_value)).strip()
    if not cell or re.search(f"{_FROM_ITS_USER}|{_AROUND_ITS_TARGET}", cell):
        return {}
    return {"range": row.read("range", lambda _: read_distance(cell, row.mapping.heading("range")))}


def _cost(row: SheetRow) -> int:
    cell = plain(row.cell("cost"))
    number = re.fullmatch(r"(\d+)(?:st|nd|rd|th)? ?(?:[^\W\d]+(?: points?)?)?", cell)
    is_free = cell in ("free", "at will", "at-will", "cantrip")
    cost = 0 if is_free else row.read("cost", lambda whole: read_integer(number[1] if number else whole))
    if cost < 0:
        raise RowError(f"Its {row.heading('cost')} must be 0 or more.")
    if plain(row.mapping.heading("cost")) in ("level", "rank", "tier", "circle"):
        row.guess(f"No cost is given, so its {plain(row.heading('cost'))} is read as its cost.", "cost", cost + 1)
    return cost


def _effects(row: SheetRow) -> _Effects:
    effects = _Effects()
    if plain(row.cell("healing")):
        healing = read_row_damage(row, "healing", "healing_dice")
        effects.healing = "" if healing.dice == "0" else healing.dice
        row.leave_out("healing", healing.second or healing.trait)
    for name in "damage", "condition", "effect":
        text = plain(row.cell(name))[:2_000]
        pieces = re.split(r" ?[;,] ?(?:and |then )?(?![^()]*\))|\. | and (?![^()]*\))| then | & ", text.rstrip("."))
        unread = [piece for piece in pieces if piece and not _add_effect(row, name, piece, effects)]
        if name == "damage" and unread and len(unread) == len(pieces):
            read_row_damage(row)  # It says why.
        row.leave_out(name, "; ".join(unread))
        effects.unread += unread
    return effects


def _add_effect(row: SheetRow, name: str, piece: str, effects: _Effects) -> bool:
    """Whether all of this piece of a cell is understood, and adds to what is known."""
    if piece == "0":
        return True
    if saved := re.fullmatch(r"(?:[a-z]+ )?saves? (?:for )?(half|halves|negates|ends)|(half) on (?:a )?save", piece):
        if saved[1] == "ends":
            effects.duration = "save ends"
        else:
            effects.save = saved[1] or saved[2]
        return True
    duration = ""
    if timed := re.fullmatch(
        r"(.+?) (?:for ((?:\w+ )(?:rounds?|turns?|minutes?))|\(((?:\w+ )(?:rounds?|turns?))\))", piece
    ):
        piece, duration = timed[1], timed[2] or timed[3]
    if heals := _HEALS.fullmatch(piece):
        healing = _dice(row, name, heals[1] or heals[2]) if not (effects.healing or duration) else None
        effects.healing = healing[0] if healing else effects.healing
        return bool(healing)
    if not effects.condition and _add_condition(row, name, piece, effects):
        effects.duration = duration or effects.duration
        return True
    if name != "condition" and not (effects.damage or duration):
        damage = _dice(row, name, piece.removeprefix("deals ").removeprefix("deal "))
        if damage and (name == "damage" or "d" in damage[0] or piece.endswith("damage")):
            effects.damage, effects.damage_type = damage
            return True
    return False


def _dice(row: SheetRow, name: str, text: str) -> tuple[str, str] | None:
    try:
        read = rollable(read_damage(text))
    except CellError:
        return None
    if not read.dice or read.second or read.trait or read.rest:
        return None
    if read.ability:
        row.note(f'"{read.ability}" is left out of {row.heading(name)}, since an ability adds nothing of its user\'s.')
    return read.dice, read.type


def _add_condition(row: SheetRow, name: str, piece: str, effects: _Effects) -> bool:
    each_turn = re.fullmatch(rf"({_AMOUNT})(?: [a-z]+)?(?: damage)? ?(?:/ ?|per |each |a )(?:round|turn)", piece)
    parts = re.fullmatch(rf"(?:(?:the )?target is |becomes? )?([a-z -]+?)(?: \(?({_AMOUNT})\)?)?", piece)
    word, amount = ("afflicted", each_turn[1]) if each_turn else (parts[1], parts[2]) if parts else ("", "")
    word = "poison" if word == "poisoned" and amount else word
    found = [one for one, words in CONDITIONS.items() if re.fullmatch("|".join([one, *words.split()]), word)]
    if not found or (amount and found[0] != "afflicted"):
        return False
    effects.condition = found[0]
    if found[0] == "afflicted":
        effects.amount = max(1, floor(average(amount or "1") or 1))
        if not (amount or "").isdigit():
            text = f"Its damage each turn is {'the average of its dice' if amount else '1, as none is given'}."
            row.guess(text, name, f"afflicted {effects.amount + 1}")
    elif not found[0].startswith(word.removesuffix("s")):
        other = "slowed" if found[0] == "shaken" else "shaken"
        row.guess(f'"{word.capitalize()}" is read as the condition {found[0]}.', name, other)
    return True


def _targets(row: SheetRow, is_helpful: bool) -> tuple[str, int, int, int]:
    """Whom it is used on, how many at most, its radius, and its length if it spreads from its user."""
    text, ranged = plain(row.cell("targets")), plain(row.cell("range"))
    name, area = "targets", text
    if re.search(f"{_FROM_ITS_USER}|{_AROUND_ITS_TARGET}", ranged):
        name, area = "range", next(iter(re.findall(r"\((.*)\)", ranged)), ranged)
    elif "(" in ranged:
        row.leave_out("range", ranged[ranged.index("(") :])
    if plain(row.cell("area")):
        name, area = "area", plain(row.cell("area"))
    shape = re.search(f"{_FROM_ITS_USER}|{_AROUND_ITS_TARGET}", area)
    size = 0
    is_length = name == "targets" and re.fullmatch(r"\d+ ?(?:ft|feet|'|m|yd|squares?)\.?", area)
    if is_length:
        row.guess(f"A distance under {row.heading(name)} is read as a radius.", name, f"{area} cone")
    if shape or is_length or name == "area":
        size, area = _area_size(row, name, area, shape[0] if shape else "")
        if name == "targets":
            text = area
        else:
            row.leave_out(name, area)
    words = re.findall(r"[^\W_]+", text)
    sides = {
        "foes": r"foes?|enem(?:y|ies)|opponents?|hostiles?",
        "allies": r"ally|allies|friends?|friendly|party|willing",
        "self": r"self|you|caster|user|personal",
    }
    named = [side for side, pattern in sides.items() if any(re.fullmatch(pattern, word) for word in words)]
    on = next(iter(named), "allies" if is_helpful else "foes")
    is_centred = ranged.startswith(("self", "personal")) or (size > 0 and on == "self")
    if is_centred and not size and not named:
        on = "self"
    elif size and on == "self":
        on = "allies" if is_helpful else "foes"
    counts = [_NUMBERS.get(word) or int(word) for word in words if word in _NUMBERS or re.fullmatch(r"\d{1,3}", word)]
    is_many = size or any(
        re.fullmatch(r"all|every|each|any|foes|enemies|allies|party|multiple", word) for word in words
    )
    known = "|".join(
        [*sides.values(), *_NUMBERS, r"\d{1,3}|all|every|each|any|multiple|targets?|creatures?|up|to|or|in|range"]
    )
    unread = [word for word in words if not re.fullmatch(known, word)]
    row.leave_out("targets", text if len(counts) > 1 or {"foes", "allies"} <= set(named) else " ".join(unread))
    count = max(1, counts[0]) if counts else EVERYONE if is_many else 1
    spreads = size > 0 and (
        is_centred or (name == "range" and "(" not in ranged) or bool(shape and re.fullmatch(_FROM_ITS_USER, shape[0]))
    )
    if size and on != "foes" and not spreads:
        row.note("It helps those in its range, whatever its area.")
    if spreads and not is_centred and name != "range" and ranged:
        row.leave_out("range", ranged)
    return on, 1 if on == "self" else count, size if on == "foes" and not spreads else 0, size if spreads else 0


def _area_size(row: SheetRow, name: str, text: str, shape: str) -> tuple[int, str]:
    """The squares of an area, and the rest of its text."""
    text = re.sub(r"(?<=[\d.a-z])-(?=[a-z])", " ", text)
    rest = re.sub(f"{_FROM_ITS_USER}|{_AROUND_ITS_TARGET}", "", text)
    if not (found := DISTANCE_IN_WORDS.search(text)):
        row.guess(f"Its area has no size, so that is {_USUAL_RADIUS} squares.", "area", f"3 squares {shape}".strip())
        return _USUAL_RADIUS, rest.strip()
    cell = row.read(name, lambda _: read_distance(found[0], row.mapping.heading(name)))
    size = max(row.squares("area", cell, shape), default=0)
    return (size + 1) // 2 if shape == "cube" else size, rest.replace(found[0], "", 1).strip(" ,.")


def _range(row: SheetRow, on: str) -> int:
    cell = ability_distances(row).get("range")
    if on == "self":
        return 1
    if not cell:
        row.guess(f"No range is given, so it is {_USUAL_RANGE} squares.", "range", "60 ft")
        return _USUAL_RANGE
    squares = row.squares("range", cell)
    row.leave_out("range", "/".join(map(str, cell.lengths[1:])))
    return min(squares, default=1)


def _roll_and_save(row: SheetRow, effects: _Effects, on_foes: bool) -> tuple[bool, int, str]:
    """Whether it is rolled as an attack, with what bonus, and what a save spares."""
    roll, save = plain(row.cell("roll")), plain(row.cell("save")) or effects.save
    if not on_foes:
        row.leave_out("roll", "" if roll in NO or roll.startswith("auto") else roll)
        row.leave_out("save", "" if save in NO else save)
        return False, 0, "none"
    attack = r"(?:(?:melee|ranged|spell|magic) )*(?:attack(?: roll)?|to hit|hit|melee|ranged|vs\.? (?:ac|defen[sc]e))"
    if not roll and re.fullmatch(attack, save):
        roll, save = save, ""
    elif not save and re.search(r"\bsav|half|negat", roll):
        roll, save = "", roll
    rolled = re.fullmatch(rf"(?:{attack})? ?([+-] ?\d{{1,3}})?(?: to hit)?", roll)
    is_rolled = roll not in NO and not roll.startswith("auto")
    if is_rolled and not rolled and roll not in YES:
        row.guess(f'{row.heading("roll")} "{roll[:60]}" is read as a plain roll to hit.', "roll", "none")
    if effects.damage and not (is_rolled or save) and not {"roll", "save"} & row.mapping.columns.keys():
        row.guess("No roll or save is given, so it always hits.", "roll", "attack")
    return is_rolled, int(rolled[1].replace(" ", "")) if rolled and rolled[1] else 0, _save(row, save, effects)


def _save(row: SheetRow, text: str, effects: _Effects) -> str:
    if text in NO:
        return "none"
    spares = {
        "half": r"half|halves|1/2",
        "negates": r"negates?|neg\b|avoids?|resists?",
        "condition": r"condition|partial",
    }
    named = [outcome for outcome, pattern in spares.items() if re.search(pattern, f"{text} {effects.save}")]
    rest = re.sub("|".join([*spares.values(), r"\b(?:saves?|for|on|a|yes|damage)\b|[(),;:]"]), " ", text).strip(" .")
    if rest and rest not in YES:
        row.note(f'A fighter has one save for everything, so in {row.heading("save")}, "{rest[:60]}" is not read.')
        row.as_written["Save as written"] = text
    if not named and effects.damage:
        row.guess("What a save does is not given, so it halves the damage.", "save", "negates")
    return next(iter(named), "half" if effects.damage else "negates")


def _rounds(row: SheetRow, effects: _Effects) -> int:
    cell = plain(row.cell("duration"))
    text = cell or effects.duration
    is_instant = text.startswith("instant") or text in ("", "0")
    if not effects.condition or effects.condition == "prone":
        row.leave_out("duration", "" if is_instant else cell)
        return 1
    if is_instant:
        row.guess("Its condition is given no length, so it lasts for 1 round.", "duration", "3 rounds")
        return 1
    if re.fullmatch(r"(?:until )?(?:the )?(?:end of )?(?:its |their |your )?next turn", text):
        return 1
    words = "|".join(_NUMBERS)
    found = re.search(rf"(?<!\S)({_AMOUNT}|{words}) ?(rounds?|rds?|turns?|min(?:ute)?s?|hours?|days?|$)\.?", text)
    if not found:
        is_long = re.fullmatch(r"(?:the |until end of )?(?:scene|encounter|combat|fight|battle|permanent)", text)
        rounds = _LONGEST_ROUNDS if is_long else 2
        row.guess(f'"{text[:60].capitalize()}" is read as {rounds} rounds.', "duration", "3 rounds")
        return rounds
    row.leave_out("duration", text.replace(found[0], "").replace("up to", "").strip(" ,;()"))
    rounds = max(1, _NUMBERS.get(found[1]) or floor(average(found[1]) or 1))
    if found[2].startswith(("m", "h", "d")):
        row.guess(f"A minute or more is read as {_LONGEST_ROUNDS} rounds.", "duration", "3 rounds")
        return _LONGEST_ROUNDS
    if re.search(r"d\d", found[1]):
        row.guess("Its condition lasts for the average of its dice.", "duration", f"{rounds + 1} rounds")
    return min(rounds, 1_000)

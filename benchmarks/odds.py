"""Exact odds against icepool, dyce and sampling. Imports are left out; loading and compiling the game are counted."""

from benchmarks.baselines import cells
from benchmarks.figures import Figure, afresh, at_least, fastest_of_each, insist_close, timed
from quintain import odds
from quintain.packs.game import load_game

TARGETS = {"Soft": (6, 6), "Armored": (2, 6), "Nimble": (6, 2), "Guard": (4, 6)}  # health DC, dodge DC
SOURCE_ATTACKS, SAMPLED_ATTACKS = 500_000, 2_000
RUNS = 7
ALL_AT_20 = "strength=20, agility=20, vigor=20, weapon_skill=20, defense=20, armor_skill=20, shield_skill=20"
HEAVY = {
    "both_hands_at_level_20": (
        "untitled-rpg",
        f"dual_form=20, {ALL_AT_20}",
        f"Heavy Armor, Tower Shield, {ALL_AT_20}",
        (),
    ),
    "exploding_smite_at_level_10": (
        "laurels-and-loot",
        "Greatsword, specialized, level=10, tactic=smite",
        "armor=2",
        ("exploding=on",),
    ),
}


def study_cells():
    """Each of the study's 328 cells, as a question for Quintain and as numbers for the baselines."""
    for weapon in load_game("delvers-deep").tables["weapons"]:
        weight, traits, is_ranged = weapon.cells["weight"].cells, weapon.traits, weapon.cells["kind"] == "ranged"
        pools = ["fortitude"] * (not is_ranged) + ["reflex"] * (is_ranged or "FINESSE" in traits or "THROWN" in traits)
        for type, pool, mastery in ((t, p, m) for t in weapon.cells["types"] for p in pools for m in (False, True)):
            words = f"{weapon.name}, type={type}, pool={pool}, boost=1, mastery={mastery}"
            words += ", offhand_attack=no" * ("OFFHAND" in traits)
            distance = 2 if pool == "reflex" and "THROWN" in traits and "FINESSE" not in traits else None
            for target, (health_dc, dodge_dc) in TARGETS.items():
                needs, damage = weight["attack_dc"] - mastery, weight["damage"] + (pool == "fortitude")
                rent = min(6, health_dc + traits.get("REND", 0))
                yield (words, target, distance), cells.Cell(needs, damage, type, 1 + (pool == "reflex"), rent, dodge_dc)


def ask_quintain(questions):
    def total():
        answers = (odds("delvers-deep", a, target, distance=distance) for a, target, distance in questions)
        return sum(answer.measures["damage"].mean for answer in answers)

    return timed(total)


def ask_baseline(make, arguments, numbers):
    mean = make(*arguments)
    return timed(lambda: sum(map(mean, numbers)))


def heavy_by_quintain(name):
    """The first call loads and compiles the game. It is another attack, so that no roll of this one is remembered."""
    game, attacker, target, rule = HEAVY[name]
    first, _ = timed(lambda: odds(game, load_game(game, rule).entrants[0].description, "", rule=rule))
    seconds, answer = timed(odds, game, attacker, target, rule=rule)
    return seconds, answer.measures["damage"].mean, first


def heavy_by_icepool(name):
    from benchmarks.baselines import heavy_attacks

    return timed(lambda: getattr(heavy_attacks, name)().mean())


def study() -> list[Figure]:
    questions, numbers = zip(*study_cells(), strict=True)
    (ours, total), icepool, dyce, sampled = fastest_of_each(
        RUNS,
        afresh(ask_quintain, questions),
        afresh(ask_baseline, cells.by_icepool, (), numbers),
        afresh(ask_baseline, cells.by_dyce, (), numbers),
        afresh(ask_baseline, cells.by_sampling, (SAMPLED_ATTACKS,), numbers),
    )
    for (_, same), tolerance in ((icepool, 1e-9), (dyce, 1e-9), (sampled, 3)):
        insist_close(total, same, tolerance)
    source = f"... against {SOURCE_ATTACKS:,} sampled attacks a cell (scaled from {SAMPLED_ATTACKS:,})"
    return [
        Figure(f"{len(questions)} cells of the study, one `odds` call each", ours, "s"),
        at_least("... against icepool", icepool[0] / ours, "× as fast", 1),
        at_least("... against dyce", dyce[0] / ours, "× as fast", 1),
        at_least(source, sampled[0] * SOURCE_ATTACKS / SAMPLED_ATTACKS / ours, "× as fast", 1000),
    ]


def heavy() -> list[Figure]:
    figures = []
    for name in HEAVY:
        (ours, mean, first), (theirs, same) = fastest_of_each(
            RUNS, afresh(heavy_by_quintain, name), afresh(heavy_by_icepool, name)
        )
        insist_close(mean, same)
        title = f"{name.replace('_', ' ').capitalize()}, against icepool"
        figures.append(at_least(title, theirs / ours, "× as fast", 1))
        figures.append(
            Figure("... with the first loading and compiling of its game", theirs / (ours + first), "× as fast")
        )
    return figures


ROWS = (study, heavy)

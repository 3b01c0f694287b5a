"""`play`: a fight at the table."""

from collections.abc import Iterable
from random import randrange
from typing import get_args

from quintain.errors import QuintainError, listed, one_of
from quintain.packs.files import SavedLayer
from quintain.packs.game import GameLike, Settings, load_game
from quintain.packs.rosters import read_party
from quintain.runtime.fighters import make_fighter
from quintain.runtime.options import SIDES, USUAL, FightOptions, leading_side
from quintain.tabletop.encounter import Encounter
from quintain.tabletop.record import FORMAT, FightRecord, Roller, TablePlay
from quintain.tabletop.save_file import FilePath, last_played, unused_path
from quintain.tabletop.saved_fight import SavedFight


def play(
    game: GameLike | None = None,
    a: str | Iterable[str] = (),
    b: str | Iterable[str] = (),
    *,
    resume: FilePath | bool = False,
    dice: str | None = None,
    auto: str | None = None,
    play: str | None = None,
    seed: int | None = None,
    save: FilePath | None = None,
    distance: int = USUAL.distance,
    first: str | None = None,
    rounds: int = USUAL.rounds,
    frontage: int = USUAL.frontage,
    rule: Settings = (),
    set: Settings = (),
) -> Encounter:
    """A fight to run turn by turn, saved at every step. `resume` opens a saved one: its file, or True for the last.

    `dice` says who rolls: "ask", "auto" or "monsters" (the default: the program rolls for side B). `auto` names who
    chooses unasked: "a", "b", "both" or "none"; by default, side B if `dice` is "monsters".
    With `play="strong"`, they choose as they have learnt to for this fight.
    """
    roller: Roller = one_of("--dice", dice or "monsters", get_args(Roller))
    unasked = one_of("--auto", auto or ("b" if roller == "monsters" else "none"), (*SIDES, "both", "none"))
    style: TablePlay = one_of("--play", play or "usual", get_args(TablePlay))
    options = FightOptions(distance, leading_side(first), rounds, frontage)
    if resume:
        settled = {"GAME": game, "-a": a, "-b": b, "--seed": seed is not None, "--rule": rule, "--set": set}
        settled |= {f"--{name}": value != getattr(USUAL, name) for name, value in options._asdict().items()}
        if given := [name for name, is_given in settled.items() if is_given]:
            raise QuintainError(f"A saved fight has its own game, sides and terms. Leave out {listed(given)}.")
        return _resumed(last_played() if resume is True else resume, save, dice, auto and unasked, play)
    if game is None or not a or not b:
        raise QuintainError("A fight needs a game and someone on each side: GAME -a ... -b ...; or else --resume.")
    loaded = load_game(game, rule, set).whole
    party, foes = read_party(a, loaded), read_party(b, loaded)
    for text in (*party, *foes):
        make_fighter(loaded, text)  # while it still knows its line in a file
    record = FightRecord(
        format=FORMAT,
        a=party,
        b=foes,
        distance=distance,
        first=options.first,
        rounds=rounds,
        frontage=frontage,
        dice=roller,
        auto=[side for side in SIDES if unasked in (side, "both")],
        play=style,
        seed=randrange(10**9) if seed is None else seed,
        rules=[f"{name}={value}" for name, value in loaded.given_rules],
        sets=[f"{name}={value}" for name, value in loaded.given_sets],
        log=[],
        pack=[SavedLayer.of(layer) for layer in loaded.pack.layers],
    )
    return Encounter(SavedFight.start(loaded, record, save or unused_path(loaded.name)))


def _resumed(path: FilePath, save: FilePath | None, dice: str | None, auto: str | None, play: str | None) -> Encounter:
    encounter = Encounter(SavedFight.resume(path))
    if save:
        encounter.save(save)
    if auto:
        encounter.set_auto("both", on=False)
    if play:
        encounter.set_play(play)
    if dice:
        encounter.set_dice(dice)
    if auto and auto != "none":
        encounter.set_auto(auto)
    return encounter

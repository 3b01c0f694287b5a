"""`new`: a pack to start from."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from quintain.errors import ForbiddenError, LimitError, QuintainError, file_trouble, listed
from quintain.importer.answers import TEMPLATE_ANSWERS
from quintain.importer.questions import QUESTIONS, USUAL_POOL, all_answers, assumed_answers, option_name, settle
from quintain.importer.reading import read_sheet
from quintain.importer.records import ImportedSheet, NewPack
from quintain.importer.stat_blocks.variant import new_bestiary
from quintain.importer.templates import ALL_TEMPLATES, TEMPLATES, WHOLE_TEMPLATES, known_template, whole_template_files
from quintain.importer.variants import WeaponVariant, is_for_stat_blocks
from quintain.importer.writing import game_files, settled_traits, with_far_guess
from quintain.packs.cells import shown
from quintain.packs.editing.new_packs import refuse_bundled_name, refuse_unless_free, variant_files, write_folder
from quintain.packs.files import Pack, PackLayer, read_file
from quintain.packs.game import Game, SettingPairs, Settings, load_game, setting_pairs
from quintain.report.rulebook import ability_sentences, example_sentences, rule_sentences
from quintain.runtime.fighters import make_fighter
from quintain.solvers.attacks import attack_scenario
from quintain.tabletop.attack import roll_attack

_Answer = str | int | None
_USUAL_POINTS = 6
_TRIES_FOR_A_HIT = 30


def new(
    folder: str | PathLike[str],
    *,
    from_: str | PathLike[str] | None = None,
    sheet: str | PathLike[str] | None = None,
    template: str | None = None,
    column: Settings = (),
    trait: Settings = (),
    assume: Settings = (),
    roll: _Answer = None,
    dice: _Answer = None,
    success: _Answer = None,
    explodes: _Answer = None,
    defending: _Answer = None,
    ties: _Answer = None,
    extremes: _Answer = None,
    margin: _Answer = None,
    critical: _Answer = None,
    critical_on: _Answer = None,
    armor: _Answer = None,
    harm: _Answer = None,
    threshold: _Answer = None,
    penalty_every: _Answer = None,
    zero: _Answer = None,
    actions: _Answer = None,
    repeats: _Answer = None,
    first: _Answer = None,
    levels: _Answer = None,
    abilities: _Answer = None,
    health: _Answer = None,
    injuries: _Answer = None,
    growth: _Answer = None,
    points: _Answer = None,
    skill: _Answer = None,
    attribute: _Answer = None,
    power: _Answer = None,
    protection: _Answer = None,
    defense: _Answer = None,
    shield: _Answer = None,
) -> NewPack:
    """Starts a variant `from_` a game, or a game from a `template` or from answers, with the rows of a `sheet`.

    `column` gives fields their headings, as in "damage=Dmg". `trait` gives traits a recipe, or calls them "flavor".
    `assume` overrides a guess. `roll` and all after it are the answers; those that are left out are the usual ones.
    """
    given = {name: shown(answer) for name, answer in locals().items() if name in QUESTIONS and answer is not None}
    path, columns, traits = Path(folder), dict(setting_pairs(column, "--column")), dict(setting_pairs(trait, "--trait"))
    assumed = setting_pairs(assume, "--assume")
    refuse_bundled_name(path)
    _check_start(from_ is not None, template, given, has_sheet=sheet is not None)
    if sheet is None and (columns or traits or assumed):
        raise QuintainError("--column, --trait and --assume say how to read a sheet. Add --sheet FILE.")
    if from_ is not None:
        return _new_variant(path, load_game(from_), sheet, columns, traits, assumed)
    rules = settle(given) if template is None else template
    read = None if sheet is None else read_sheet(read_file(Path(sheet)), str(sheet), rules, columns, assumed)
    return new_game(path, given if template is None else template, read, traits)


def sheet_before_questions(
    folder: str, sheet: str | None, column: Settings = (), assume: Settings = ()
) -> ImportedSheet | None:
    """Refuses what would fail whatever the answers, before anyone gives them; and reads the sheet as any game can."""
    refuse_bundled_name(Path(folder))
    with file_trouble(folder, "written"):
        refuse_unless_free(Path(folder), ["game.toml", "weapons.csv", "fighters.csv"])
    if sheet is None:
        return None
    columns, assumed = dict(setting_pairs(column, "--column")), setting_pairs(assume, "--assume")
    return read_sheet(read_file(Path(sheet)), sheet, settle({"roll": "none"}), columns, assumed)


def _check_start(is_variant: bool, template: str | None, given: Mapping[str, str], has_sheet: bool) -> None:
    others = [*(["--template"] if is_variant and template else []), *map(option_name, given)]
    if is_variant and others:
        raise QuintainError(f"--from starts a variant, so it goes without {listed(others)}.")
    if template is not None and given:
        raise QuintainError(f"A template has its rules already, so it goes without {listed(others)}. Or use --roll.")
    if not is_variant and template is None and "roll" not in given:
        choice = f"--template {listed(TEMPLATES if has_sheet else ALL_TEMPLATES, 'or')}; or else --from GAME"
        raise QuintainError(
            f"Say which rules to start from: {choice}.\n"
            "To describe your own, run this at a terminal, which asks; or give --roll and any other answers."
        )


def _new_variant(
    folder: Path,
    base: Game,
    sheet: str | PathLike[str] | None,
    columns: Mapping[str, str],
    traits: Mapping[str, str],
    assumed: SettingPairs,
) -> NewPack:
    if sheet is None:
        files = variant_files(folder, base)
        write_folder(folder, files)
        return NewPack(folder.as_posix(), tuple(files), base=base.name)
    data = read_file(Path(sheet))
    if not (columns or traits or assumed) and is_for_stat_blocks(base, data, str(sheet)):
        return new_bestiary(folder, base, Path(sheet), make_fighter)
    files, read, settled = WeaponVariant(base, columns, assumed).files(folder, data, str(sheet), traits)
    _loaded(folder, files, base.pack.layers)
    write_folder(folder, files)
    return NewPack(folder.as_posix(), tuple(files), sheet=read, settled=settled, base=base.name)


def new_game(
    folder: Path, rules: str | Mapping[str, str], sheet: ImportedSheet | None, traits: Mapping[str, str]
) -> NewPack:
    """Writes the pack of a template, or of answers, for a sheet that has been read. One that would not load is not."""
    name, template = folder.resolve().name, known_template(rules) if isinstance(rules, str) else ""
    if template in WHOLE_TEMPLATES:
        files = {file: text.encode("utf-8", "replace") for file, text in whole_template_files(template, name).items()}
        _loaded(folder, files)
        write_folder(folder, files)
        return NewPack(folder.as_posix(), tuple(sorted(files)), template)
    given = TEMPLATE_ANSWERS[template] if isinstance(rules, str) else rules
    whole = {**_for_abilities(given, sheet), **given}
    answers = settle(whole, template)
    sheet = with_far_guess(sheet) if sheet else None
    settled = settled_traits(sheet, traits, answers)
    files = game_files(name, answers, sheet, traits)
    game = _loaded(folder, files)
    made = NewPack(folder.as_posix(), tuple(sorted(files)), template, sheet, settled)
    if template:
        made = replace(made, rules=tuple(ability_sentences(answers, sheet)))
    else:
        assumed = {*assumed_answers(whole), *whole} - given.keys()
        made = replace(
            _with_example(made, game),
            answers=all_answers(whole),
            assumed=tuple(name for name in QUESTIONS if name in assumed),
            rules=tuple(rule_sentences(answers, sheet)),
        )
    write_folder(folder, files)
    return made


def _for_abilities(given: Mapping[str, str], sheet: ImportedSheet | None) -> dict[str, str]:
    """The answers that a sheet of abilities calls for."""
    if not (sheet and sheet.abilities):
        return {}
    if "abilities" in given and not settle(given).has_abilities:
        raise QuintainError(
            "The sheet has spells or powers, but --abilities is none. Name the pool that pays for them."
        )
    points = min(1_000, max(_USUAL_POINTS, *(ability.cost for ability in sheet.abilities)))
    return {"abilities": USUAL_POOL, "points": str(points)}


def _loaded(folder: Path, files: Mapping[str, bytes], base: tuple[PackLayer, ...] = ()) -> Game:
    return load_game(Pack((*base, PackLayer(folder.as_posix(), tuple(sorted(files.items()))))))


def _with_example(made: NewPack, game: Game) -> NewPack:
    """Adds one attack of the first weapon on a usual fighter, as the pack's own rules resolve it; a hit, if it can."""
    weapon = game.entrants[0].description
    target = "Soldier" if not (made.sheet and made.sheet.targets) else game.targets[0]
    try:
        scenario = attack_scenario(make_fighter(game, weapon), make_fighter(game, target), None, 1, 1)
        rolls = (roll_attack(scenario, None, seed) for seed in range(_TRIES_FOR_A_HIT))
        rolled = next((one for one in rolls if one.measures["damage"] > 0), roll_attack(scenario, None, 0))
    except (LimitError, ForbiddenError):
        return made
    faces = ["--dice", ",".join(map(str, rolled.dice))] if rolled.dice else []
    command = "roll", made.folder, weapon, target, *faces
    return replace(made, example=tuple(example_sentences(rolled)), example_command=command)

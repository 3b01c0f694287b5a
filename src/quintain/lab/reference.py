"""What can be typed for a game: an overview, or whatever has a given name."""

from dataclasses import dataclass

from quintain.errors import QuintainError, did_you_mean
from quintain.lab.entries import Entry, Section, declared_sections, rule_sections, tables
from quintain.packs.game import Game
from quintain.packs.keys import trait_key
from quintain.records import Unpublished


@dataclass(frozen=True)
class GameSummary:
    name: str
    title: str
    about: str
    author: str
    licence: str
    url: str


@dataclass(frozen=True)
class Overview:
    """`names` has what is in each section. `attacker` and `target` are two descriptions to try."""

    game: GameSummary
    credit_note: str
    leaves_out: tuple[str, ...]
    tables: tuple[str, ...]
    names: dict[str, tuple[str, ...]]
    not_modelled: tuple[str, ...]
    attacker: Unpublished[str]
    target: Unpublished[str]


@dataclass(frozen=True)
class Found:
    """One name can mean several things, such as a table, a field and a function."""

    sections: tuple[Section, ...]
    entries: tuple[Entry, ...]


def summary(game: Game) -> GameSummary:
    spec = game.spec
    return GameSummary(game.name, spec.name, spec.about, spec.credit.author, spec.credit.licence, spec.credit.url)


def overview(game: Game) -> Overview:
    names: dict[str, tuple[str, ...]] = {}
    for section in _sections(game):
        names.setdefault(section.name, tuple(entry.name for entry in section.entries))
    return Overview(
        summary(game),
        game.spec.credit.note,
        tuple(game.spec.leaves_out),
        tuple(game.tables),
        names,
        tuple(name for name, trait in game.spec.traits.items() if not trait.modelled),
        game.entrants[0].description if game.entrants else "",
        next(iter(game.targets), ""),
    )


def look_up(game: Game, name: str) -> Found:
    key, sections = _key(name), _sections(game)
    wanted = (key, "FUNCTIONS") if key == "RULES" else (key,)
    named = [
        section for section in sections if _key(section.name) in wanted or (key == "TABLES" and _is_table(section))
    ]
    entries = [entry for section in sections for entry in section.entries if not _repeats_another(entry)]
    found = [entry for entry in entries if _key(entry.name) == key]
    columns = [column for section in sections for column in section.columns or ()]
    found = found or list({column.place: column for column in columns if _key(column.name) == key}.values())
    if not named and not found:
        near = did_you_mean(name, [*(section.name for section in sections), *(entry.name for entry in entries)])
        raise QuintainError(
            f'This game has nothing called "{name}".{near} `quintain show {game.name}` lists its parts.'
        )
    return Found(tuple(named), tuple(found))


def _sections(game: Game) -> list[Section]:
    entrants = tuple(Entry("entrant", one.name, "", "", "", {"description": one.description}) for one in game.entrants)
    are_more_than_rows = bool(game.spec.compare.entrants)
    compared = [Section("entrants", "What table, study and rate compare.", entrants)] if are_more_than_rows else []
    return [*tables(game), *compared, *declared_sections(game), *rule_sections(game)]


def _repeats_another(entry: Entry) -> bool:
    return entry.kind == "rule" or (entry.kind == "entrant" and entry.facts["description"] == entry.name)


def _is_table(section: Section) -> bool:
    return section.columns is not None


def _key(name: str) -> str:
    return trait_key(name) or name

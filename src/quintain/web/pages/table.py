"""Table: starts a fight to run turn by turn, or opens a saved one."""

import asyncio
from datetime import datetime
from functools import partial
from pathlib import Path

from nicegui import ui

from quintain.api.play import play
from quintain.errors import QuintainError
from quintain.tabletop.record import saved_fights
from quintain.web.pages.fight import TERMS, refuse_empty_sides, terms
from quintain.web.pages.playing import ROLLERS, FightView
from quintain.web.parts.controls import Alert, address, box, main_button, words
from quintain.web.parts.describer import PartyEditor, example
from quintain.web.parts.frame import Page, PageVisit
from quintain.web.workbench import OpenFight

_MOST_LISTED = 20


async def _table(visit: PageVisit) -> None:
    if name := visit.form.given.get("fight"):
        FightView(visit, await _opened(visit, name), address(PAGE.path, visit.entry.name))
        return
    with box("columns even"):
        with box("card question"):
            _new_fight(visit)
        with box("card stack"):
            words("Saved fights", tag="h2")
            saved = saved_fights()[:_MOST_LISTED]
            for path in saved:
                _listing(visit, path)
            words("" if saved else "None yet. A fight is saved at every step, and is listed here.", "note")


async def _opened(visit: PageVisit, name: str) -> OpenFight:
    """The file is read again, as the command line may have played on meanwhile."""
    path = next((path for path in saved_fights() if path.stem == name), None)
    if path is None:
        raise QuintainError(f'There is no saved fight "{name}".')
    resume = partial(play, resume=path)
    fight = visit.workbench.fights.get(name)
    if fight is None:
        return visit.workbench.fights.setdefault(name, OpenFight(await asyncio.to_thread(resume)))
    async with fight.lock:
        fight.encounter = await asyncio.to_thread(resume)
        fight.version += 1
    return fight


def _new_fight(visit: PageVisit) -> None:
    form, game = visit.form, visit.game
    PartyEditor(form, game, "a", [example(game, 0)])
    PartyEditor(form, game, "b", [f"2x {example(game, 1)}"])
    with box("pair"):
        terms(form)
        form.choice("dice", "Dice", {"" if key == "monsters" else key: text for key, text in ROLLERS.items()})
    with form.what_if(game), box("pair"):
        form.number("frontage", "Frontage", "usual")
        form.number("seed", "Seed", "random")
    alert = Alert()

    async def start() -> None:
        starter.props["loading"] = True
        try:
            refuse_empty_sides(form)
            question = visit.question("play", (), ("a", "b", *TERMS, "dice", "frontage", "seed", "rule", "set"))
            encounter = await asyncio.to_thread(question.ask)
            ui.navigate.to(address(PAGE.path, visit.entry.name, fight=encounter.path.stem))
        except QuintainError as error:
            alert.say(error)
        finally:
            starter.props["loading"] = False

    starter = main_button("Start the fight", start, "play_arrow").classes("large")
    form.listen(alert.say)


def _listing(visit: PageVisit, path: Path) -> None:
    with ui.link(target=address(PAGE.path, visit.entry.name, fight=path.stem)).classes("saved"):
        words(path.stem, "grow")
        words(f"{datetime.fromtimestamp(path.stat().st_mtime):%d %b, %H:%M}", "note")


PAGE = Page("Table", "At the table", "/table", _table)

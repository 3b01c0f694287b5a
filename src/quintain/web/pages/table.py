"""Table: starts a fight to run turn by turn, or opens a saved one."""

import asyncio
from datetime import datetime
from functools import partial
from pathlib import Path

from nicegui import ui

from quintain.api.play import play
from quintain.errors import QuintainError
from quintain.tabletop.save_file import saved_fights
from quintain.web.pack_queries import example_fighter
from quintain.web.pages.fight import FIGHT_OPTIONS, fight_option_fields, refuse_empty_sides
from quintain.web.parts.controls import Alert, box, loading, main_button, page_url, plain_text
from quintain.web.parts.fight_view import DICE_MODES, FightView
from quintain.web.parts.fighter_editors import PartyEditor
from quintain.web.parts.frame import Page, PageVisit
from quintain.web.workbench import OpenFight

_MOST_LISTED = 20


async def _table(visit: PageVisit) -> None:
    if name := visit.form.query.get("fight"):
        FightView(visit, await _open_fight(visit, name), page_url(PAGE.path, visit.library_game.name))
        return
    with box("columns even"):
        with box("card question"):
            _new_fight(visit)
        with box("card stack"):
            plain_text("Saved fights", tag="h2")
            saved = saved_fights()[:_MOST_LISTED]
            for path in saved:
                _saved_fight_link(visit, path)
            plain_text("" if saved else "None yet. A fight is saved at every step, and is listed here.", "note")


async def _open_fight(visit: PageVisit, name: str) -> OpenFight:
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
    PartyEditor(form, game, "a", [example_fighter(game, 0)])
    PartyEditor(form, game, "b", [f"2x {example_fighter(game, 1)}"])
    with box("pair"):
        fight_option_fields(form)
        form.choice("dice", "Dice", {"" if key == "monsters" else key: text for key, text in DICE_MODES.items()})
    with form.what_if(game), box("pair"):
        form.number("frontage", "Frontage", "usual")
        form.number("seed", "Seed", "random")
    alert = Alert()

    async def start() -> None:
        with loading(starter), alert.catching():
            refuse_empty_sides(form)
            call = visit.call("play", (), ("a", "b", *FIGHT_OPTIONS, "dice", "frontage", "seed", "rule", "set"))
            encounter = await asyncio.to_thread(call.run)
            ui.navigate.to(page_url(PAGE.path, visit.library_game.name, fight=encounter.path.stem))

    starter = main_button("Start the fight", start, "play_arrow").classes("large")
    form.listen(alert.show)


def _saved_fight_link(visit: PageVisit, path: Path) -> None:
    with ui.link(target=page_url(PAGE.path, visit.library_game.name, fight=path.stem)).classes("saved"):
        plain_text(path.stem, "grow")
        plain_text(f"{datetime.fromtimestamp(path.stat().st_mtime):%d %b, %H:%M}", "note")


PAGE = Page("Table", "At the table", "/table", _table)

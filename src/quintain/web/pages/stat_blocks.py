"""Pasted stat blocks become creatures: of a new variant, or of the user's own game."""

import asyncio
from functools import partial
from pathlib import Path

from nicegui import ui

from quintain.errors import QuintainError, listed
from quintain.importer.stat_blocks.phrasebook import has_phrasebook
from quintain.importer.stat_blocks.variant import bestiary_files
from quintain.packs.editing.layer_writer import restated
from quintain.packs.editing.new_packs import write_folder
from quintain.packs.files import Pack, PackLayer
from quintain.packs.game import load_game
from quintain.runtime.fighters import make_fighter
from quintain.web.answers import PASTED, stat_blocks_answer
from quintain.web.calls import page_url
from quintain.web.parts.controls import Alert, main_button, once, pasted_text, plain_text
from quintain.web.parts.frame import Page, PageVisit

_PLACEHOLDER = "Paste one or more stat blocks. This shows what is made of each line, before anything is saved."


def _stat_blocks(visit: PageVisit) -> None:
    form, game, entry = visit.form, visit.game, visit.library_game
    if not has_phrasebook(game):
        raise QuintainError(
            "This game does not say how its stat blocks read. Add creatures as rows on the Design page."
        )
    party = form.query.getlist("a")
    form.add_field("a", lambda: party)

    def data() -> bytes:
        return (pasted.value or "").encode(errors="replace")

    def show() -> None:
        if data().strip():
            panel.ask(lambda: partial(stat_blocks_answer, game, data(), entry.name), slow=True)
        else:
            panel.clear(_PLACEHOLDER)

    async def add() -> None:
        if entry.folder:
            name, creatures = entry.name, await _add_to_own_game(visit, data())
        else:
            folder = visit.workbench.library.new_folder(form.text_of("name"))
            files, read = await asyncio.to_thread(bestiary_files, folder, game, data(), PASTED, make_fighter)
            write_folder(folder, files)
            name, creatures = folder.name, [one.name for one in read.creatures]
        pasted.set_value("")
        sides = [*(("a", text) for text in party), ("b", f"1..4x {creatures[0]}")]
        is_saved = not (entry.folder and visit.workbench.draft(entry).draft.is_edited)
        ui.navigate.to(page_url("/fight", name, sides) if is_saved else page_url("/design", name))

    panel = visit.add_panel("Stat blocks", _PLACEHOLDER)
    with visit.form_column():
        pasted = pasted_text("Paste stat blocks").on_value_change(show)
        if not entry.folder:
            form.text("name", "Name of your variant", first="My creatures")
            plain_text(f"They go in a variant of {game.spec.name}, to which you can add more later.", "note")
        pressed = main_button("Add the creatures", icon="check")
        once(pressed, add, Alert())


async def _add_to_own_game(visit: PageVisit, data: bytes) -> list[str]:
    """They are saved at once, unless that would save other edits too."""
    opened = visit.workbench.draft(visit.library_game)
    await opened.check_disk()
    pack, had_edits = opened.draft.pack, opened.draft.is_edited

    def with_creatures() -> tuple[Pack, list[str]]:
        files, read = bestiary_files(Path(PASTED), load_game(pack), data, PASTED, make_fighter)
        wanted = Pack((*pack.layers, PackLayer(PASTED, ()).with_files(files)))
        return restated(pack, wanted), [one.name for one in read.creatures]

    edited, names = await asyncio.to_thread(with_creatures)
    if opened.draft.pack is not pack:
        raise QuintainError("The game was edited just then. Press the button again.")
    opened.change(f"the adding of {listed(names, most=3)}", edited, f"Added {listed(names, most=3)}.")
    if not had_edits:
        await opened.save()
    return names


PAGE = Page("Fight", "Paste a stat block", "/creatures", _stat_blocks)

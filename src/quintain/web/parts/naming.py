"""Dialogs that ask for a name."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import Path

from nicegui import ui

from quintain.errors import QuintainError
from quintain.packs.game_library import GameLibrary
from quintain.web.parts.controls import Alert, address, box, button, main_button, text_field, words


def ask_name(title: str, label: str, verb: str, act: Callable[[str], Awaitable[None]], note: str = "") -> None:
    """A dialog that stays open, and says why, until `act` accepts the name."""

    async def submit() -> None:
        try:
            await act(field.value or "")
            dialog.close()
        except QuintainError as error:
            alert.say(error)

    with ui.dialog(value=True) as dialog, box("card stack sheet"):
        words(title, tag="h2")
        field = text_field(label).props("autofocus").on("keydown.enter", submit)
        words(note, "note")
        alert = Alert()
        with box("pair"):
            button("Cancel", dialog.close)
            main_button(verb, submit)
    dialog.on("hide", dialog.delete)


def ask_for_variant(library: GameLibrary, write: Callable[[Path], object]) -> None:
    """Has a variant written into a new folder, and opens it."""

    async def save(name: str) -> None:
        folder = library.new_folder(name)
        await asyncio.to_thread(write, folder)
        ui.navigate.to(address("/design", folder.name))

    ask_name("Save as a variant", "Name of the variant", "Save", save, f"It becomes a folder in {library.home}.")

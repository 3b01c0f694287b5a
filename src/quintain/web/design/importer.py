"""A new game from a spreadsheet: paste or upload it, confirm its columns, and settle its traits."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import PurePath

from nicegui import ui
from nicegui.events import UploadEventArguments, ValueChangeEventArguments

from quintain import limits
from quintain.api.new import new_game
from quintain.errors import QuintainError, listed
from quintain.importer.columns import ColumnError
from quintain.importer.reading import read_sheet
from quintain.importer.records import ImportedSheet, SheetTrait
from quintain.importer.tables import FIELDS
from quintain.importer.templates import FLAVOR, TEMPLATES, recipe_texts
from quintain.packs.grids.reading import SUFFIXES
from quintain.report.html import as_html
from quintain.report.new import sheet_blocks
from quintain.web.design.page import PAGE as DESIGN
from quintain.web.parts.controls import (
    Alert,
    address,
    as_label,
    box,
    drawer,
    main_button,
    menu,
    text_area,
    text_field,
    words,
)
from quintain.web.parts.frame import Page, PageVisit, columns
from quintain.web.workbench import result_of

_PASTED = "pasted.txt"
_ESSENTIAL = ("name", "damage")
_INVITATION = "Paste or upload a table of weapons, with its header row. Nothing is written until you create the game."


class _ImportPage:
    def __init__(self, visit: PageVisit) -> None:
        self._workbench = visit.workbench
        self._file, self._data = _PASTED, b""
        self._columns: dict[str, str] = {}
        self._traits: dict[str, str] = {}
        self._sheet: ImportedSheet | None = None
        self._readings = 0
        asking, answering = columns()
        with asking:
            words("1. Your sheet", tag="h2")
            pasted = text_area("Paste its cells", placeholder="Name, Damage, Traits").classes("pasted")
            pasted.props("debounce=300").on_value_change(lambda: self._take(_PASTED, _encoded(pasted.value or "")))
            self._upload = ui.upload(label="Or upload it", auto_upload=True, max_file_size=limits.FILE_BYTES)
            self._upload.props(f'flat bordered accept="{",".join(SUFFIXES)}"').classes("upload")
            self._upload.on_upload(self._uploaded).on_rejected(self._rejected)
            self._template = menu("Rules to start from", {name: name for name in TEMPLATES})
            self._template.on_value_change(self._read)
        with answering, box("card stack"):
            self._alert = Alert()
            self._steps = box("stack")
            with box("stack") as self._last_step:
                words("4. Your game", tag="h2")
                with box("line"):
                    self._name = text_field("Name of the game").classes("grow").on("keydown.enter", self._create)
                    main_button("Create", self._create, "check")
                self._refusal = Alert()
                words(f"It becomes a folder in {self._workbench.library.home}.", "note")
        self._draw(())

    async def _uploaded(self, event: UploadEventArguments) -> None:
        self._upload.reset()
        await self._take(PurePath(event.file.name).name, await event.file.read())

    def _rejected(self) -> None:
        self._alert.say(
            f"A sheet is a file of at most {limits.FILE_BYTES // 10**6} MB, saved as {listed(SUFFIXES, 'or')}."
        )

    async def _take(self, file: str, data: bytes) -> None:
        self._file, self._data, self._columns = file, data, {}
        await self._read()

    async def _read(self) -> None:
        self._readings += 1
        reading, sheet, problem = self._readings, None, None
        if self._data.strip():
            work = partial(read_sheet, self._data, self._file, self._template.value, dict(self._columns))
            try:
                sheet = await result_of(self._workbench.pool.start(work))
            except QuintainError as error:
                problem = error
        if reading == self._readings:
            self._sheet = sheet
            self._alert.say(problem or "")
            self._draw(sheet.headings if sheet else problem.headings if isinstance(problem, ColumnError) else ())

    def _draw(self, headings: Sequence[str]) -> None:
        self._last_step.set_visibility(self._sheet is not None)
        with self._steps.clear():
            if not headings:
                words(_INVITATION, "invitation")
                return
            words(f"2. The columns of {'your sheet' if self._file == _PASTED else self._file}", tag="h2")
            matched = {match.field: match.heading for match in self._sheet.matches} if self._sheet else {}
            matched |= self._columns
            in_view = [name for name in FIELDS if name in matched or name in _ESSENTIAL]
            self._column_menus(in_view, headings, matched)
            with drawer("Other fields"):
                self._column_menus([name for name in FIELDS if name not in in_view], headings, matched)
            if self._sheet:
                self._trait_menus(self._sheet)
                with drawer("What was read, left out and assumed", bool(self._sheet.skipped)):
                    ui.html(as_html(sheet_blocks(replace(self._sheet, traits=()), {}))).classes("document")

    def _column_menus(self, fields: Sequence[str], headings: Sequence[str], matched: dict[str, str]) -> None:
        options = {"": "—"} | {heading: heading for heading in headings if heading}
        with box("quartet roomy"):
            for field in fields:
                label = f"{as_label(field)} column"
                menu(label, options, matched.get(field, "")).on_value_change(partial(self._match, field))

    async def _match(self, field: str, event: ValueChangeEventArguments[str]) -> None:
        self._columns[field] = event.value or ""
        await self._read()

    def _trait_menus(self, sheet: ImportedSheet) -> None:
        words("3. Its traits", tag="h2")
        unsettled = "A trait in red has no effect until it is given a recipe. You can also write its rule later."
        words(unsettled if sheet.traits else "The sheet names none.", "note")
        meanings = {FLAVOR: "It has no effect on a fight.", **recipe_texts()}
        for trait in sheet.traits:
            self._trait_menu(trait, meanings)

    def _trait_menu(self, trait: SheetTrait, meanings: dict[str, str]) -> None:
        def settle() -> None:
            recipe = self._traits[trait.name] = chooser.value or ""
            line.props["data-settled"] = "yes" if recipe else "no"
            suggestion = f" Perhaps {trait.recipe}?" if trait.recipe else ""
            meaning.set_text(meanings[recipe] if recipe else f"On {listed(trait.weapons, most=3)}.{suggestion}")

        options = {"": "not modelled"} | {name: name for name in (trait.recipe, *meanings) if name}
        with box("trait") as line:
            words(trait.name, tag="b")
            chooser = menu("Recipe", options, self._traits.get(trait.name, "")).on_value_change(settle)
            chooser.props["aria-label"] = f"Recipe for {trait.name}"
            meaning = words("", "note")
        settle()

    async def _create(self) -> None:
        if self._sheet is None:
            return
        traits = {one.name: recipe for one in self._sheet.traits if (recipe := self._traits.get(one.name))}
        try:
            folder = self._workbench.library.new_folder(self._name.value or "")
            await asyncio.to_thread(new_game, folder, self._sheet.template, self._sheet, traits)
            ui.navigate.to(address(DESIGN.path, folder.name))
        except QuintainError as error:
            self._refusal.say(error)


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")


def _import(visit: PageVisit) -> None:
    _ImportPage(visit)


PAGE = Page("Design", "Import a spreadsheet", "/import", _import)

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
from quintain.importer.templates import ALL_TEMPLATES, FLAVOR, TEMPLATES, recipe_texts, template_about
from quintain.packs.game import setting_pairs
from quintain.packs.grids.reading import SHEET_SUFFIXES
from quintain.report.html import as_html
from quintain.report.new import sheet_blocks
from quintain.web.pack_queries import as_label
from quintain.web.pages.design import PAGE as DESIGN
from quintain.web.parts.controls import (
    Alert,
    box,
    expander,
    main_button,
    menu,
    page_url,
    plain_text,
    text_area,
    text_field,
)
from quintain.web.parts.frame import Page, PageVisit
from quintain.web.workbench import Workbench, result_of

_PASTED = "pasted.txt"
_ESSENTIAL = ("name", "damage")
_PLACEHOLDER = "Paste or upload a table of weapons, with its header row. Nothing is written until you create the game."


class _TemplateForm:
    """Starts a game from any template, with the rows that it comes with."""

    def __init__(self, workbench: Workbench) -> None:
        self._library = workbench.library
        self._template = menu("Template", {name: name for name in ALL_TEMPLATES})
        about = plain_text(template_about(self._template.value), "note")
        self._template.on_value_change(lambda event: about.set_text(template_about(event.value)))
        self._name = text_field("Call it").on("keydown.enter", self._create)
        main_button("Use this template", self._create, "check")
        self._alert = Alert()

    async def _create(self) -> None:
        with self._alert.catching():
            folder = self._library.new_folder(self._name.value or "")
            await asyncio.to_thread(new_game, folder, self._template.value, None, {})
            ui.navigate.to(page_url(DESIGN.path, folder.name))


class _ImportPage:
    """The four steps of an import. The sheet is read again whenever it, its template or a column changes."""

    def __init__(self, visit: PageVisit) -> None:
        self._workbench = visit.workbench
        self._file, self._data = _PASTED, b""
        self._columns: dict[str, str] = {}
        self._traits: dict[str, str] = {}
        self._sheet: ImportedSheet | None = None
        self._generation = 0
        with visit.form_column():
            plain_text("1. Your sheet", tag="h2")
            pasted = text_area("Paste its cells", placeholder="Name, Damage, Traits").classes("pasted")
            pasted.props("debounce=300").on_value_change(self._pasted)
            self._upload = ui.upload(label="Or upload it", auto_upload=True, max_file_size=limits.FILE_BYTES)
            self._upload.props(f'flat bordered accept="{",".join(SHEET_SUFFIXES)}"').classes("upload")
            self._upload.on_upload(self._uploaded).on_rejected(self._rejected)
            self._template = menu("Rules to start from", {name: name for name in TEMPLATES})
            self._template.on_value_change(self._read)
            self._assume = text_area("Override a guess, one to a line", placeholder="NAME.kind=melee")
            self._assume.props("debounce=600").on_value_change(self._read)
            with expander("No sheet? Begin with a template"):
                _TemplateForm(visit.workbench)
        with visit.result_column(), box("card stack"):
            self._alert = Alert()
            self._steps = box("stack")
            with box("stack") as self._last_step:
                plain_text("4. Your game", tag="h2")
                with box("line"):
                    self._name = text_field("Name of the game").classes("grow").on("keydown.enter", self._create)
                    main_button("Create", self._create, "check")
                self._create_alert = Alert()
                plain_text(f"It becomes a folder in {self._workbench.library.home}.", "note")
        self._draw(())

    async def _pasted(self, event: ValueChangeEventArguments[str]) -> None:
        await self._load(_PASTED, (event.value or "").encode(errors="replace"))

    async def _uploaded(self, event: UploadEventArguments) -> None:
        self._upload.reset()
        await self._load(PurePath(event.file.name).name, await event.file.read())

    def _rejected(self) -> None:
        self._alert.show(
            f"A sheet is a file of at most {limits.FILE_BYTES // 10**6} MB, saved as {listed(SHEET_SUFFIXES, 'or')}."
        )

    async def _load(self, file: str, data: bytes) -> None:
        self._file, self._data, self._columns = file, data, {}
        await self._read()

    async def _read(self) -> None:
        self._generation += 1
        generation, sheet, problem = self._generation, None, None
        if self._data.strip():
            try:
                lines = [
                    line.strip().removeprefix("--assume").strip(" '\"")
                    for line in (self._assume.value or "").splitlines()
                ]
                assume = setting_pairs(filter(None, lines), "--assume")
                work = partial(read_sheet, self._data, self._file, self._template.value, dict(self._columns), assume)
                sheet = await result_of(self._workbench.pool.start(work))
            except QuintainError as error:
                problem = error
        if generation == self._generation:
            self._sheet = sheet
            self._alert.show(problem or "")
            source = problem if isinstance(problem, ColumnError) else sheet
            self._draw(source.headings if source else ())

    def _draw(self, headings: Sequence[str]) -> None:
        self._last_step.set_visibility(self._sheet is not None)
        with self._steps.clear():
            if not headings:
                plain_text(_PLACEHOLDER, "invitation")
                return
            plain_text(f"2. The columns of {'your sheet' if self._file == _PASTED else self._file}", tag="h2")
            matched = {match.field: match.heading for match in self._sheet.matches} if self._sheet else {}
            matched |= self._columns
            in_view = [name for name in FIELDS if name in matched or name in _ESSENTIAL]
            self._column_menus(in_view, headings, matched)
            with expander("Other fields"):
                self._column_menus([name for name in FIELDS if name not in in_view], headings, matched)
            if self._sheet:
                self._trait_menus(self._sheet)
                is_guessed = any(note.option for note in self._sheet.notes)
                with expander("What was read, left out and assumed", bool(self._sheet.skipped) or is_guessed):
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
        plain_text("3. Its traits", tag="h2")
        unsettled = "A trait in red has no effect until it is given a recipe. You can also write its rule later."
        plain_text(unsettled if sheet.traits else "The sheet names none.", "note")
        meanings = {FLAVOR: "It has no effect on a fight.", **recipe_texts()}
        for trait in sheet.traits:
            self._trait_menu(trait, meanings)

    def _trait_menu(self, trait: SheetTrait, meanings: dict[str, str]) -> None:
        def set_recipe() -> None:
            recipe = self._traits[trait.name] = chooser.value or ""
            line.props["data-settled"] = "yes" if recipe else "no"
            suggestion = f" Perhaps {trait.recipe}?" if trait.recipe else ""
            meaning.set_text(meanings[recipe] if recipe else f"On {listed(trait.weapons, most=3)}.{suggestion}")

        options = {"": "not modelled"} | {name: name for name in (trait.recipe, *meanings) if name}
        with box("trait") as line:
            plain_text(trait.name, tag="b")
            chooser = menu("Recipe", options, self._traits.get(trait.name, "")).on_value_change(set_recipe)
            chooser.props["aria-label"] = f"Recipe for {trait.name}"
            meaning = plain_text("", "note")
        set_recipe()

    async def _create(self) -> None:
        if self._sheet is None:
            return
        traits = {one.name: recipe for one in self._sheet.traits if (recipe := self._traits.get(one.name))}
        with self._create_alert.catching():
            folder = self._workbench.library.new_folder(self._name.value or "")
            await asyncio.to_thread(new_game, folder, self._template.value, self._sheet, traits)
            ui.navigate.to(page_url(DESIGN.path, folder.name))


PAGE = Page("Design", "Import a spreadsheet", "/import", _ImportPage)

"""A game's traits, rules and claims in an editor, with an error marked at its line."""

import asyncio
from collections.abc import Awaitable, Callable
from pathlib import PurePath
from typing import Any

from nicegui import ui

from quintain.errors import QuintainError
from quintain.packs.editing.draft import Draft, DraftEdits, LayerFile
from quintain.packs.files import Pack
from quintain.web.parts.controls import menu, words

_LANGUAGES: dict[str, Any] = {".toml": "TOML", ".rules": "Python"}
_TEXT_TABLES = (".csv", ".tsv", ".txt", ".md")
_TYPING_PAUSE = 0.5  # seconds without a key before the text counts as one edit


class RulesEditor:
    """Tables are offered as text only `with_tables`, for when the grid cannot show them."""

    def __init__(self, draft: Draft, change: Callable[[DraftEdits], Awaitable[None]], with_tables: bool) -> None:
        self._draft, self._change = draft, change
        self._files = _files(draft.saved, (*_LANGUAGES, *_TEXT_TABLES) if with_tables else tuple(_LANGUAGES))
        self._error: QuintainError | None = None
        self._is_typing = False
        labels = {place: place if len(draft.saved.layers) > 1 else file.name for place, file in self._files.items()}
        self._chooser = menu("File", labels).on_value_change(self._open)
        self._file = self._files[self._chooser.value]
        self._code = ui.codemirror(
            draft.text(self._file), language=_language(self._file), theme="githubLight", line_wrapping=True
        )
        self._code.on_value_change(self._typed).classes("editor").props('aria-label="Text of the file"')
        words("Escape, then Tab, leaves the editor.", "note")

    def show(self, error: QuintainError | None) -> None:
        self._error = error
        if not self._is_typing:
            self._code.set_value(self._draft.text(self._file))
        place, text = error.place if error else None, self._code.value
        line = place.line if place and place.file == self._chooser.value else 0
        is_here = error and 0 < line <= text.count("\n") + 1
        self._code.decorations = [{"kind": "line", "line": line, "class": "wrong"}] if is_here else []

    def can_reveal(self) -> bool:
        return bool(self._error and self._error.place and self._error.place.file in self._files)

    def reveal(self) -> None:
        """Goes to the line of the error."""
        if self._error and self._error.place and self.can_reveal():
            self._chooser.set_value(self._error.place.file)
            line = min(max(1, self._error.place.line), self._code.value.count("\n") + 1)
            ui.timer(0.1, lambda: self._code.reveal_line(line), once=True)

    async def commit(self) -> None:
        """Makes an edit of whatever has been typed."""
        if self._is_typing:
            await self._change(self._typed_edits())

    def _typed_edits(self) -> DraftEdits:
        self._is_typing = False
        return self._draft.edits.with_text(self._file, self._code.value, self._draft.saved_text(self._file))

    def _open(self) -> Awaitable[None] | None:
        edits = self._typed_edits() if self._is_typing else None
        self._file = self._files[self._chooser.value]
        self._code.set_language(_language(self._file))
        self.show(self._error)
        return None if edits is None else self._change(edits)

    def _typed(self) -> Awaitable[None] | None:
        self._is_typing = self._code.value != self._draft.text(self._file)
        return self._commit_after_pause(self._code.value) if self._is_typing else None

    async def _commit_after_pause(self, text: str) -> None:
        await asyncio.sleep(_TYPING_PAUSE)
        if text == self._code.value:
            await self.commit()


def _language(file: LayerFile) -> Any:
    return _LANGUAGES.get(PurePath(file.name).suffix.casefold())


def _files(pack: Pack, suffixes: tuple[str, ...]) -> dict[str, LayerFile]:
    """By the name that an error gives them: a variant's own first, and game.toml before the rest."""
    found = [
        LayerFile(at, name)
        for at, layer in enumerate(pack.layers)
        for name, _ in layer.files
        if name.casefold().endswith(suffixes)
    ]
    found.sort(key=lambda file: (-file.layer, file.name.casefold() != "game.toml"))
    return {pack.layers[file.layer].place(file.name).file: file for file in found}

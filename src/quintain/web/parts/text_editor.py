"""A draft's files as text."""

from collections.abc import Callable
from itertools import takewhile
from pathlib import PurePath

from nicegui import ui
from nicegui.events import GenericEventArguments

from quintain.errors import QuintainError, listed
from quintain.packs.editing.pack_files import LayerFile, place_of
from quintain.packs.editing.text_edits import (
    merged_text,
    replaced_functions,
    text_files,
    text_in_force,
    with_new_file,
    with_typed_text,
)
from quintain.web.open_draft import OpenDraft
from quintain.web.parts.controls import ask_name, box, button, menu, plain_text, set_options

_LANGUAGES = {".toml": "TOML", ".rules": "Python"}


class _CodeEditor(ui.element, component="code_editor.js"):
    """The editor in the browser."""


class TextEditor:
    """An editor that marks an error at its line. What is typed is merged with what other tabs have typed meanwhile."""

    def __init__(self, opened: OpenDraft, changed: Callable[[], object]) -> None:
        self._opened, self._changed = opened, changed
        self._files = text_files(opened.draft.pack)
        self._error: QuintainError | None = None
        self._held: dict[str, str] = {}  # this tab's text of each file in which another changed the same lines
        with box("line wrapping"):
            self._chooser = menu("File", {name: name for name in self._files}).classes("grow")
            button("Add a file", self._add_file, "note_add")
        with box("caveat line wrapping").props('role="alert"') as self._question:
            plain_text("Another tab changed these lines while you typed. Your text is shown.", "grow")
            button("Keep mine", lambda: self._settle(keeps_mine=True))
            button("Take theirs", lambda: self._settle(keeps_mine=False))
        self._code = _CodeEditor().on("typed", self._typed)
        self._code.props.update(game=opened.entry.name, seen=0)
        self._note = plain_text("", "note")
        self._chooser.on_value_change(self.show)

    def show(self) -> None:
        pack = self._opened.draft.pack
        files = self._files = text_files(pack)
        set_options(self._chooser, {name: name for name in files})
        name, file = self._chooser.value, files[self._chooser.value]
        place = self._error and self._error.place
        self._code.props.update(
            file=name,
            language=_LANGUAGES.get(PurePath(file.name).suffix.casefold(), ""),
            text=self._held.get(name, text_in_force(pack, file)),
            held=list(self._held),
            wrong=place.line if place and self._file_at(self._error) == name else 0,
        )
        self._question.set_visibility(name in self._held)
        replaced = listed(replaced_functions(pack, file))
        shown = f"This variant has its own {replaced}, which is what is shown and changed here. " if replaced else ""
        self._note.set_text(f"{shown}Escape, then Tab, leaves the editor.")

    def mark(self, error: QuintainError | None) -> None:
        self._error = error
        self.show()

    def reveal(self, error: QuintainError) -> bool:
        """Goes to the line of the error, if it is in one of these files."""
        if error.place and (name := self._file_at(error)):
            self._chooser.set_value(name)
            self._code.run_method("reveal", error.place.line)
        return bool(self._file_at(error))

    def _file_at(self, error: QuintainError | None) -> str:
        pack, place = self._opened.draft.pack, error and error.place
        return next((name for name, one in self._files.items() if place and place_of(pack, one).file == place.file), "")

    def _typed(self, event: GenericEventArguments) -> None:
        sent = event.args
        is_next = sent["number"] == self._code.props["seen"] + 1 and not sent["again"]
        self._code.props["seen"] = sent["number"]
        if file := self._files.get(name := sent["file"]):
            now = text_in_force(self._opened.draft.pack, file)
            base = sent["sent"] if is_next or now == sent["sent"] else sent["agreed"]
            merged = None if name in self._held else merged_text(base, sent["text"], now)
            if merged is None:
                self._held[name] = sent["text"]
            else:
                self._write(file, merged)
            if merged is None or sent["again"]:
                self._chooser.set_value(name)
        self._changed()

    def _write(self, file: LayerFile, text: str) -> None:
        draft = self._opened.draft
        lines = zip(text_in_force(draft.pack, file).split("\n"), text.split("\n"), strict=False)
        line = 1 + len(list(takewhile(lambda pair: pair[0] == pair[1], lines)))
        pack = with_typed_text(draft.pack, draft.saved, file, text)
        self._opened.change(f"the typing in {file.name}, line {line}", pack, goes_on=True)

    def _settle(self, keeps_mine: bool) -> None:
        if (mine := self._held.pop(self._chooser.value, None)) is not None:
            file, draft = self._files[self._chooser.value], self._opened.draft
            theirs = draft.pack
            self._opened.change(f"your version of {file.name}", with_typed_text(theirs, draft.saved, file, mine))
            if not keeps_mine:
                self._opened.change(
                    f"taking the other tab's {file.name}", theirs, "Took theirs. Undo brings back yours."
                )
        self._changed()

    def _add_file(self) -> None:
        async def add(typed: str) -> None:
            pack, file = with_new_file(self._opened.draft.pack, typed)
            self._opened.change(f"the new file {file.name}", pack, f"Added {file.name}.")
            self.show()
            self._chooser.set_value(file.name)
            self._changed()

        ask_name("Add a file of rules", "Name of the file", "Add", add, "Its functions can be called from any other.")

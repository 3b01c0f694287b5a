"""What a study's report has in the workbench, where its file has commands."""

from collections.abc import Sequence
from dataclasses import dataclass
from urllib.parse import parse_qsl, quote, urlsplit

from quintain.web.calls import CommandCall, address_of_command
from quintain.web.wording import page_words

_SIDES = ("a", "attacker"), ("b", "target")


@dataclass(frozen=True)
class WorkbenchHost:
    call: CommandCall
    folders: Sequence[str]

    def words(self, text: str) -> str:
        return page_words(text, self.folders)

    def edit_address(self, edit: str) -> str:
        """The edit was measured with the study's own changes, so they go with it."""
        return self.call.address("/design", ["rule"], set=[*self.call.texts("set"), edit])

    def picture_address(self, chart: str) -> str:
        return f"{quote(chart)}.png"

    def question(self, words: Sequence[str]) -> tuple[str, str]:
        address = address_of_command(words, self.call.game)
        fields = parse_qsl(urlsplit(address).query)
        sides = (" and ".join(text for name, text in fields if name in side) for side in _SIDES)
        edits = "".join(
            f", with {text}" for name, text in fields if name == "set" and text not in self.call.texts("set")
        )
        return (" against ".join(filter(None, sides)) or "This study") + edits, address

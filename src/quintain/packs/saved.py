"""A pack's files inside a JSON file."""

from base64 import b64decode, b64encode

from pydantic import Field

from quintain.errors import QuintainError
from quintain.packs.files import Layer
from quintain.packs.schema import Strict


class SavedLayer(Strict):
    """A pack's files by name: `text` for those that are UTF-8, and `base64` for the rest."""

    folder: str
    text: dict[str, str] = Field(default={})
    base64: dict[str, str] = Field(default={})

    @classmethod
    def of(cls, layer: Layer) -> "SavedLayer":
        text, base64 = {}, {}
        for name, data in layer.files:
            try:
                text[name] = data.decode()
            except UnicodeDecodeError:
                base64[name] = b64encode(data).decode()
        return cls(folder=layer.folder, text=text, base64=base64)

    def layer(self) -> Layer:
        try:
            files = {name: text.encode() for name, text in self.text.items()}
            files |= {name: b64decode(text, validate=True) for name, text in self.base64.items()}
        except ValueError as error:
            raise QuintainError(f"A file of its pack cannot be read: {error}.") from None
        return Layer(self.folder, ()).with_files(files)

"""Which fields of a result are public: in JSON, and kept in every later release."""

from dataclasses import fields
from typing import Annotated, Any, TypeVar

T = TypeVar("T")
_MARK = "unpublished"

# A field that is there only for our own views.
Unpublished = Annotated[T, _MARK]


def published(record: Any) -> list[str]:
    """The names of the public fields of a dataclass."""
    return [field.name for field in fields(record) if _MARK not in getattr(field.type, "__metadata__", ())]

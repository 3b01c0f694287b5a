"""A cell of traits, as a book prints it, to the traits of a row."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator

from quintain.errors import QuintainError, did_you_mean, suggest
from quintain.packs.cells import Amount, is_nothing, split_outside_brackets, whole_dice, whole_number
from quintain.packs.keys import trait_key
from quintain.packs.marks import ANY_NO, ANY_YES
from quintain.packs.rulebook import Rulebook


def split_traits(text: str, keys: Container[str]) -> Iterator[tuple[str, int]]:
    """Each trait in a cell, and where its name ends; at 0 if it starts with none of these."""
    for part in map(str.strip, split_outside_brackets(text.replace("[", "").replace("]", ","), ",;|\n")):
        if not is_nothing(part):
            ends = [found.start() for found in re.finditer(r"[\s(:=+]|(?<=\D)\d|$", part[:200])]
            end = next((end for end in reversed(ends) if trait_key(part[:end]) in keys), 0)
            # Punctuation is not part of a trait's key, so a sign may have been taken for part of the name.
            yield part, len(part[:end].rstrip(" (:=+-−–"))


def read_traits(book: Rulebook, owner: str, text: str) -> dict[str, Amount]:
    """A traits cell as a book prints it: `BRUTAL 2, [Two-handed], Thrown (4")`."""
    traits: dict[str, Amount] = {}
    for part, end in split_traits(text, book.trait_names):
        if not end:
            raise _unknown_trait(book, owner, part)
        name = book.trait_names[trait_key(part[:end])]
        if name in traits:
            raise QuintainError(f"{owner} has the trait {name} twice.")
        amount = read_amount(book, name, re.sub(r"^\((.*)\)$", r"\1", part[end:].strip(" :=")))
        traits |= {name: amount} if amount else {}
    return traits


def read_amount(book: Rulebook, name: str, text: str) -> Amount:
    """What a trait takes. A false result means that the row does not have the trait."""
    trait = book.spec.traits[name]
    text = text.strip()
    if text and text.casefold() in ANY_NO:
        return False
    if trait.takes is None:
        is_yes = not text or text.casefold() in ANY_YES
        if not is_yes and trait.modelled and not trait.flavor:
            raise QuintainError(f'The trait {name} takes nothing after its name, but is given "{text}".')
        return is_yes or text
    if text.casefold() in ("", "yes"):
        if trait.default is None:
            raise QuintainError(f"The trait {name} needs {'dice' if trait.takes == 'dice' else 'a number'} after it.")
        text = str(trait.default)
    return whole_dice(name, text) if trait.takes == "dice" else whole_number(name, text)


def _unknown_trait(book: Rulebook, owner: str, part: str) -> QuintainError:
    name = re.split(r"[(\d]", part)[0].strip()
    near = suggest(part, (trait + part[len(name) :] for trait in book.spec.traits))
    near = near if did_you_mean(name, book.spec.traits) else suggest(name, book.spec.traits)
    return QuintainError(f'{owner} has the trait "{part}", which this game does not define.{near}')

"""One row of a table that says what each trait does."""

import re

from quintain.importer.answers import Answers
from quintain.importer.cells import plain, trait_name
from quintain.importer.records import TraitMeaning
from quintain.importer.rows import RowError, SheetRow
from quintain.importer.templates import FLAVOR, recipe_texts

_N, _DICE = r"(\d{1,3}|x|n)", r"(\d{0,2}d\d{1,3}|x|n)"
_CRITICAL = r"(?:a )?crit(?:ical)?(?: hit)?s?"
# Only a meaning that one of these matches whole is given a rule.
_PHRASES = {
    rf"\+{_N} (?:to hit|to attacks?(?: rolls?)?|accuracy)": "accurate",
    rf"-{_N} (?:to hit|to attacks?(?: rolls?)?|accuracy)": "unwieldy",
    rf"\+{_N} (?:to )?(?:defen[sc]e|ac) (?:in|against) melee(?: attacks)?": "parry",
    rf"\+{_N} (?:to )?initiative": "quick",
    rf"(?:ignores?|pierces?) {_N} (?:points? of )?armou?r": "armor-piercing",
    rf"(?:deals? )?\+{_DICE} damage on {_CRITICAL}": "deadly",
    rf"(?:deals? )?\+{_DICE} damage(?: on a hit)?": "extra-damage",
    r"re-?rolls? (1)s (?:on|for) damage": "reroll-low",
    r"damage dice explode()": "exploding",
    rf"(?:takes )?{_N} actions? to reload": "reload",
    rf"{_N} shots": "shots",
    rf"{_N} shots,? (?:and )?then (?:(?:an|one|1) action to )?reloads?": "magazine",
    rf"\+{_N} attacks? (?:per|each|an?) action": "extra-attack",
    rf"push(?:es)? (?:the )?(?:target|foe) {_N} squares?": "push",
    rf"(?:the )?(?:target|foe) bleeds for {_N}(?: damage)? (?:each|per|a) (?:turn|round)": "bleed",
    rf"{_CRITICAL} stuns?(?: the (?:target|foe))?()": "stun",
    r"(?:no effect|flavou?r(?: only)?|cosmetic)()": FLAVOR,
}


def read_meaning(row: SheetRow, _: Answers) -> TraitMeaning:
    name = trait_name(re.sub(r" \(?[xn]\)?$", "", plain(row.name)))
    text = row.cell("effect")
    if not plain(text):
        raise RowError("It does not say what the trait does.")
    if (recipe := plain(text).replace(" ", "-")) in recipe_texts():
        return TraitMeaning(name, text, recipe)
    for phrase, recipe in _PHRASES.items():
        if found := re.fullmatch(phrase, plain(text).rstrip(".")):
            return TraitMeaning(name, text, recipe, "" if found[1] in ("x", "n") else found[1])
    row.note("Its meaning is kept as text, but is not a phrase that has a rule. Give it one with --trait.")
    return TraitMeaning(name, text)

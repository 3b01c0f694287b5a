"""The bundled templates and recipes."""

import tomllib
from collections import defaultdict
from difflib import get_close_matches
from string import Template

import tomlkit

from quintain.errors import QuintainError, listed, one_of
from quintain.library import extra_names
from quintain.packs.declarations import recipes
from quintain.packs.files import BUNDLED
from quintain.packs.grids.reading import read_table

TEMPLATES = ("d20", "pool", "opposed")  # Those that a sheet can fill in.
WHOLE_TEMPLATES = (
    "acing-dice",
    "three-actions",
    "pushed-pools",
    "no-attack-roll",
    "hit-locations",
    "modifier-deck",
    "symbol-dice",
    "spells",
)
ALL_TEMPLATES = TEMPLATES + WHOLE_TEMPLATES
FLAVOR = "flavor"


def known_template(typed: str) -> str:
    return one_of("The template", typed, ALL_TEMPLATES)


def sheet_template(typed: str) -> str:
    if (template := known_template(typed)) in WHOLE_TEMPLATES:
        raise QuintainError(
            f"The {template} template has tables of its own, which a sheet cannot fill in. Leave out --sheet and copy "
            f"your rows into its CSV files, or use --template {listed(TEMPLATES, 'or')}."
        )
    return template


def whole_template_files(template: str, name: str) -> dict[str, str]:
    """A template that is a whole pack as it stands, under a new name."""
    files = {path.name: path.read_text("utf-8") for path in sorted((BUNDLED / "templates" / template).iterdir())}
    game = tomlkit.parse(files["game.toml"])
    game["name"] = name
    return files | {"game.toml": tomlkit.dumps(game)}


def template_about(template: str) -> str:
    files = whole_template_files(template, "") if template in WHOLE_TEMPLATES else template_files(template)
    return str(tomllib.loads(files["game.toml"])["about"])


def template_files(template: str, **blanks: str) -> dict[str, str]:
    """A template's own files and those that all share. Its game.toml goes on in the shared one, and has $blanks."""
    files: dict[str, str] = defaultdict(str)
    for folder in template, "shared":
        for path in sorted((BUNDLED / "templates" / folder).iterdir()):
            files[path.name] += path.read_text("utf-8")
    game = Template(files["game.toml"]).substitute(defaultdict(str, {"name": '""'} | blanks))
    return files | {"game.toml": game.rstrip() + "\n"}


def declared(template: str, *path: str) -> list[str]:
    """The names in one section of a template's game.toml."""
    section = tomllib.loads(template_files(template)["game.toml"])
    for key in path:
        section = section[key]
    return list(section)


def taken_words(template: str, weapons: bool, fighters: bool) -> list[str]:
    """The words that already mean something in a description, with the names in those sample tables that stay."""
    words = [*extra_names(), *declared(template, "fields"), *declared(template, "conditions")]
    for file, stays in ("weapons.csv", weapons), ("fighters.csv", fighters):
        if stays:
            words += [row["name"] for _, row in read_table(template_files(template)[file].encode(), file, ()).rows]
    return words


def recipe_texts() -> dict[str, str]:
    """What each recipe does."""
    return {name: recipe["text"] for name, recipe in recipes().data.items()}


def nearest_recipe(trait: str) -> str:
    """The recipe whose name is like a trait's, if any. A name is only a hint: the designer has to adopt it.

    >>> nearest_recipe("ARMOUR_PIERCING"), nearest_recipe("AP"), nearest_recipe("SILVERED")
    ('armor-piercing', 'armor-piercing', '')
    """
    name, names = trait.casefold().replace("_", "-"), list(recipes().data)
    by_initials = [recipe for recipe in names if "-" in recipe and name == "".join(w[0] for w in recipe.split("-"))]
    by_stem = [recipe for recipe in names if name.startswith(recipe)]
    return next(iter([*get_close_matches(name, names, n=1, cutoff=0.78), *by_stem, *by_initials]), "")

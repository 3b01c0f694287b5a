"""Checks that the names in game.toml neither clash nor name what is not there."""

import keyword

from quintain.errors import suggest
from quintain.packs.declarations import Declarations


def check_names(declarations: Declarations) -> None:
    spec, seen = declarations.spec, dict[str, str]()
    for section in ("fields", "state", "derived", "conditions", "choices"):
        for name in getattr(spec, section):
            if name in seen and (section != "choices" or seen[name] in ("fields", "conditions")):
                raise declarations.error(f'"{name}" is already one of the {seen[name]}. Rename one.', section, name)
            if keyword.iskeyword(name) and section != "choices":
                raise declarations.error(
                    f'"{name}" is a word of the rule language. Choose another name.', section, name
                )
            seen[name] = section
    if "target" in spec.choices:
        raise declarations.error(
            'The table asks for a "target" by itself. Give this another name.', "choices", "target"
        )
    pools = [name for name, field in spec.fields.items() if field.type == "pool"]
    if spec.health not in pools:
        message = f'A game needs a field "{spec.health}" with type = "pool", or health = "NAME" to name another.'
        raise declarations.error(message + suggest(spec.health, pools), "health")
    if spec.endurance and spec.endurance not in spec.derived:
        raise declarations.error(
            f'"{spec.endurance}" is not a derived field.{suggest(spec.endurance, spec.derived)}', "endurance"
        )
    for name, table in spec.tables.items():
        for column in sorted(table.columns.keys() & {"name", "traits"}):
            message = f'Every table has a column "{column}" already. Leave this out.'
            raise declarations.error(message, "tables", name, "columns", column)
    for name, ruling in spec.rulings.items():
        if ruling.default and ruling.default not in ruling.values:
            message = f'"{ruling.default}" is not a value of {name}.{suggest(ruling.default, ruling.values)}'
            raise declarations.error(message, "rulings", name, "default")

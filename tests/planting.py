"""Plants an entrant that is too strong, a trap and a twin in a game; and runs the evidence of findings."""

import json

import pytest
from support import run

from quintain.lab.picking import thinned
from quintain.packs.cells import shown, shown_traits
from quintain.packs.game import load_game


def planted(game, folder, base, strong, weak, keep=()):
    """A variant, saved in the folder, with three copies of one entrant: Mighty, Feeble and Double.

    `strong` and `weak` are the one thing that is changed in the first two. With `keep`, other entrants are left out.
    """
    loaded = load_game(game)
    entrant, copies = loaded.entrant(base), {"Mighty": strong, "Feeble": weak, "Double": ""}
    toml, folder = f"format = 2\nextends = {json.dumps(str(game))}\nname = 'Planted'\n", folder / "planted"
    folder.mkdir()
    described = {name: loaded.entrant(name).description for name in keep}
    if row := entrant.row:
        cells = {name: shown(value) for name, value in row.cells.items()} | {"traits": shown_traits(row.traits)}
        lines = [["name", *cells], *([name, *cells.values()] for name in copies)]
        (folder / f"{row.table}.csv").write_text("".join(",".join(map(json.dumps, line)) + "\n" for line in lines))
        edits = (f"{row.table}.{name}.{change}".split("=") for name, change in copies.items() if change)
        toml += "[set]\n" + "".join(f"{json.dumps(path)} = {json.dumps(value)}\n" for path, value in edits)
        described |= {name: name for name in copies if keep}
    else:
        for name, change in copies.items():
            words = (one for one in entrant.description.split(", ") if one.split("=")[0] != change.split("=")[0])
            described[name] = ", ".join(filter(None, [*words, change]))
    toml += f"[compare]\nonly_named = {json.dumps(bool(keep))}\n" if keep else "[compare]\n"
    toml += "".join(f"entrants.{json.dumps(name)} = {json.dumps(text)}\n" for name, text in described.items())
    (folder / "game.toml").write_text(toml)
    return folder


def finding(study, kind, name):
    return next((one for one in study.findings if one.kind == kind and name in one.about), None)


def check_evidence(study, capsys, most=None):
    """Runs the commands of every finding, or so many of each one's, spread from its first to its last."""
    printed = {}
    for one in study.findings:
        assert one.kind and one.evidence, one.text
        for evidence in thinned(one.evidence, most or len(one.evidence)):
            if evidence.args not in printed:
                ran = run(capsys, *evidence.args, "--format", "json")
                assert ran.status == 0, (evidence.args, ran.err)
                printed[evidence.args] = json.loads(ran.out)
            value = printed[evidence.args]
            for key in evidence.key.split("."):
                value = value[int(key) if isinstance(value, list) else key]
            expected = pytest.approx(evidence.value, abs=1e-8) if isinstance(evidence.value, float) else evidence.value
            assert value == expected, (one.text, evidence)
    return len(printed)

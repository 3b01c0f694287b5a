"""The published JSON Schemas are those that the loader uses, and every bundled file passes them."""

import json
import os
import tomllib

import jsonschema
import pytest
from manual import ROOT

from quintain.packs.files import BUNDLED
from quintain.packs.schema import GameSpec
from quintain.packs.study_file import StudySpec

MODELS = {"game": GameSpec, "study": StudySpec}


def in_a_fixed_order(part):
    """Python shares Literal types that differ only in order, so that order depends on what was imported first."""
    return part | {"enum": sorted(part["enum"])} if "enum" in part else part


def schema_of(name):
    """A variant states only what differs, so an editor must not ask for the rest."""
    schema = json.loads(json.dumps(MODELS[name].model_json_schema()), object_hook=in_a_fixed_order)
    for table in (schema, *schema["$defs"].values()):
        table.pop("required", None)
    required = {"required": ["format"]} if name == "game" else {}
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema, "title": f"{name}.toml", **required}


@pytest.mark.parametrize("name", MODELS)
def test_the_published_schema_is_current(name):
    path = ROOT / "docs" / "schemas" / f"{name}.schema.json"
    if os.environ.get("RENEW_SCHEMAS"):
        path.write_text(json.dumps(schema_of(name), indent=1) + "\n", "utf-8")
    published = json.loads(path.read_text("utf-8"))
    assert published == schema_of(name), "Run this test with RENEW_SCHEMAS=1 to write the schema anew."


@pytest.mark.parametrize("name", MODELS)
def test_every_file_passes_its_schema_and_a_typo_does_not(name):
    files = [*BUNDLED.glob(f"*/{name}.toml"), *(ROOT / "tests" / "fixtures").rglob(f"{name}.toml")]
    validator = jsonschema.Draft202012Validator(schema_of(name))
    assert len(files) >= 5
    for file in files:
        data = tomllib.loads(file.read_text("utf-8"))
        validator.validate(data)
        assert not validator.is_valid(data | {"tarits": {}})

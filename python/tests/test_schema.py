"""The JSON Schema that editors check scenarios with, as a validator reads it."""

import json
import re
from pathlib import Path

import jsonschema
import pytest

tomllib = pytest.importorskip("tomllib", reason="it came with Python 3.11")

ROOT = Path(__file__).parents[2]
SCHEMA = json.loads((ROOT / "crates/study/scenario.schema.json").read_text(encoding="utf-8"))
Validator = jsonschema.validators.validator_for(SCHEMA)


def faults(scenario):
    return [
        f"{error.json_path}: {error.message}"
        for error in Validator(SCHEMA).iter_errors(tomllib.loads(scenario))
    ]


def test_the_schema_is_one():
    Validator.check_schema(SCHEMA)


def test_the_shipped_scenarios_fit():
    shipped = sorted((ROOT / "scenarios").rglob("*.toml"))
    assert shipped
    assert [
        (path.name, fault) for path in shipped for fault in faults(path.read_text(encoding="utf-8"))
    ] == []


@pytest.mark.parametrize("page", ["scenarios", "sheets", "balance"])
def test_the_examples_in_the_manual_fit(page):
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    examples = re.findall(r"```toml file=\S+\n(.*?)```", text, re.DOTALL)
    assert examples
    assert [fault for example in examples for fault in faults(example)] == []


def test_a_misspelt_key_does_not_fit():
    assert faults((ROOT / "crates/study/tests/broken/misspelt-key.toml").read_text(encoding="utf-8"))

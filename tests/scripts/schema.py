#!/usr/bin/env python3
"""Holds `rigreel schema` to the reader, with an independent validator.

    schema.py BINARY SCENE...

The scenes must fit the schema, and some known mistakes must not. Then each field of the frozen scenes is
given boundary values and wrong ones, one at a time, and the schema and `rigreel check` must agree on each.
"""

import copy
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator  # type: ignore[import-untyped]

REPOSITORY = Path(__file__).resolve().parents[2]
FORMATS = REPOSITORY / "tests/formats"
FROZEN = "1-no-defaults"

# The keys and indices that lead to a value.
Steps = tuple[str | int, ...]

MISTAKES: list[tuple[Steps, Any]] = [
    (("actors", 0, "postion"), [0, 0, 0]),
    (("actors", 0, "position"), [0, 0]),
    (("actors", 0, "animation", "ease"), "bouncy"),
    (("actors", 0, "skeleton", "bones", 0), {"head": [0, 0, 0]}),
    (("camera", "fov"), 180),
    (("camera", "size"), "hd"),
    (("camera", "style"), {"resolution": "1080p"}),
    (("fps",), 0),
]

NUMBERS = [0, -1, 1, 1.5, 180, 1e-12, 1e9, 2e9, -2e9]
VALUES = [*NUMBERS, True, "", "nonsense", {}, [], [1, 1], [0, 0, 0], [0, 0, 0, 0], [1] * 5, ["nonsense"]]
# For the first item of a list, or the first member of a table of names.
INNER_VALUES = [0, -1, 1.5, 2e9, True, "nonsense", []]

VALUE_ERRORS = {"wrong-type", "wrong-length", "bad-value", "limit"}
# Errors with those codes that no schema can find, as patterns of their messages.
BEYOND_A_SCHEMA = [
    # They depend on another value.
    r"must be a time after its `t`",
    r"nearer than its start",
    r"which is not a track with keys",
    r"frames, over the limit",
    r"the last cell of the (`grid`|flipbook)",
]

# The reader passes over these labels, whatever they hold. The schema gives their plain form, for an editor's sake.
UNREAD = {
    *(f"{owner}.format" for owner in ("actor", "camera", "model", "motion", "skeleton")),
    *(f"{owner}.name" for owner in ("camera", "emitter", "light", "scene", "skeleton")),
}


@dataclass(frozen=True)
class Field:
    """One use of a field in a frozen scene."""

    scene: Path
    # The schema's name for the object that has the field, and the way to that object.
    owner: str
    owner_steps: Steps
    key: str

    @property
    def name(self) -> str:
        return f"{self.owner}.{self.key}"


def read_scene(path: Path) -> Any:
    return json.loads(re.sub(r"// .*", "", path.read_text()))


def value_at(document: Any, steps: Steps) -> Any:
    for step in steps:
        document = document[step]
    return document


def with_value(document: Any, steps: Steps, value: Any) -> Any:
    changed = copy.copy(document)
    step = steps[0]
    changed[step] = with_value(document[step], steps[1:], value) if steps[1:] else value
    return changed


def distinct(values: list[Any]) -> list[Any]:
    """Numbers are compared by their value, and `true` is not 1."""
    keyed = {float(value) if type(value) in (int, float) else json.dumps(value): value for value in values}
    return list(keyed.values())


class Schema:
    def __init__(self, binary: str) -> None:
        self.root = json.loads(subprocess.check_output([binary, "schema"]))
        Draft7Validator.check_schema(self.root)

    def validator(self, owner: str) -> Any:
        if owner == "scene":
            return Draft7Validator(self.root)
        return Draft7Validator({"$ref": f"#/definitions/{owner}", "definitions": self.root["definitions"]})

    def choices(self, shape: Any) -> Iterator[dict[str, Any]]:
        """The shape, and each shape that it refers to or is made of."""
        if not isinstance(shape, dict):
            return
        yield shape
        if "$ref" in shape:
            yield from self.choices(self.root["definitions"][shape["$ref"].rsplit("/", 1)[1]])
        for keyword in ("allOf", "anyOf", "oneOf"):
            for choice in shape.get(keyword, []):
                yield from self.choices(choice)

    def edge_values(self, shapes: list[Any]) -> Iterator[Any]:
        """Each word that the shapes allow, and each bound that they set, with a number on either side of it."""
        for shape in shapes:
            for choice in self.choices(shape):
                yield from choice.get("enum", [])
                step = 1 if choice.get("type") == "integer" else 0.001
                for keyword in ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"):
                    if keyword in choice:
                        yield from (choice[keyword] - step, choice[keyword], choice[keyword] + step)

    def trials(self, field: Field, current: Any) -> Iterator[tuple[Steps, Any]]:
        """The values to try for a field, each with the steps from the field to where it goes."""
        owner = self.root if field.owner == "scene" else self.root["definitions"][field.owner]
        shape = owner["properties"][field.key]
        for value in distinct([*VALUES, *self.edge_values([shape])]):
            yield (), value
        if isinstance(current, list) and current:
            step: str | int = 0
            items = [choice.get("items") for choice in self.choices(shape)]
            inner_shapes = [item[0] if isinstance(item, list) else item for item in items]
        elif isinstance(current, dict) and not any("properties" in choice for choice in self.choices(shape)):
            step = next(iter(current))
            inner_shapes = [choice.get("additionalProperties") for choice in self.choices(shape)]
        else:
            return
        for value in distinct([*INNER_VALUES, *self.edge_values(inner_shapes)]):
            yield (step,), value

    def fields_in(self, scene: Path) -> Iterator[Field]:
        def walk(owner: str, shape: Any, value: Any, steps: Steps) -> Iterator[Field]:
            if not isinstance(shape, dict):
                return
            if "$ref" in shape:
                name = shape["$ref"].rsplit("/", 1)[1]
                yield from walk(name, self.root["definitions"][name], value, steps)
            for keyword in ("allOf", "anyOf", "oneOf"):
                for choice in shape.get(keyword, []):
                    yield from walk(owner, choice, value, steps)
            if isinstance(value, list):
                for index, item in enumerate(value):
                    yield from walk(owner, shape.get("items"), item, (*steps, index))
            # An object that lacks a shape's required fields is of another choice, as a skeleton is no auto skeleton.
            elif isinstance(value, dict) and all(key in value for key in shape.get("required", [])):
                properties = shape.get("properties", {})
                for key, member in value.items():
                    if key in properties:
                        yield Field(scene, owner, steps, key)
                    member_shape = properties.get(key, shape.get("additionalProperties"))
                    yield from walk(owner, member_shape, member, (*steps, key))

        return walk("scene", self.root, read_scene(scene), ())


def check_scenes(schema: Schema, scenes: list[Path]) -> None:
    for scene in scenes:
        schema.validator("scene").validate(read_scene(scene))
    for part in ("model", "skeleton", "camera"):
        schema.validator(part).validate(read_scene(REPOSITORY / f"scenes/parts/{part}.json"))
    print(f"{len(scenes)} scenes fit the schema")


def accepted_mistakes(schema: Schema) -> Iterator[str]:
    scene = read_scene(FORMATS / FROZEN / "rigs.json")
    for steps, value in MISTAKES:
        if schema.validator("scene").is_valid(with_value(scene, steps, value)):
            yield f"{'/'.join(map(str, steps))} = {json.dumps(value)}: the schema accepts this mistake"


def plain_spellings(value: Any) -> Iterator[Any]:
    """The reader takes 0 and 1 for a flag and a number for a name. The schema describes only the plain form."""
    yield value
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        yield str(value)
        if value in (0, 1):
            yield bool(value)


def disagreements(binary: str, schema: Schema, field: Field) -> list[str]:
    scene = read_scene(field.scene)
    owner = value_at(scene, field.owner_steps)
    validator = schema.validator(field.owner)
    pointer = "".join(f"/{step}" for step in (*field.owner_steps, field.key))
    trial = field.scene.with_name(f"trial-{field.owner}-{field.key}.json")
    found = []
    for inner, value in schema.trials(field, owner[field.key]):
        steps = (field.key, *inner)
        trial.write_text(json.dumps(with_value(scene, (*field.owner_steps, *steps), value)))
        run = subprocess.run([binary, "check", trial, "--json", "--no-watch"], capture_output=True, check=False)
        name = field.name + "".join(f"[{step}]" for step in inner) + f" = {json.dumps(value)}"
        if run.returncode not in (0, 1):
            found.append(f"{name}: rigreel exits with {run.returncode}: {run.stderr.decode()}")
            continue
        diagnostics = json.loads(run.stdout)["diagnostics"]
        refusals = [
            diagnostic["message"]
            for diagnostic in diagnostics
            if diagnostic["severity"] == "error"
            and diagnostic["code"] in VALUE_ERRORS
            and f"{diagnostic.get('pointer')}/".startswith(f"{pointer}/")
            and not any(re.search(pattern, diagnostic["message"]) for pattern in BEYOND_A_SCHEMA)
        ]
        if refusals and validator.is_valid(with_value(owner, steps, value)):
            found.append(f"{name}: the schema accepts it, but the reader says: {refusals[0]}")
        if not diagnostics and field.name not in UNREAD:
            spellings = (with_value(owner, steps, plain) for plain in plain_spellings(value))
            if not any(map(validator.is_valid, spellings)):
                found.append(f"{name}: the reader accepts it, but the schema does not")
    return found


def compare_with_reader(binary: str, schema: Schema) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        formats = Path(shutil.copytree(FORMATS, Path(folder, "formats")))
        # One use of each field, from the smallest scene that has it.
        fields: dict[str, Field] = {}
        for scene in sorted((formats / FROZEN).glob("*.json"), key=lambda path: path.stat().st_size):
            for field in schema.fields_in(scene):
                fields.setdefault(field.name, field)
        assert len(fields) > 200, f"only {len(fields)} fields were found"
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            results = list(pool.map(lambda field: disagreements(binary, schema, field), fields.values()))
    print(f"{len(fields)} fields were each given {len(VALUES)} values or more")
    return sorted(line for lines in results for line in lines)


def main() -> None:
    binary, *scenes = sys.argv[1:]
    schema = Schema(binary)
    check_scenes(schema, [*map(Path, scenes), REPOSITORY / "src/builtin/starter.json"])
    failures = [*accepted_mistakes(schema), *compare_with_reader(binary, schema)]
    for failure in failures:
        print(failure)
    if failures:
        sys.exit(f"the schema and the reader disagree on {len(failures)} values")


if __name__ == "__main__":
    main()

"""scripts/snapshot-interfaces writes the snapshots."""

import copy
import json

import pytest

from tests.project.interface import CURRENT, SNAPSHOTS, breaking_changes, describe

THING = {"$ref": "#/components/schemas/Thing"}
NEW_THING = {"$ref": "#/components/schemas/NewThing"}
FLAG = {"takes": "one", "required": False, "type": None, "choices": [], "default": None}
TEXT = {"type": "string"}
SMALL = {
    "routes": ["/health"],
    "commands": {"train": {"--kind": FLAG | {"choices": ["a", "b"], "default": "a"}, "--name": FLAG}},
    "openapi": {
        "paths": {
            "/things/": {
                "post": {
                    "operationId": "create",
                    "parameters": [{"in": "query", "name": "page", "schema": {"type": "integer"}}],
                    "requestBody": {"content": {"application/json": {"schema": NEW_THING}}},
                    "responses": {"201": {"content": {"application/json": {"schema": THING}}}},
                }
            }
        },
        "components": {
            "schemas": {
                "Thing": {"properties": {"name": TEXT, "parent": THING}, "required": ["name"]},
                "NewThing": {"properties": {"name": TEXT | {"maxLength": 9}, "kind": {"enum": ["a", "b"]}}},
            }
        },
    },
}
POST, SCHEMAS, GONE = "openapi paths /things/ post", "openapi components schemas", object()


def changed(place, value):
    node = description = json.loads(json.dumps(SMALL))
    *above, key = place.split()
    for step in above:
        node = node[step]
    if value is GONE:
        del node[key]
    else:
        node[key] = value
    return description


@pytest.fixture(scope="module")
def today():
    return describe()


@pytest.mark.parametrize("snapshot", sorted(SNAPSHOTS.glob("*.json")), ids=lambda path: path.stem)
def test_nothing_that_was_recorded_is_broken(snapshot, today):
    assert breaking_changes(json.loads(snapshot.read_text("utf-8")), today) == []


def test_breaks_in_the_real_interface_are_named(today):
    broken = copy.deepcopy(today)
    del broken["commands"]["serve"]["--demo"]
    del broken["openapi"]["components"]["schemas"]["Classroom"]["properties"]["name"]
    assert set(breaking_changes(json.loads(CURRENT.read_text("utf-8")), broken)) >= {
        "gone: command serve --demo",
        "gone: GET /api/v1/classrooms/ answers 200 application/json .results[].name",
    }


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("routes", []),
        ("commands train", GONE),
        ("commands train --name", GONE),
        ("commands train --name required", True),
        ("commands train --name takes", "nothing"),
        ("commands train --name type", "int"),
        ("commands train --name choices", ["a"]),
        ("commands train --kind choices", ["a"]),
        ("commands train --kind default", "b"),
        ("commands train --seed", FLAG | {"required": True}),
        (POST, GONE),
        (f"{POST} parameters", []),
        (f"{POST} responses 201", GONE),
        (f"{POST} requestBody required", True),
        (f"{SCHEMAS} Thing properties name", GONE),
        (f"{SCHEMAS} Thing properties name type", "integer"),
        (f"{SCHEMAS} Thing properties name nullable", True),
        (f"{SCHEMAS} Thing required", []),
        (f"{SCHEMAS} NewThing required", ["name"]),
        (f"{SCHEMAS} NewThing properties name maxLength", 8),
        (f"{SCHEMAS} NewThing properties name minLength", 1),
        (f"{SCHEMAS} NewThing properties kind enum", ["a"]),
    ],
)
def test_a_breaking_change_is_found(place, value):
    assert breaking_changes(SMALL, changed(place, value))


@pytest.mark.parametrize(
    ("place", "value"),
    [
        ("routes", ["/health", "/new"]),
        ("commands new", {"--seed": FLAG | {"required": True}}),
        ("commands train --seed", FLAG | {"type": "int"}),
        ("commands train --kind choices", ["a", "b", "c"]),
        ("openapi paths /things/ put", SMALL["openapi"]["paths"]["/things/"]["post"]),
        (f"{POST} responses 409", {}),
        (f"{SCHEMAS} Thing properties colour", TEXT | {"nullable": True}),
        (f"{SCHEMAS} NewThing properties box", {"properties": {"size": TEXT}, "required": ["size"]}),
        (f"{SCHEMAS} NewThing properties name maxLength", 10),
        (f"{SCHEMAS} NewThing properties kind enum", ["a", "b", "c"]),
    ],
)
def test_an_addition_passes(place, value):
    assert breaking_changes(SMALL, changed(place, value)) == []

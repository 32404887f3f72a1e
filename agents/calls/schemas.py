"""JSON replies: a schema that every service takes, and finding the object in what comes back."""

import json
from typing import Any

# Anthropic refuses these, and a server that enforces a length does so by cutting a sentence short.
_BOUNDS = [
    *("minLength", "maxLength", "minItems", "maxItems", "uniqueItems"),
    *("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf"),
]


def strict(schema: dict[str, Any]) -> dict[str, Any]:
    """A copy in which objects are closed and every field is required. Bounds become part of a description.

    A schema that is already so comes back equal.
    """
    if "$ref" in schema and "$defs" not in schema:
        return {"$ref": schema["$ref"]}
    copy = {key: value for key, value in schema.items() if key not in {*_BOUNDS, "default"}}
    if bounds := ", ".join(f"{key}: {schema[key]}" for key in _BOUNDS if key in schema):
        copy["description"] = f"{schema.get('description', '')} ({bounds})".strip()
    for key in copy.keys() & {"properties", "$defs"}:
        copy[key] = {name: strict(inner) for name, inner in copy[key].items()}
    if "anyOf" in copy:
        copy["anyOf"] = [strict(inner) for inner in copy["anyOf"]]
    if "items" in copy:
        copy["items"] = strict(copy["items"])
    if "properties" in copy:
        copy |= {"required": list(copy["properties"]), "additionalProperties": False}
    return copy


def json_object_in(reply: str) -> str:
    """Models like to wrap JSON in a code fence or a greeting."""
    return reply[reply.find("{") : reply.rfind("}") + 1]


def object_in(reply: str) -> dict[str, Any]:
    """Empty if the reply holds none."""
    try:
        return json.loads(json_object_in(reply), strict=False)
    except (ValueError, RecursionError):
        return {}

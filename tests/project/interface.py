"""What other people's programs rely on: the OpenAPI schema, the commands' flags and the routes.

A description is reduced to short sentences, so that a comparison can say what broke. This file can also
describe an earlier release's code.
"""

import argparse
import json
import re
from importlib import import_module
from pathlib import Path

from django.conf import settings
from django.core.management import BaseCommand, get_commands, load_command_class
from django.urls import NoReverseMatch, URLResolver, get_resolver, reverse

SNAPSHOTS = Path(__file__).parent / "interfaces"
CURRENT = SNAPSHOTS / "current.json"
LIMITS = ("maxLength", "maxItems", "maximum", "minLength", "minItems", "minimum")


def describe():
    return {"commands": _commands(), "routes": _routes(), "openapi": _openapi()}


def breaking_changes(old, new):
    before, after = Terms(old), Terms(new)
    # A new operation, or a new optional object, may demand what it likes.
    added = {
        term
        for term, within in after.demands.items()
        if term not in before.demands and within in before.offers
    }
    tightened = {
        f"{term} of {limit}"
        for term, (limit, within) in after.limits.items()
        if within in before.offers and _is_tighter(term, limit, before.limits.get(term, (None,))[0])
    }
    return [
        *(f"gone: {term}" for term in sorted(before.offers - after.offers)),
        *(f"new: {term}" for term in sorted(added | tightened)),
    ]


def _is_tighter(term, limit, earlier):
    return earlier is None or (
        limit < earlier if term.rpartition(" ")[2].startswith("max") else limit > earlier
    )


class Terms:
    """What an interface offers, which must stay, and what it demands of callers, which must not grow."""

    def __init__(self, description):
        self.offers, self.demands, self.limits = {f"route {route}" for route in description["routes"]}, {}, {}
        for name, arguments in description["commands"].items():
            self._command(f"command {name}", arguments)
        self._openapi = description["openapi"]
        for path, methods in self._openapi.get("paths", {}).items():
            for method, operation in methods.items():
                self._operation(f"{method.upper()} {path}", operation)

    def _command(self, command, arguments):
        self.offers.add(command)
        for name, argument in arguments.items():
            where = f"{command} {name}"
            self.offers |= {where, f"{where} takes {argument['takes']}"}
            if argument["default"] is not None:
                self.offers.add(f"{where} defaults to {argument['default']}")
            if argument["required"]:
                self.demands[f"{where} is required"] = command
            if argument["type"]:
                self.demands[f"{where} must be {argument['type']}"] = where
            self._choices(where, argument["choices"])

    def _choices(self, where, choices):
        if choices:
            self.demands[f"{where} is one of a list"] = where
            self.offers |= {f"{where} accepts {choice!r}" for choice in choices}

    def _operation(self, where, operation):
        self.offers |= {where, f"{where} is called {operation.get('operationId')}"}
        self.offers |= {f"{where} allows {list(way) or 'anyone'}" for way in operation.get("security", [])}
        for parameter in operation.get("parameters", []):
            name = f"{where} {parameter['in']} {parameter['name']}"
            self._input(name, parameter["schema"])
            if parameter.get("required"):
                self.demands[f"{name} is required"] = where
        body = operation.get("requestBody", {})
        if body.get("required"):
            self.demands[f"{where} body is required"] = where
        for media, content in body.get("content", {}).items():
            self._input(f"{where} takes {media} ", content.get("schema", {}))
        for status, response in operation["responses"].items():
            self.offers.add(f"{where} answers {status}")
            for media, content in response.get("content", {}).items():
                self._output(f"{where} answers {status} {media} ", content.get("schema", {}))

    def _input(self, top, schema):
        for where, part in self._walk(top, schema):
            if part.get("nullable"):
                self.offers.add(f"{where} may be null")
            self._choices(where, part.get("enum"))
            self.demands |= {f"{where}.{name} is required": where for name in part.get("required", [])}
            if "pattern" in part:
                self.demands[f"{where} must match {part['pattern']}"] = where
            self.limits |= {f"{where} {key}": (part[key], where) for key in LIMITS if key in part}

    def _output(self, top, schema):
        for where, part in self._walk(top, schema):
            self.offers |= {f"{where}.{name} is always there" for name in part.get("required", [])}
            self.offers |= {f"{where} may be {value!r}" for value in part.get("enum", [])}
            if part.get("nullable"):
                self.demands[f"{where} may be null"] = where

    def _walk(self, where, schema, inside=()):
        if reference := schema.get("$ref"):
            if reference not in inside:
                named = self._openapi["components"]["schemas"][reference.rpartition("/")[2]]
                yield from self._walk(where, named, (*inside, reference))
            return
        self.offers |= {where, *(f"{where} is {schema[key]}" for key in ("type", "format") if key in schema)}
        yield where, schema
        parts = [(f"{where}.{name}", part) for name, part in schema.get("properties", {}).items()]
        parts += [(f"{where}[]", schema.get(key)) for key in ("items", "additionalProperties")]
        parts += [(where, part) for key in ("allOf", "anyOf", "oneOf") for part in schema.get(key, [])]
        for name, part in parts:
            if isinstance(part, dict):
                yield from self._walk(name, part, inside)


def _commands():
    common = {
        flag for action in BaseCommand().create_parser("", "")._actions for flag in action.option_strings
    }
    own = {"tutorproject", "research", "agents", "tracing", "knowledge", "classroom", "core"}
    return {
        name: dict(_arguments(load_command_class(app, name).create_parser("", name), common))
        for name, app in sorted(get_commands().items())
        if app.partition(".")[0] in own
    }


def _arguments(parser, common):
    positionals = [action for action in parser._actions if not action.option_strings]
    for action in parser._actions:
        has_default = action.nargs != 0 and action.default not in (None, argparse.SUPPRESS)
        described = {
            "takes": {0: "nothing", None: "one", "?": "one"}.get(action.nargs, "several"),
            "required": action.required,
            "type": action.type.__name__ if action.type in (int, float) else None,
            "choices": sorted(map(str, action.choices or [])),
            "default": str(action.default) if has_default else None,
        }
        for name in action.option_strings or [f"argument {positionals.index(action) + 1}"]:
            if name not in common:
                yield name, described


def _routes():
    """Without the names of their parts, which no caller sees. The schema has the API's."""

    def under(patterns, prefix):
        for pattern in patterns:
            route = prefix + str(pattern.pattern).removeprefix("^")
            yield from under(pattern.url_patterns, route) if isinstance(pattern, URLResolver) else [route]

    application = import_module(settings.ASGI_APPLICATION.rpartition(".")[0])
    routes = [*under(get_resolver().url_patterns, "/"), *under(application.sockets.routes, "socket /")]
    pages = [route for route in routes if not route.startswith("/api/v1/")]
    return sorted({re.sub(r"<(\w+:)?\w+>", r"<\1>", each) for route in pages for each in _choices(route)})


def _choices(route):
    """The admin has one pattern that lists every app, and a new app is no break."""
    match = re.fullmatch(r"(.*)\(\?P<\w+>([\w|]+)\)(.*)", route)
    return [f"{match[1]}{choice}{match[3]}" for choice in match[2].split("|")] if match else [route]


def _openapi():
    try:
        reverse("api:schema")
    except NoReverseMatch:  # A release from before the API.
        return {}
    from core.api.views import openapi

    def without_prose(part):
        return {key: value for key, value in part.items() if key != "description" or isinstance(value, dict)}

    return json.loads(json.dumps(openapi(), default=str), object_hook=without_prose)


def as_text(value, depth=0):
    """JSON with a line for each flag, route, operation and schema, so that a diff is short."""
    if isinstance(value, dict) and depth < 4 and value and not {"takes", "type"} & value.keys():
        lines = [f"{json.dumps(key)}: {as_text(value[key], depth + 1)}" for key in sorted(value)]
    elif isinstance(value, list) and depth == 1:
        lines = list(map(json.dumps, value))
    else:
        return json.dumps(value, sort_keys=True, separators=(",", ":"))
    opening, closing = "{}" if isinstance(value, dict) else "[]"
    return (
        f"{opening}\n" + ",\n".join(" " * (depth + 1) + line for line in lines) + f"\n{' ' * depth}{closing}"
    )

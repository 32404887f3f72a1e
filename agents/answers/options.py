"""Getting several separate answers to one prompt, whatever a model's list style."""

import json
import re
from collections.abc import Iterator
from typing import Any

from agents.calls.ledger import json_object_in

_NUMBER = re.compile(r"^[#* ]{0,6}(?:(\d{1,2})[.)]|([①-⑩]))(?!\d)[ \t]*", re.MULTILINE)


def schema_for(count: int) -> dict[str, Any]:
    # Named fields, because not every provider enforces the length of an array.
    keys = [f"answer_{number}" for number in range(1, count + 1)]
    return {
        "type": "object",
        "properties": {key: {"type": "string"} for key in keys},
        "required": keys,
        "additionalProperties": False,
    }


def structured_instruction(count: int) -> str:
    return f'{_how_many(count)} Reply with one JSON object of strings, keyed "answer_1" to "answer_{count}".'


def numbered_instruction(count: int) -> str:
    return f'{_how_many(count)} Start each on a new line with "1." to "{count}.", and write nothing else.'


def _how_many(count: int) -> str:
    return f"Give exactly {count} different answers, each complete in itself and a few sentences long."


def read_structured(reply: str, count: int) -> list[str] | None:
    """The reply's strings, if it is JSON that holds exactly `count`. A code fence around it is fine."""
    try:
        document = json.loads(json_object_in(reply), strict=False)
    except ValueError:
        return None
    options = [text.replace("\0", "").strip() for text in _strings_in(document)]
    return options if len(options) == count and all(options) else None


def read_numbered(reply: str) -> list[str] | None:
    """The items numbered 1, 2, 3 and on, if there are at least two. Indented sub-lists stay in their item."""
    starts: list[re.Match[str]] = []
    for match in _NUMBER.finditer(reply):
        number = int(match[1]) if match[1] else ord(match[2]) - ord("①") + 1
        if number == len(starts) + 1 and not match[0].startswith("  "):
            starts.append(match)
    ends = [*(match.start() for match in starts[1:]), len(reply)]
    options = [_item(match, reply[match.end() : end]) for match, end in zip(starts, ends, strict=False)]
    return options if len(options) > 1 and all(options) else None


def _item(number: re.Match[str], text: str) -> str:
    # In "**1. Title**" the bold opens before the number; in "**1.** Title" it also closes there.
    if "**" in number[0]:
        text = text.removeprefix("**") if text.startswith("**") else f"**{text}"
    return text.strip()


def _strings_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings_in(inner)

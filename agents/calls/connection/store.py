"""The connections made in the browser, in a file of the data folder that only its owner can read.

Every process reads it at each use, so a change needs no restart. The database never holds a key.
"""

import json
import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from filelock import FileLock

from agents.calls.services import SERVICES, Endpoint

logger = logging.getLogger(__name__)

FILE, LOCK, DRAFT = "model-connection.json", "model-connection.lock", "model-connection.draft"


class Connection(NamedTuple):
    endpoint: Endpoint
    model: str


@dataclass
class Stored:
    in_use: Connection | None = None
    # Earlier connections, for the studies that began with them.
    kept: list[Connection] = field(default_factory=list)
    is_unreadable: bool = False

    @property
    def endpoints(self) -> list[Endpoint]:
        return [each.endpoint for each in [self.in_use, *self.kept] if each]


def read() -> Stored:
    try:
        found = json.loads(_path(FILE).read_bytes())
        in_use = _from_json(found["in_use"]) if found["in_use"] else None
        return Stored(in_use, [_from_json(each) for each in found["kept"]])
    except FileNotFoundError:
        return Stored()
    except (OSError, LookupError, TypeError, ValueError) as error:
        logger.warning("%s cannot be read: %s", FILE, type(error).__name__)
        return Stored(is_unreadable=True)


@contextmanager
def changing() -> Iterator[Stored]:
    """What the block leaves in it is written whole or not at all."""
    with FileLock(_path(LOCK)):
        stored = read()
        yield stored
        document = {
            "in_use": _as_json(stored.in_use) if stored.in_use else None,
            "kept": [_as_json(each) for each in stored.kept],
        }
        draft = _path(DRAFT)
        draft.unlink(missing_ok=True)
        draft.touch(mode=0o600)
        with draft.open("w", encoding="utf-8") as file:
            json.dump(document, file, indent=1)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(_path(FILE))


def _path(name: str) -> Path:
    return settings.TUTORGATE_HOME / name


def _from_json(fields: dict[str, Any]) -> Connection:
    endpoint = SERVICES[fields["service"]].at(fields["url"], fields["key"])
    return Connection(replace(endpoint, is_from_the_browser=True), fields["model"])


def _as_json(connection: Connection) -> dict[str, str]:
    endpoint, model = connection
    return {"service": endpoint.service.name, "url": endpoint.url, "key": endpoint.key, "model": model}

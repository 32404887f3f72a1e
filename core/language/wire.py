"""What passes between the reading process and its clients: one request to a connection, and no pickle."""

import io
import json
import sys
from enum import Enum
from multiprocessing.connection import Connection
from pathlib import Path
from typing import NamedTuple

import numpy as np

from core.language.catalogue import Role

# A text to embed, or a pair to score.
Item = str | tuple[str, str]
# Whether it is background work, whether it is other than screening, and when its reader was made.
# The lowest goes first.
Priority = tuple[bool, bool, float]

# Sent while a request waits its turn, so that a long queue can be told from a hung process.
STILL_WORKING = b""


class Request(NamedTuple):
    role: Role
    items: list[Item]
    priority: Priority


class Failure(Enum):
    MODEL = b"model"  # It cannot be loaded.
    REQUEST = b"request"  # It failed on these items.


def address(meeting_place: Path) -> str:
    return rf"\\.\pipe\{meeting_place.name}" if sys.platform == "win32" else str(meeting_place / "socket")


def send_request(connection: Connection, request: Request) -> None:
    connection.send_bytes(json.dumps(request).encode())


def receive_request(connection: Connection) -> Request:
    role, items, priority = json.loads(connection.recv_bytes())
    items = [item if isinstance(item, str) else tuple(item) for item in items]
    return Request(Role(role), items, tuple(priority))


def encode_reply(reply: np.ndarray | Failure) -> bytes:
    if isinstance(reply, Failure):
        return reply.value
    buffer = io.BytesIO()
    np.save(buffer, reply, allow_pickle=False)
    return buffer.getvalue()


def decode_reply(message: bytes) -> np.ndarray | Failure:
    if message.startswith(np.lib.format.MAGIC_PREFIX):
        return np.load(io.BytesIO(message), allow_pickle=False)
    return Failure(message)

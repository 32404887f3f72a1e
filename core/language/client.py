"""Reaching the school's reading process, and starting it if nobody answers."""

import atexit
import json
import math
import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client, Connection, answer_challenge, deliver_challenge
from pathlib import Path

import numpy as np

from core.language import wire
from core.language.catalogue import ReadingModels
from core.processes.priority import at_usual_priority

COMMAND = [sys.executable, "-m", "core.language.process"]
# The process speaks every few seconds, except while Python loads a library, which can be slow on Windows.
SILENCE_SECONDS = 60
UNCAUGHT_ERROR = 1  # Python's exit status.
ENVIRONMENT = {
    "HF_HUB_OFFLINE": "1",
    "HF_HUB_DISABLE_TELEMETRY": "1",
    "HF_HUB_DISABLE_PROGRESS_BARS": "1",
    # The process has its own threads, one to a core.
    "OMP_NUM_THREADS": "1",
    "TOKENIZERS_PARALLELISM": "false",
    # PyTorch would keep a kernel for every length of text, which takes much memory and saves no time.
    "LRU_CACHE_CAPACITY": "16",
    "ONEDNN_PRIMITIVE_CACHE_CAPACITY": "32",
}

# What `ask` raises when the process is lost twice, hangs, will not start, or is not ours.
NO_ANSWER = (OSError, EOFError, AuthenticationError)

_started: dict[Path, subprocess.Popen[bytes]] = {}
_starting = threading.Lock()


class DeadlineExceeded(Exception):
    """The reading process is running, but is still busy or loading at the caller's deadline."""


def ask(
    models: ReadingModels, request: wire.Request, deadline: float = math.inf
) -> np.ndarray | wire.Failure:
    """`deadline` is a time on the monotonic clock."""
    try:
        with suppress(ConnectionError, EOFError):  # It crashed, or exited when idle or with its parent.
            return _exchange(models, request, deadline)
        return _exchange(models, request, deadline)
    except TimeoutError:
        stop(models)
        raise


def stop(models: ReadingModels) -> None:
    """End the reading process, if this process started it."""
    with _starting:
        if process := _started.pop(models.meeting_place, None):
            process.kill()
            process.wait()


@atexit.register
def _stop_all() -> None:
    for process in list(_started.values()):
        process.kill()


def _exchange(models: ReadingModels, request: wire.Request, deadline: float) -> np.ndarray | wire.Failure:
    with _connect(models, deadline) as connection:
        wire.send_request(connection, request)
        while True:
            _wait_for(connection, deadline)
            if (message := connection.recv_bytes()) != wire.STILL_WORKING:
                return wire.decode_reply(message)


def _wait_for(connection: Connection, deadline: float) -> None:
    left = max(0, deadline - time.monotonic())
    if connection.poll(min(left, SILENCE_SECONDS)):
        return
    raise (
        DeadlineExceeded
        if left < SILENCE_SECONDS
        else TimeoutError("The reading process has stopped answering.")
    )


def _connect(models: ReadingModels, deadline: float) -> Connection:
    started = time.monotonic()
    awaited = None
    while time.monotonic() < started + SILENCE_SECONDS:
        # A process that is ending may still take the connection, but will not shake hands.
        with suppress(FileNotFoundError, ConnectionError, EOFError):
            return _shake_hands(Client(wire.address(models.meeting_place)), models.authkey, deadline)
        if awaited and awaited.poll() == UNCAUGHT_ERROR:
            raise ChildProcessError("The reading process could not start.")
        awaited = _running(models)  # If another process has started one too, the later of the two exits.
        if time.monotonic() > deadline:
            raise DeadlineExceeded
        time.sleep(0.05)
    raise TimeoutError("The reading process did not start in time.")


def _shake_hands(connection: Connection, authkey: bytes, deadline: float) -> Connection:
    """`Client` could do this, but would wait for ever on a hung process."""
    try:
        _wait_for(connection, deadline)
        answer_challenge(connection, authkey)
        deliver_challenge(connection, authkey)
    except BaseException:
        connection.close()
        raise
    return connection


def _running(models: ReadingModels) -> subprocess.Popen[bytes]:
    with _starting:
        process = _started.get(models.meeting_place)
        if process is None or process.poll() is not None:
            process = _started[models.meeting_place] = at_usual_priority(lambda: _start(models))
        return process


def _start(models: ReadingModels) -> subprocess.Popen[bytes]:
    models.meeting_place.mkdir(mode=0o700, parents=True, exist_ok=True)
    orders = {
        "meeting_place": str(models.meeting_place),
        "authkey": models.authkey.hex(),
        "folders": {role: str(model.folder) for role, model in models.models.items() if model.is_on},
        "idle_seconds": models.idle_seconds,
        "parent": os.getpid(),
    }
    process = subprocess.Popen(
        COMMAND,
        cwd=Path(__file__).parents[2],
        env=os.environ | ENVIRONMENT,
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
    )
    assert process.stdin
    with process.stdin:
        process.stdin.write(json.dumps(orders).encode())
    return process

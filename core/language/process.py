"""The reading process, which alone holds the networks. `client` starts it, and it exits by itself."""

import json
import logging
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from multiprocessing import AuthenticationError
from multiprocessing.connection import Connection, Listener, answer_challenge, deliver_challenge
from pathlib import Path

import numpy as np
import psutil
from filelock import FileLock, Timeout

from core.language import wire
from core.language.catalogue import Role
from core.language.scheduler import Network, Scheduler, gather
from core.processes.logs import JsonFormatter, log_what_python_would_print

logger = logging.getLogger("core.language.process")

Loader = Callable[[Role, Path], Network]

# More would gain little, and each holds a batch's working memory.
MOST_THREADS = 4
HEARTBEAT_SECONDS = 2
# A batch takes a second or so and a load several. One that takes this long will never end.
STUCK_SECONDS = 180


class Service:
    """Answers each connection in a thread of its own."""

    def __init__(self, folders: Mapping[str, str], authkey: bytes, load: Loader) -> None:
        self._folders, self._authkey, self._load = folders, authkey, load
        self._scheduler = Scheduler(min(_cores(), MOST_THREADS))
        self._loader = ThreadPoolExecutor(1)  # transformers cannot load two models at once.
        self._networks: dict[Role, Future[Network]] = {}
        self._networks_lock = threading.Lock()
        self._loading_since: float | None = None
        self._last_active = time.monotonic()

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._last_active

    @property
    def is_stuck(self) -> bool:
        since = self._loading_since
        loading = time.monotonic() - since if since else 0
        return max(loading, self._scheduler.longest_running_seconds) > STUCK_SECONDS

    def listen(self, listener: Listener) -> None:
        while True:
            threading.Thread(target=self._serve, args=[listener.accept()], daemon=True).start()

    def _serve(self, connection: Connection) -> None:
        with connection, suppress(OSError, EOFError, AuthenticationError):
            deliver_challenge(connection, self._authkey)
            answer_challenge(connection, self._authkey)
            reply = self._answer(wire.receive_request(connection), connection)
            connection.send_bytes(wire.encode_reply(reply))

    def _answer(self, request: wire.Request, connection: Connection) -> np.ndarray | wire.Failure:
        network = self._network(request.role)
        self._wait_for([network], connection)
        if network.exception():
            return wire.Failure.MODEL
        batches = self._scheduler.submit(network.result(), request.items, request.priority)
        try:
            self._wait_for([batch.outcome for batch in batches], connection)
        finally:
            for batch in batches:  # Any that are left belong to a client that has gone.
                batch.outcome.cancel()
        try:
            return gather(batches)
        except Exception:
            logger.exception("The %s model failed on a request", request.role)
            return wire.Failure.REQUEST

    def _wait_for(self, futures: Collection[Future], connection: Connection) -> None:
        self._last_active = time.monotonic()
        while wait(futures, HEARTBEAT_SECONDS).not_done:
            self._last_active = time.monotonic()
            connection.send_bytes(wire.STILL_WORKING)
        self._last_active = time.monotonic()

    def _network(self, role: Role) -> Future[Network]:
        """Loaded on first use, and again after a failure: its files may have been mended."""
        with self._networks_lock:
            known = self._networks.get(role)
            if known is None or (known.done() and known.exception()):
                self._networks[role] = self._loader.submit(self._load_now, role)
            return self._networks[role]

    def _load_now(self, role: Role) -> Network:
        self._loading_since = time.monotonic()
        try:
            return self._load(role, Path(self._folders[role]))
        except Exception:
            logger.exception("The %s model could not be loaded", role)
            raise
        finally:
            self._loading_since = None


def load_network(role: Role, folder: Path) -> Network:
    from core.language import networks  # It takes seconds, and the socket must answer before then.

    # transformers gives itself a handler, which would pass our formatter by.
    library = logging.getLogger("transformers")
    library.handlers.clear()
    library.propagate = True
    return networks.load(role, folder)


def main(load: Loader = load_network) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to act on.
    _log_without_quoting()
    orders = json.load(sys.stdin)
    meeting_place = Path(orders["meeting_place"])
    # The parent is polled. On Windows, a thread that waits on a pipe from it would hang the loading of DLLs.
    parent = psutil.Process(orders["parent"])
    with suppress(Timeout), FileLock(meeting_place / "lock", blocking=False):
        (meeting_place / "socket").unlink(missing_ok=True)
        listener = Listener(wire.address(meeting_place), backlog=1024)
        service = Service(orders["folders"], bytes.fromhex(orders["authkey"]), load)
        listening = threading.Thread(target=service.listen, args=[listener], daemon=True)
        listening.start()
        while listening.is_alive() and _is_alive(parent) and service.idle_seconds < orders["idle_seconds"]:
            if service.is_stuck:
                logger.error("A reading model is stuck, so its process is ending")
                break
            time.sleep(0.5)
        os._exit(0)  # An orderly exit would wait for, or crash, a thread inside PyTorch.


def _log_without_quoting() -> None:
    """Standard error is the parent's log, and a library's error may repeat the text that caused it."""
    handler = logging.StreamHandler()
    handler.setFormatter(JsonFormatter())
    logging.basicConfig(handlers=[handler])
    log_what_python_would_print()


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


if __name__ == "__main__":
    main()

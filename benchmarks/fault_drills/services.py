"""A PostgreSQL and a Redis of the harness's own, which it may crash."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

from benchmarks.fault_drills.waiting import PATIENCE_SECONDS, GaveUp

PROGRAMS = ("initdb", "postgres", "redis-server")


def find(program: str) -> str | None:
    """Debian keeps PostgreSQL's server programs off the PATH."""
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
    return shutil.which(program) or shutil.which(program, path=os.pathsep.join(debian))


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as holder:
        return holder.getsockname()[1]


class Service:
    def __init__(
        self, command: list[Any], *, url: str, log: Path, ready: str, crash_signal: int, **options: Any
    ) -> None:
        self.url = url
        self._command, self._options = list(map(str, command)), options
        self._log, self._ready, self._crash_signal = log, ready, crash_signal

    def start(self) -> None:
        with self._log.open("w") as log:
            self._process = subprocess.Popen(self._command, stdout=log, stderr=log, **self._options)
        deadline = time.monotonic() + PATIENCE_SECONDS
        while self._ready not in self._log.read_text():
            if self._process.poll() is not None or time.monotonic() > deadline:
                self.crash()
                raise GaveUp(f"{self._command[0]} did not start: {self._log.read_text()[-2000:]}")
            time.sleep(0.02)

    def crash(self) -> None:
        self._process.send_signal(self._crash_signal)
        self._process.wait()


@contextmanager
def own_services() -> Iterator[dict[str, Service]]:
    with tempfile.TemporaryDirectory(prefix="tutorgate-services-") as folder, ExitStack() as stack:
        services = {"postgres": postgres_in(Path(folder)), "redis": redis_in(Path(folder))}
        for service in services.values():
            service.start()
            stack.callback(service.crash)
        yield services


def postgres_in(folder: Path) -> Service:
    options: dict[str, Any] = {"cwd": folder, "env": {**os.environ, "LC_ALL": "C"}}
    if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
        shutil.chown(folder, "postgres")
        options |= {"user": "postgres", "group": "postgres", "extra_groups": []}
    flags = "--pgdata data --username postgres --auth trust --encoding UTF8 --locale C --no-sync"
    subprocess.run([find("initdb"), *flags.split()], check=True, stdout=subprocess.DEVNULL, **options)
    port = free_port()
    return Service(
        [find("postgres"), "-D", "data", "-h", "127.0.0.1", "-p", port, "-k", ""],
        url=f"postgres://postgres@127.0.0.1:{port}/postgres",
        log=folder / "postgres.log",
        ready="ready to accept connections",
        # Every backend stops where it is, with no checkpoint. The next start recovers from the log.
        crash_signal=signal.SIGQUIT,
        **options,
    )


def redis_in(folder: Path) -> Service:
    port = free_port()
    return Service(
        [find("redis-server"), "--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", ""],
        url=f"redis://127.0.0.1:{port}/0",
        log=folder / "redis.log",
        ready="Ready to accept connections",
        crash_signal=signal.SIGKILL,
    )

"""The product's own commands, each in a process with a tripwire."""

import asyncio
import multiprocessing
import os
import sys
from multiprocessing.process import BaseProcess
from pathlib import Path

from benchmarks.fault_drills.tripwire import Tripwire
from benchmarks.fault_drills.waiting import GaveUp, until
from tutorproject import cli

# Both commands end their banner with this, once they are ready for work.
READY = "Ctrl+C"

multiprocessing.set_forkserver_preload(["benchmarks.fault_drills.preload"])


class Process:
    def __init__(self, name: str, folder: Path, *arguments: str) -> None:
        self.name = name
        self._folder, self._arguments = folder, arguments
        self._running: BaseProcess | None = None

    @property
    def pid(self) -> int | None:
        return self._running.pid if self._running else None

    @property
    def exit_code(self) -> int | None:
        return self._running.exitcode if self._running else None

    async def start(self, *, cold: bool = False) -> None:
        """A cold start is a new interpreter, as in real use. Any other is forked with its imports done."""
        banner, log = self._folder / f"{self.name}.out", self._folder / f"{self.name}.log"
        banner.write_text("")
        self._running = multiprocessing.get_context("spawn" if cold else "forkserver").Process(
            target=_run, args=[self._arguments, banner, log]
        )
        await asyncio.to_thread(self._running.start)
        await until(
            lambda: READY in banner.read_text() or self.exit_code is not None, f"{self.name} to start"
        )
        if self.exit_code is not None:
            raise GaveUp(f"{self.name} did not start: {log.read_text()[-2000:]}")

    def stop(self) -> None:
        if self._running and self._running.is_alive():
            self._running.kill()
            self._running.join()


def _run(arguments: tuple[str, ...], banner: Path, log: Path) -> None:
    for stream, path in ((sys.stdout, banner), (sys.stderr, log)):
        with path.open("a") as file:
            os.dup2(file.fileno(), stream.fileno())
    Tripwire(banner.parent).install()
    sys.argv = ["tutorgate", *arguments]
    cli.main()

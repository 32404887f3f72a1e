"""Lanes that run in a child process, which keeps PyTorch's memory and long computations out of the server."""

import subprocess
import time
from collections.abc import Collection, Sequence
from pathlib import Path

# A child that dies at once is not restarted in a tight loop.
RESTART_SECONDS = 3


class ChildWorker:
    """Started when one of its lanes has work. It ends when idle, or when its standard input closes."""

    def __init__(self, lanes: Collection[str], command: Sequence[str], *, folder: Path) -> None:
        self.lanes = lanes
        self._command, self._folder = command, folder
        self._process: subprocess.Popen[bytes] | None = None
        self._started_at = -float("inf")

    def ensure_running(self) -> None:
        if self._process and self._process.poll() is None:
            return
        if time.monotonic() - self._started_at >= RESTART_SECONDS:
            self.stop()
            self._started_at = time.monotonic()
            self._process = subprocess.Popen(
                self._command, cwd=self._folder, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL
            )

    def stop(self) -> None:
        if self._process is None:
            return
        try:
            self._process.communicate(timeout=10)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()
        self._process = None

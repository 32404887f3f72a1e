"""A child process that answers one question at a time, over its standard input and output.

It ends when that input closes, so it cannot outlive its parent.
"""

import atexit
import os
import pickle
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from core.processes.logs import log_what_python_would_print


class SubprocessFailed(Exception):
    """Its process crashed, or ran out of time."""


class Subprocess:
    """Starts its process when first asked, and again after a failure. Callers must take turns."""

    command: Sequence[str]
    _process: subprocess.Popen[bytes] | None = None

    @property
    def is_running(self) -> bool:
        process = self._process
        return process is not None and process.poll() is None

    def ask(self, *question: object, seconds: float) -> Any:
        process = self._running()
        assert process.stdin
        assert process.stdout
        deadline = threading.Timer(seconds, process.kill)
        deadline.daemon = True
        deadline.start()
        try:
            pickle.dump(question, process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (EOFError, OSError, pickle.UnpicklingError) as error:
            self.close()
            raise SubprocessFailed from error
        except BaseException:  # A late reply would be mistaken for the reply to the next call.
            self.close()
            raise
        finally:
            deadline.cancel()

    def close(self) -> None:
        if process := self._process:
            self._process = None
            atexit.unregister(process.kill)
            with suppress(OSError), process:
                process.kill()

    def _running(self) -> subprocess.Popen[bytes]:
        if self._process is None or not self.is_running:
            self.close()
            self._process = subprocess.Popen(
                self.command,
                cwd=Path(__file__).parents[2],
                # It inherits its parent's settings, and must not take up what has been edited since.
                env={**os.environ, "TUTORGATE_IGNORE_ENV_FILES": "1"},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            atexit.register(self._process.kill)
        return self._process


def answer_questions(answer: Callable[..., object]) -> None:
    """The child's side. Its standard error is its parent's log."""
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is the parent's to act on.
    log_what_python_would_print()
    with suppress(EOFError, BrokenPipeError):
        while True:
            pickle.dump(answer(*pickle.load(sys.stdin.buffer)), answers)
            answers.flush()

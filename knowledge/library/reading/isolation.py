"""Reading in a process of its own. A file that crashes or hangs a parser then costs only itself, and
PDFium never meets a second thread."""

import atexit
import logging
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

from core.logs import JsonFormatter, log_what_python_would_print
from knowledge.library.reading import Problem, Reading, Unusable, read

TIME_LIMIT_SECONDS = 180


class IsolatedReader:
    """Starts its process when first asked, and again after a crash."""

    command = [sys.executable, "-m", "knowledge.library.reading.isolation"]

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        atexit.register(self.close)

    def read(self, name: str, data: bytes) -> Reading:
        with self._turn:
            outcome = self._ask(name, data)
        if isinstance(outcome, Problem):
            raise Unusable(outcome)
        return outcome

    def close(self) -> None:
        if self._process:
            with suppress(BrokenPipeError), self._process as process:
                process.kill()
            self._process = None

    def _ask(self, name: str, data: bytes) -> Reading | Problem:
        if self._process is None or self._process.poll() is not None:
            self._process = subprocess.Popen(
                self.command, cwd=Path(__file__).parents[3], stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        process = self._process
        assert process.stdin
        assert process.stdout
        deadline = threading.Timer(TIME_LIMIT_SECONDS, process.kill)
        deadline.start()
        try:
            pickle.dump((name, data), process.stdin)
            process.stdin.flush()
            return pickle.load(process.stdout)
        except (EOFError, BrokenPipeError, pickle.UnpicklingError):
            self.close()
            return Problem.DAMAGED
        except BaseException:  # Its late answer would be taken for the next file's.
            self.close()
            raise
        finally:
            deadline.cancel()


def _serve() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    logging.basicConfig()  # Its standard error is the server's log.
    logging.root.handlers[0].setFormatter(JsonFormatter())
    log_what_python_would_print()
    with suppress(EOFError, KeyboardInterrupt):
        while True:
            try:
                pickle.dump(read(*pickle.load(sys.stdin.buffer)), answers)
            except Unusable as error:
                pickle.dump(error.problem, answers)
            answers.flush()


if __name__ == "__main__":
    _serve()

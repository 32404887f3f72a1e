"""Reading in a process of its own. A file that crashes or hangs a parser then costs only itself, and
PDFium never meets a second thread."""

import logging
import sys
import threading

from core.processes.logs import JsonFormatter
from core.processes.subprocess_calls import Subprocess, SubprocessFailed, answer_questions
from knowledge.library.reading import Problem, Reading, Unusable, read

TIME_LIMIT_SECONDS = 180


class IsolatedReader(Subprocess):
    command = [sys.executable, "-m", "knowledge.library.reading.isolation"]

    def __init__(self) -> None:
        self._turn = threading.Lock()

    def read(self, name: str, data: bytes) -> Reading:
        try:
            with self._turn:
                outcome = self.ask(name, data, seconds=TIME_LIMIT_SECONDS)
        except SubprocessFailed:
            outcome = Problem.DAMAGED
        if isinstance(outcome, Problem):
            raise Unusable(outcome)
        return outcome


def _reading_or_problem(name: str, data: bytes) -> Reading | Problem:
    try:
        return read(name, data)
    except Unusable as error:
        return error.problem


if __name__ == "__main__":
    logging.basicConfig()
    logging.root.handlers[0].setFormatter(JsonFormatter())
    answer_questions(_reading_or_problem)

"""Timing a page on two databases in turn, so that a busy moment costs both alike."""

import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from django.core.management import call_command
from django.db import connections
from django.test.utils import CaptureQueriesContext

from benchmarks.school_year.pages import Page, pages


class School:
    """A database, with its own connection and its own signed-in visitors."""

    def __init__(self, path: Path) -> None:
        self.connection = connections["default"].copy()
        self.connection.settings_dict["NAME"] = path
        connections["default"] = self.connection
        call_command("migrate", verbosity=0)
        self.pages = {str(page): page for page in pages()}

    def page(self, name: str) -> Page:
        connections["default"] = self.connection
        return self.pages[name]

    def queries(self, name: str) -> int:
        self.page(name).fetch()  # The first visit fills caches.
        with CaptureQueriesContext(self.connection) as queries:
            self.page(name).fetch()
        return len(queries)

    def milliseconds(self, name: str) -> float:
        page, start = self.page(name), time.process_time()
        page.fetch()
        return 1000 * (time.process_time() - start)


@dataclass(frozen=True)
class Comparison:
    page: str
    milliseconds: tuple[float, ...]
    queries: tuple[int, ...]

    @property
    def ratio(self) -> float:
        return self.milliseconds[1] / self.milliseconds[0]

    @property
    def misses(self) -> bool:
        return self.ratio > 2 or self.queries[1] > self.queries[0]

    def __str__(self) -> str:
        figures = "{:7.1f} {:7.1f} {:5.2f} {:4} {:4}".format(*self.milliseconds, self.ratio, *self.queries)
        return f"{figures}  {self.page}{'  MISSES' if self.misses else ''}"


def compare(name: str, schools: list[School], repeats: int) -> Comparison:
    queries = tuple(school.queries(name) for school in schools)
    rounds = [[school.milliseconds(name) for school in schools] for _ in range(repeats)]
    return Comparison(name, tuple(map(median, zip(*rounds, strict=True))), queries)

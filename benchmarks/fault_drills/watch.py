"""Compares every open page with the database, ten times a second, and times how long one stays wrong."""

import asyncio
import time
from collections.abc import Iterator
from contextlib import contextmanager

from asgiref.sync import sync_to_async
from django.db import Error, connection

from benchmarks.fault_drills import screens
from benchmarks.fault_drills.lesson import DESK, Lesson
from benchmarks.fault_drills.screens import Screen
from core.jobs.queue import open_jobs

LOOK_SECONDS = 0.1


class Watch:
    def __init__(self, lesson: Lesson) -> None:
        self.stored: Screen = {}
        self.open_jobs: set[int] = set()
        # By page and team: the desk has a card for each, and one changing must not count against another.
        self.wrong_since: dict[tuple[str, int], float] = {}
        self.longest_wrong = 0.0
        self._lesson = lesson
        self._in_outage = False
        self._looked = asyncio.Condition()

    async def run(self) -> None:
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            if reading := await sync_to_async(self._read)():
                # Together, or a new reading could be seen beside the last one's verdict on the pages.
                self.stored, self.open_jobs = reading
                self._compare()
                async with self._looked:
                    self._looked.notify_all()

    async def fresh_look(self) -> None:
        async with self._looked:
            await self._looked.wait()  # This one may have begun already.
            await self._looked.wait()

    @contextmanager
    def outage(self) -> Iterator[None]:
        """No page is expected to be right within. Its end is the recovery, where the clock starts."""
        self._in_outage = True
        yield
        self._in_outage = False
        self.wrong_since = dict.fromkeys(self.wrong_since, time.monotonic())

    def _read(self) -> tuple[Screen, set[int]] | None:
        try:
            return screens.stored(self._lesson.classroom), set(open_jobs().values_list("pk", flat=True))
        except Error:
            connection.close()
            return None

    def _compare(self) -> None:
        now = time.monotonic()
        if not self._in_outage:
            self.longest_wrong = max(
                [self.longest_wrong, *(now - then for then in self.wrong_since.values())]
            )
        self.wrong_since = {
            (name, team): self.wrong_since.get((name, team), now)
            for name, screen in self._lesson.shown.items()
            for team, versions in screen.items()
            if self._lesson.pages[name].is_offline
            or versions != (self.stored[team][-1:] if name == DESK else self.stored[team])
        }

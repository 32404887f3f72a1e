"""What the teams and their teachers do."""

import asyncio
import random
import time
from collections import Counter
from collections.abc import Coroutine, Iterable
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any

from django.db import transaction

from live_load.devices import Change, Device
from live_load.school import Room, sign_in
from live_load.texts import new_mark, prompt_with, reason_for
from live_load.wire import Browser

DEVICES_PER_TEAM = 4
FEWEST_POLLING_DEVICES = 24
OPENING_AT_ONCE = 4
# What has not arrived this long after the last action is lost.
PATIENCE_SECONDS = 20


@dataclass
class Table:
    """A team, its devices and its teacher's desk."""

    number: int
    desk: Device
    devices: list[Device]
    waiting: str | None


@dataclass
class Round:
    changes: list[Change] = field(default_factory=list)
    # Seconds from sending a form to the server's acknowledgement.
    replies: list[float] = field(default_factory=list)


class Lesson:
    def __init__(self, rooms: list[Room], ports: list[int]) -> None:
        self.errors = Counter[str]()
        self.devices: list[Device] = []
        self._tables: list[Table] = []
        self._ports = cycle(ports)  # As a balancer would, with no regard to classrooms.
        self._round = Round()
        with transaction.atomic():
            self._seat(rooms)

    def _seat(self, rooms: list[Room]) -> None:
        for room in rooms:
            desk = self._device("desk", room.teacher_cookies, room.desk_path)
            for team in room.teams:
                devices = [self._device("team", sign_in(team)) for _ in range(DEVICES_PER_TEAM)]
                self._tables.append(Table(team.number, desk, devices, room.waiting.get(team.number)))
        seats = list(zip(self._tables, (team for room in rooms for team in room.teams), strict=True))
        random.shuffle(seats)
        for _, (table, team) in zip(range(max(len(rooms), FEWEST_POLLING_DEVICES)), cycle(seats)):
            table.devices.append(self._device("polling", sign_in(team)))

    def _device(self, role: str, cookies: dict[str, str], path: str = "/team/") -> Device:
        self.devices.append(Device(role, Browser(next(self._ports), cookies), path, self.errors))
        return self.devices[-1]

    async def open_pages(self) -> None:
        async def open_each(devices: list[Device]) -> None:
            for device in devices:
                await device.open()

        await asyncio.gather(*(open_each(self.devices[n::OPENING_AT_ONCE]) for n in range(OPENING_AT_ONCE)))

    async def close_pages(self) -> None:
        await asyncio.gather(*(device.close() for device in self.devices))

    async def play(self, seconds: float, *, interval: float) -> Round:
        """Each team's prompt is submitted, and one interval later passed or returned, and so on."""
        started = time.monotonic()

        async def take_turns(table: Table) -> None:
            due = started + random.uniform(0, interval)
            while due < started + seconds:
                await asyncio.sleep(due - time.monotonic())
                await (self._review(table, table.waiting) if table.waiting else self._submit(table))
                due += interval

        return await self._run(map(take_turns, self._tables), seconds)

    async def burst(self) -> Round:
        """Every team submits within one second. One in ten sends its form twice, as over bad wifi."""

        async def submit(place: int, table: Table) -> None:
            await asyncio.sleep(place / len(self._tables))
            await self._submit(table, copies=1 if place % 10 else 2)

        tables = random.sample(self._tables, len(self._tables))
        return await self._run((submit(place, table) for place, table in enumerate(tables)), 1)

    async def _run(self, parts: Iterable[Coroutine[Any, Any, None]], seconds: float) -> Round:
        self._round = Round()
        try:
            async with asyncio.timeout(seconds + PATIENCE_SECONDS):
                await asyncio.gather(*parts)
                while any(change.awaited_by for change in self._round.changes):
                    await asyncio.sleep(0.2)
        except TimeoutError:
            self.errors["round unfinished"] += 1
        return self._round

    async def _submit(self, table: Table, *, copies: int = 1) -> None:
        writer, mark = table.devices[0], new_mark()
        path = writer.find(r'id="composer" method="post" action="(.+?)"')
        self._expect(Change("submit", mark, mark), [*table.devices, table.desk])
        form = {"text": prompt_with(mark), "request_key": mark}
        if all(await asyncio.gather(*(self._post(writer, path, form) for _ in range(copies)))):
            table.waiting = mark

    async def _review(self, table: Table, mark: str) -> None:
        while mark not in table.desk.html:  # A teacher can only decide on what she sees.
            await asyncio.sleep(0.2)
        prompt = table.desk.find(rf'id="team-{table.number}"[^>]* data-waiting="(\d+)"')
        if random.random() < 0.5:
            form = {"decision": "pass"}
            self._expect(Change("pass", mark, f'passed" id="prompt-{prompt}"'), table.devices)
            self._expect(Change("answer", mark, f"answer-{mark}"), table.devices)
        else:
            form = {"decision": "return", "tags": "상황", "reason": reason_for(mark)}
            self._expect(Change("return", mark, f"reason-{mark}"), table.devices)
        if await self._post(table.desk, f"{table.desk.path}prompts/{prompt}/review/", form):
            table.waiting = None

    def _expect(self, change: Change, devices: list[Device]) -> None:
        self._round.changes.append(change)
        for device in devices:
            device.expect(change)

    async def _post(self, device: Device, path: str, form: dict[str, str]) -> bool:
        started = time.monotonic()
        is_taken = await device.post(path, **form)
        self._round.replies.append(time.monotonic() - started)
        return is_taken

"""A device with a live page open. It does what static/js/live does, with the same timings."""

import asyncio
import json
import random
import re
import time
from collections import Counter
from collections.abc import Awaitable, Callable, Coroutine
from dataclasses import dataclass, field
from typing import Any

from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

from live_load.wire import HOST, Browser, Response

POLL_SECONDS, HEARTBEAT_SECONDS, SILENCE_SECONDS = 4, 10, 4
FETCH_TIMEOUT_SECONDS, SEND_TIMEOUT_SECONDS, RESEND_SECONDS, PUSH_WAIT_SECONDS = 8, 10, 3, 1
SETTLED_POLL_SECONDS, SHORTEST_HEARTBEAT_SECONDS = 12, 1.5
LINK_FAULTS = (OSError, EOFError, WebSocketException)


@dataclass
class Change:
    """Something that must appear on some screens, known by a piece of its HTML."""

    kind: str
    # The mark in the prompt that it concerns, by which its row is found afterwards.
    mark: str
    html: str
    asked_at: float = field(default_factory=time.time)
    awaited_by: set["Device"] = field(default_factory=set)
    arrivals: list[tuple[str, float]] = field(default_factory=list)


class Device:
    """`role` is "team", "desk", or "polling" for a team's device that has no socket."""

    def __init__(self, role: str, browser: Browser, path: str, errors: Counter[str]) -> None:
        self.role, self.path, self.html = role, path, ""
        self._browser, self._errors = browser, errors
        self._awaited: list[Change] = []
        self._tasks: set[asyncio.Task[None]] = set()
        self._socket: ClientConnection | None = None
        self._silence: asyncio.TimerHandle | None = None
        self._is_stale = self._is_fetching = False
        self._pinged_at = 0.0

    async def open(self) -> None:
        page = await self._browser.request(self.path, {"Accept": "text/html"})
        if page.status != 200:
            raise SystemExit(f"{self.path} answered {page.status}.")
        self.html, self._topic, self._revision = (
            page.text,
            page.headers["x-topic"],
            page.headers["x-revision"],
        )
        self._socket_path = self.find(r'data-socket="(.+?)"')
        if self.role == "polling":
            self._every(POLL_SECONDS, self.refresh)
            return
        self._start(self._listen(await self._connect()))
        self._every(HEARTBEAT_SECONDS, self._beat)
        if self.role == "desk":
            self._every(SETTLED_POLL_SECONDS, lambda: self._request(f"{self.path}connections/", {}))

    async def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._heard()
        if self._socket:
            self._socket.transport.abort()
        self._browser.close()

    def find(self, pattern: str) -> str:
        match = re.search(pattern, self.html)
        return match[1] if match else ""

    def expect(self, change: Change) -> None:
        change.awaited_by.add(self)
        self._awaited.append(change)

    async def post(self, path: str, **form: str) -> bool:
        """Send a form, again if need be, and say whether the server took it."""
        form["csrfmiddlewaretoken"] = self._browser.cookies["csrftoken"]
        headers, before = {"Accept": "application/json", "X-Topic": self._topic}, self._revision
        while (response := await self._request(path, headers, form)) is None and "request_key" in form:
            await asyncio.sleep(RESEND_SECONDS)
        self._start(self._show_change(before))
        return response is not None and response.status == 204

    async def _show_change(self, before: str) -> None:
        if not self._socket:
            await self.refresh()
            return
        await asyncio.sleep(PUSH_WAIT_SECONDS)
        if self._revision == before:
            await self._beat()

    async def refresh(self) -> None:
        self._is_stale = True
        if self._is_fetching:
            return
        self._is_fetching = True
        while self._is_stale:
            self._is_stale = False
            response = await self._request(self.path, {"X-Revision": self._revision})
            if response is None or response.status >= 300:
                self._is_stale = True
                await asyncio.sleep(POLL_SECONDS)
            elif response.status == 200:
                self._show(response.text, response.headers["x-revision"])
        self._is_fetching = False

    def _receive(self, message: dict[str, str]) -> None:
        if message.get("after") == self._revision and not self._is_fetching:
            # Parts go in front, where `find` meets them before what they replace.
            self._show(message.get("whole") or message["parts"] + self.html, message["revision"])
        elif message["revision"] != self._revision:
            self._start(self.refresh())

    def _show(self, html: str, revision: str) -> None:
        self.html, self._revision = html, revision
        for change in [change for change in self._awaited if change.html in self.html]:
            change.arrivals.append((self.role, time.time()))
            change.awaited_by.remove(self)
            self._awaited.remove(change)

    async def _request(
        self, path: str, headers: dict[str, str], form: dict[str, str] | None = None
    ) -> Response | None:
        try:
            async with asyncio.timeout(SEND_TIMEOUT_SECONDS if form else FETCH_TIMEOUT_SECONDS):
                response = await self._browser.request(path, headers, form)
        except LINK_FAULTS as fault:
            self._errors[f"request: {type(fault).__name__}"] += 1
            return None
        if response.status >= 300:
            self._errors[f"status {response.status}"] += 1
        return response

    async def _connect(self) -> ClientConnection:
        self._socket = await connect(
            f"ws://{HOST}:{self._browser.port}{self._socket_path}",
            additional_headers={"Origin": self._browser.origin, "Cookie": self._browser.cookie},
            ping_interval=None,
            proxy=None,
        )
        return self._socket

    async def _listen(self, socket: ClientConnection | None) -> None:
        while True:
            try:
                socket = socket or await self._connect()
                while True:
                    self._receive(json.loads(await socket.recv()))
                    self._heard()
            except LINK_FAULTS:
                self._errors["socket dropped"] += 1
            socket = self._socket = None
            self._heard()
            self._start(self.refresh())
            await asyncio.sleep(POLL_SECONDS)

    async def _beat(self) -> None:
        if (socket := self._socket) and time.monotonic() - self._pinged_at >= SHORTEST_HEARTBEAT_SECONDS:
            self._heard()
            self._pinged_at = time.monotonic()
            self._silence = asyncio.get_running_loop().call_later(SILENCE_SECONDS, socket.transport.abort)
            await asyncio.gather(socket.send("ping"), return_exceptions=True)  # `_listen` counts a fault.

    def _heard(self) -> None:
        if self._silence:
            self._silence.cancel()

    def _every(self, seconds: float, step: Callable[[], Awaitable[object]]) -> None:
        async def repeat() -> None:
            await asyncio.sleep(random.uniform(0, seconds))  # Pages are not all opened at one moment.
            while True:
                due = time.monotonic() + seconds
                await step()
                await asyncio.sleep(due - time.monotonic())

        self._start(repeat())

    def _start(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

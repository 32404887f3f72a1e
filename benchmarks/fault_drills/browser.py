"""One open live page, behaving as `static/js/live` does, on the timers that it reads from those files."""

import asyncio
import json
import re
import time
from collections.abc import Callable, Coroutine
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, fields
from http import HTTPStatus
from pathlib import Path
from random import Random
from typing import Any, Self

import httpx
from lxml import html
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import WebSocketException

SCRIPTS = Path(__file__).resolve().parents[2] / "static/js/live"


@dataclass(frozen=True)
class Timers:
    """In seconds. Each is the scripts' constant of the same name."""

    poll: float
    retry: float
    resend: float
    heartbeat: float
    shortest_heartbeat: float
    silence: float
    fetch_timeout: float
    send_timeout: float
    push_wait: float

    @classmethod
    def of_the_scripts(cls) -> Self:
        source = "".join(path.read_text() for path in SCRIPTS.glob("*.js"))
        found = dict(re.findall(r"^const (\w+)_MS = (\d+);", source, re.MULTILINE))
        return cls(**{each.name: int(found[each.name.upper()]) / 1000 for each in fields(cls)})

    @property
    def longest_backoff(self) -> float:
        """How long a page that has lost its server may go without asking again."""
        return max(self.poll, self.retry)


class Page:
    def __init__(
        self, origin: str, timers: Timers, random: Random, on_render: Callable[[html.HtmlElement], None]
    ) -> None:
        self.client = httpx.AsyncClient(
            base_url=origin, headers={"Accept-Language": "en"}, trust_env=False, verify=False, timeout=60
        )
        self.is_offline = False
        self.socket: ClientConnection | None = None
        self._origin, self._timers, self._random, self._on_render = origin, timers, random, on_render
        self._stale, self._pinged_at = False, 0.0
        self._fetching = asyncio.Lock()
        self._heard, self._rendered = asyncio.Event(), asyncio.Event()
        self._tasks: set[asyncio.Task[None]] = set()
        self._listener: asyncio.Task[None] | None = None
        self._retry: asyncio.Task[None] | None = None

    async def open(self, path: str) -> None:
        response = (await self.client.get(path, follow_redirects=True)).raise_for_status()
        self._url = response.url
        region = html.fromstring(response.text).find(".//*[@data-live]")
        self._topic, self._revision = region.get("data-topic"), region.get("data-revision")
        self._socket_url = self._origin.replace("http", "ws") + region.get("data-socket")
        self._render(region)
        self._listener = self._spawn(self._listen())
        self._spawn(self._every(self._timers.poll, self._poll))
        self._spawn(self._every(self._timers.heartbeat, self._beat))

    async def close(self) -> None:
        while tasks := list(self._tasks):
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks, timeout=1)
        await self.client.aclose()

    async def send(self, form: html.FormElement, **values: str) -> bool:
        """Whether the server acknowledged it. A form with `data-resend` is repeated until answered."""
        while True:
            before = self._revision
            try:
                response = await self.client.post(
                    form.get("action"),
                    data={"csrfmiddlewaretoken": self.client.cookies["csrftoken"], **values},
                    headers={"Accept": "application/json", "X-Topic": self._topic},
                    timeout=self._timers.send_timeout,
                )
            except httpx.TransportError:
                response = None
            if response and response.status_code < HTTPStatus.INTERNAL_SERVER_ERROR:
                is_taken = response.status_code == HTTPStatus.NO_CONTENT
                await (self._show_change(before) if is_taken else self._refresh())
                return is_taken
            if form.get("data-resend") is None:
                return False
            await asyncio.sleep(self._timers.resend)

    async def _show_change(self, before: str) -> None:
        if not self.socket:
            await self._refresh()
        elif self._revision == before:
            self._rendered.clear()
            try:
                await asyncio.wait_for(self._rendered.wait(), self._timers.push_wait)
            except TimeoutError:
                self._spawn(self._beat())

    def _spawn(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)
        return task

    async def _every(self, seconds: float, act: Callable[[], Coroutine[Any, Any, None]]) -> None:
        await asyncio.sleep(self._random.uniform(0, seconds))  # Real pages were not all opened at once.
        while True:
            self._spawn(act())
            await asyncio.sleep(seconds)

    async def _poll(self) -> None:
        if self._listener and self._listener.done():
            self._listener = self._spawn(self._listen())
        if not self.socket:
            await self._refresh()

    async def _beat(self) -> None:
        if (socket := self.socket) and time.monotonic() - self._pinged_at >= self._timers.shortest_heartbeat:
            self._pinged_at = time.monotonic()
            self._heard.clear()
            try:
                await socket.send("ping")
                await asyncio.wait_for(self._heard.wait(), self._timers.silence)
            except (TimeoutError, WebSocketException):
                socket.transport.abort()

    async def _listen(self) -> None:
        cookies = "; ".join(f"{name}={value}" for name, value in self.client.cookies.items())
        with suppress(OSError, EOFError, WebSocketException):
            async with connect(
                self._socket_url,
                origin=self._origin,
                additional_headers={"Cookie": cookies},
                proxy=None,
                ping_interval=None,
                open_timeout=self._timers.silence,
            ) as self.socket:
                async for message in self.socket:
                    self._heard.set()
                    self._receive(json.loads(message))
        self.socket = None
        self._spawn(self._refresh())

    def _receive(self, message: dict[str, str]) -> None:
        if message.get("after") == self._revision and not (self._fetching.locked() or self.is_offline):
            self._revision = message["revision"]
            self._render(self._as_changed_by(message))
        elif message["revision"] != self._revision or self.is_offline:
            self._spawn(self._refresh())

    def _as_changed_by(self, message: dict[str, str]) -> html.HtmlElement:
        if "whole" in message:
            return html.fragment_fromstring(message["whole"], create_parent=True)
        region = deepcopy(self.region)
        for part in html.fragments_fromstring(message["parts"]):
            shown = region.get_element_by_id(part.get("id"))
            shown.getparent().replace(shown, part)
        return region

    async def _refresh(self) -> None:
        self._stale = True
        async with self._fetching:
            if not self._stale:
                return
            self._stale = False
            if self._retry:
                self._retry.cancel()
            try:
                await self._fetch_fragment()
                self.is_offline = False
            except httpx.HTTPError:
                self.is_offline, self._stale = True, False
                self._retry = self._spawn(self._refresh_later())

    async def _refresh_later(self) -> None:
        await asyncio.sleep(self._timers.retry)
        self._spawn(self._refresh())

    async def _fetch_fragment(self) -> None:
        response = await self.client.get(
            self._url, headers={"X-Revision": self._revision}, timeout=self._timers.fetch_timeout
        )
        if response.raise_for_status().status_code != HTTPStatus.NO_CONTENT:
            self._revision = response.headers["X-Revision"]
            self._render(html.fragment_fromstring(response.text, create_parent=True))

    def _render(self, region: html.HtmlElement) -> None:
        self.region = region
        self._rendered.set()
        self._on_render(region)

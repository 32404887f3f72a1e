import random
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import SESSION_KEY as ACCOUNT_SESSION_KEY
from django.http import HttpRequest

from core.live import presence
from core.live.rechecks import account_recheck, topic_recheck
from core.live.relay import TRUST_SECONDS, relay
from core.live.topics import revision_of

SHORTEST_HEARTBEAT_SECONDS = 1


class LiveConsumer(AsyncWebsocketConsumer):
    """Sends a topic's revision when it changes, and in reply to each heartbeat.

    `find_topic(request, **route_arguments)` names the topic that the caller may watch, or gives None.
    """

    def __init__(self, find_topic: Callable[..., str | None]) -> None:
        super().__init__()
        self.find_topic = find_topic
        self.topic: str | None = None
        self.account_id: str | None = None
        self.last_heartbeat = 0.0
        # A class connects all at once. Its look-ups should not stay in step.
        self._trusted_until = time.monotonic() + random.uniform(0, TRUST_SECONDS)

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first visit the database's thread, so that a notice waited behind every heartbeat.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        began = time.monotonic()
        if self._is_own_origin():
            self.topic, _ = await self._look_up()
        if self.topic is None:
            await self.close()
            return
        relay.attach()
        await self._join_groups()
        if not relay.still_stands(began):  # A recheck went by before this socket could hear it.
            self._trusted_until = 0
        await self.accept()
        self._mark_present(self.topic, presence.SOCKET_SECONDS)

    async def disconnect(self, code: int) -> None:
        if self.topic:
            for group in self._groups:
                await self.channel_layer.group_discard(group, self.channel_name)
            self._mark_present(self.topic, 0)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        if time.monotonic() - self.last_heartbeat < SHORTEST_HEARTBEAT_SECONDS:
            return
        self.last_heartbeat = now = time.monotonic()
        assert self.topic is not None
        revision = relay.revision(self.topic) if now < self._trusted_until else None
        if revision is None:
            topic, revision = await self._look_up()
            if topic != self.topic:
                await self.close()
                return
            if now >= self._trusted_until:
                self._trusted_until = now + TRUST_SECONDS
            await relay.observe({topic: revision}, read_at=now)
        # The layer drops members silently: after a day, and whenever one of their messages expires.
        await self._join_groups()
        await self.send(revision)
        self._mark_present(self.topic, presence.SOCKET_SECONDS)

    async def changed(self, message: dict[str, Any]) -> None:
        if message["topic"] == self.topic:
            await self.send(message["revision"])
            return
        topic, _ = await self._look_up()  # The other groups carry rechecks.
        if topic != self.topic:
            await self.close()

    @property
    def _groups(self) -> list[str]:
        assert self.topic is not None
        of_account = [account_recheck(self.account_id)] if self.account_id else []
        return [self.topic, topic_recheck(self.topic), *of_account]

    async def _join_groups(self) -> None:
        for group in self._groups:
            await self.channel_layer.group_add(group, self.channel_name)

    @property
    def _session_key(self) -> str:
        return self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")

    def _mark_present(self, topic: str, seconds: int) -> None:
        presence.mark_soon(topic, device=self._session_key, link=self.channel_name, seconds=seconds)

    def _is_own_origin(self) -> bool:
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        scheme, _, host = headers.get("origin", "").partition("://")
        own_schemes = {"https"} if settings.PUBLIC_URL.startswith("https:") else {"http", "https"}
        own_hosts = {headers.get("host"), urlsplit(settings.PUBLIC_URL).netloc}
        return scheme in own_schemes and host in own_hosts - {""}

    @database_sync_to_async
    def _look_up(self) -> tuple[str | None, str]:
        # The session is read afresh each time, because the scope's copy outlives a sign-out.
        request = HttpRequest()
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(self._session_key)
        self.account_id = self.account_id or request.session.get(ACCOUNT_SESSION_KEY)
        topic = self.find_topic(request, **self.scope["url_route"]["kwargs"])
        return topic, revision_of(topic) if topic else ""

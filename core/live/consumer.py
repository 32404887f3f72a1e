import json
import secrets
import time
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http import QueryDict

from core.live import presence
from core.live.pages import SharedFragment
from core.live.publisher import publisher
from core.live.updates import Subject, Watcher, subjects_of

SHORTEST_HEARTBEAT_SECONDS = 1
# The only message that a page ever sends is its heartbeat.
MAX_INCOMING_BYTES = 1024


class LiveConsumer(AsyncWebsocketConsumer):
    """A page's socket. The publisher sends it changes; by itself it only answers heartbeats.

    `find_subject(request, **route_arguments)` gives what the caller may watch, or None.
    """

    def __init__(
        self, find_subject: Callable[..., Subject | None], fragment: SharedFragment | None = None
    ) -> None:
        super().__init__()
        self._find_subject, self._fragment = find_subject, fragment
        self._link = secrets.token_hex(8)
        self._last_heartbeat = 0.0

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first visit the database's thread, so that every heartbeat waited for a rendering.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self._watcher = watcher = Watcher(
            session_key=self.scope["cookies"].get(settings.SESSION_COOKIE_NAME, ""),
            find_subject=self._find_subject,
            arguments=self.scope["url_route"]["kwargs"],
            fragment=self._fragment,
            language=self._language(),
        )
        subjects = await database_sync_to_async(subjects_of)([watcher]) if self._is_own_origin() else {}
        if not (subject := subjects.get(watcher)):
            await self.close()
            return
        await self.accept()
        watcher.topic = subject.topic
        publisher.join(watcher, self)
        self._mark_present(presence.SOCKET_SECONDS)

    async def disconnect(self, code: int) -> None:
        if self._watcher.topic:
            publisher.leave(self._watcher)
            self._mark_present(0)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        """Repeat the revision that the page was last sent. With no reply, it drops the socket and polls."""
        if len(text_data or bytes_data or "") > MAX_INCOMING_BYTES:
            await self.close()
            return
        if time.monotonic() - self._last_heartbeat < SHORTEST_HEARTBEAT_SECONDS:
            return
        self._last_heartbeat = time.monotonic()
        if (state := self._watcher.state) and publisher.is_in_touch:
            await self.send(json.dumps({"revision": state.revision}))
            self._mark_present(presence.SOCKET_SECONDS)

    def _mark_present(self, seconds: int) -> None:
        watcher = self._watcher
        presence.mark_soon(watcher.topic, device=watcher.session_key, link=self._link, seconds=seconds)

    def _language(self) -> str:
        asked = QueryDict(self.scope["query_string"]).get("language", "")
        return asked if asked in dict(settings.LANGUAGES) else settings.LANGUAGE_CODE

    def _is_own_origin(self) -> bool:
        headers = {name.decode(): value.decode("latin-1") for name, value in self.scope["headers"]}
        scheme, _, host = headers.get("origin", "").partition("://")
        own_schemes = {"https"} if settings.PUBLIC_URL.startswith("https:") else {"http", "https"}
        own_hosts = {headers.get("host"), urlsplit(settings.PUBLIC_URL).netloc}
        return scheme in own_schemes and host in own_hosts - {""}

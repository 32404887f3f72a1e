import asyncio
import threading

import pytest
from asgiref.sync import sync_to_async
from django.http import HttpResponse, StreamingHttpResponse
from django.utils import translation

from tutorproject.server import pooled_requests
from tutorproject.server.pooled_requests import PooledHandler


async def body_of(handler, path):
    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)

    sent = []
    await handler({"path": path, "headers": []}, receive, send)
    return sent[-1]["body"].decode()


def test_a_request_does_not_inherit_the_last_ones_language(monkeypatch):
    def respond(self, scope, body):
        response = HttpResponse(translation.get_language())
        translation.activate("ko")
        return response

    monkeypatch.setattr(pooled_requests, "THREADS", 1)
    monkeypatch.setattr(PooledHandler, "respond", respond)
    handler = PooledHandler()
    assert [asyncio.run(body_of(handler, "/")) for _ in range(2)] == ["en", "en"]


def test_a_server_whose_threads_all_wait_still_says_that_it_is_alive(monkeypatch):
    probed = threading.Event()

    def respond(self, scope, body):
        if scope["path"] == "/health/alive":
            probed.set()
        return HttpResponse(str(probed.wait(5)))

    async def both():
        return await asyncio.gather(body_of(handler, "/slow"), body_of(handler, "/health/alive"))

    monkeypatch.setattr(pooled_requests, "THREADS", 1)
    monkeypatch.setattr(PooledHandler, "respond", respond)
    handler = PooledHandler()
    assert asyncio.run(both()) == ["True", "True"]


@pytest.mark.django_db
@pytest.mark.filterwarnings("ignore:StreamingHttpResponse must consume")
def test_a_slow_download_does_not_hold_up_the_sockets_thread(monkeypatch):
    began, heard, sent = threading.Event(), threading.Event(), []

    def content():
        began.set()
        yield b"heard" if heard.wait(5) else b"held up"

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message.get("body"))

    async def download_and_beat():
        download = asyncio.create_task(PooledHandler()({"path": "/file", "headers": []}, receive, send))
        await asyncio.to_thread(began.wait, 5)
        await sync_to_async(heard.set)()
        await download

    monkeypatch.setattr(PooledHandler, "respond", lambda *_: StreamingHttpResponse(content()))
    asyncio.run(download_and_beat())
    assert b"heard" in sent

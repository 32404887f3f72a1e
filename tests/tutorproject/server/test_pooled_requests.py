import asyncio
import threading

import pytest
from asgiref.sync import sync_to_async
from django.http import HttpResponse, StreamingHttpResponse
from django.utils import translation

from tutorproject.server.pooled_requests import PooledHandler, Queue


def test_calls_take_turns_until_one_runs_out_of_patience():
    asyncio.run(take_turns())


async def take_turns():
    order, opened = [], threading.Event()

    def call(number):
        order.append(number)
        opened.wait(0.01)
        order.append(number)

    patient = Queue("patient", at_once=1, patience=60, threads=3)
    await asyncio.gather(*(patient.run(call, number) for number in range(3)))
    assert order == [0, 0, 1, 1, 2, 2]
    with pytest.raises(ZeroDivisionError):
        await patient.run(divmod, 1, 0)

    hasty = Queue("hasty", at_once=1, patience=0.01, threads=2)
    assert await asyncio.gather(hasty.run(opened.wait, 10), hasty.run(opened.set)) == [True, None]


def test_a_call_that_gives_way_lets_the_line_go_first():
    async def crowd():
        queue = Queue("mixed", at_once=1, patience=60, threads=1)
        waits = {"team 1": 0, "desk": 60, "team 2": 0, "team 3": 0}
        await asyncio.gather(*(queue.run(order.append, name, gives_way=wait) for name, wait in waits.items()))

    order = []
    asyncio.run(crowd())
    assert order == ["team 1", "team 2", "team 3", "desk"]


def test_a_call_does_not_inherit_the_last_ones_language():
    async def two_calls():
        queue = Queue("one thread", at_once=1, patience=60, threads=1)
        await queue.run(translation.activate, "ko")
        return await queue.run(translation.get_language)

    assert asyncio.run(two_calls()) == "en"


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


def test_a_fragment_that_the_deputy_hands_back_is_rendered_here(monkeypatch):
    class Deputy:
        def takes(self, scope):
            return scope["path"] != "/declined/"

        def respond(self, scope):
            return HttpResponse("theirs") if scope["path"] != "/handed-back/" else None

    async def body_of(path, headers):
        async def receive():
            return {"type": "http.request"}

        async def send(message):
            sent.append(message)

        await handler({"path": path, "headers": headers}, receive, send)
        return sent[-1]["body"]

    sent, handler, fragment = [], PooledHandler(), [(b"x-revision", b"old")]
    handler.deputy = Deputy()
    monkeypatch.setattr(handler, "respond", lambda scope, body: HttpResponse("ours"))
    asked = [("/team/", fragment), ("/team/", []), ("/declined/", fragment), ("/handed-back/", fragment)]
    assert [asyncio.run(body_of(*each)) for each in asked] == [b"theirs", b"ours", b"ours", b"ours"]

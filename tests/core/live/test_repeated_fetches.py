"""Fragments and heartbeats that are answered from memory must be the ones that Django would have given."""

import asyncio
import gzip
import re
import time

import pytest
from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async as in_thread
from channels.testing import HttpCommunicator
from django.contrib.sessions.models import Session
from django.core.signals import request_started
from django.test import Client

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.people.actions.cards import reissue_card
from core.live import consumer, presence, relay
from core.live.models import Topic
from core.live.topics import UNHURRIED
from tests.core.live.test_live import socket_for
from tutorproject.asgi import application

pytestmark = pytest.mark.usefixtures("committing_db")


class Tablet:
    def __init__(self, client, language="en", encoding="gzip"):
        client.get("/team/")
        self.client, self.revision = client, "none"
        cookies = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
        self.headers = {
            "host": "testserver",
            "cookie": cookies,
            "accept-language": language,
            "accept-encoding": encoding,
        }

    async def fetch(self):
        headers = {**self.headers, "x-revision": self.revision}
        pairs = [(name.encode(), value.encode()) for name, value in headers.items()]
        reply = await HttpCommunicator(application, "GET", "/team/", headers=pairs).get_response(10)
        self.heard = {name.decode().lower(): value.decode() for name, value in reply["headers"]}
        self.revision = self.heard.get("x-revision", "none")
        if body := reply["body"]:
            self.html = (gzip.decompress(body) if "content-encoding" in self.heard else body).decode()
        return reply["status"]

    @property
    def token(self):
        return re.search(r'csrfmiddlewaretoken" value="(\w+)"', self.html)[1]


@pytest.fixture
def through_django():
    requests = []

    def note(**signal):
        if "scope" in signal:
            requests.append(signal["scope"])

    request_started.connect(note)
    yield requests
    request_started.disconnect(note)


async def fetch_all(tablets):
    return await asyncio.gather(*(tablet.fetch() for tablet in tablets))


def test_one_device_fetches_a_change_for_its_whole_team(client_for, classroom, team, run, through_django):
    tablets = [Tablet(client_for(team)), Tablet(client_for(team)), Tablet(client_for(team), encoding="")]
    stranger = Tablet(client_for(classroom.teams.get(number=2)))

    @async_to_sync
    async def lesson():
        await fetch_all([*tablets, stranger])
        through_django.clear()
        assert await fetch_all(tablets) == [204] * 3
        assert not through_django
        await in_thread(submit_prompt)(team, run, "Help us")
        assert await fetch_all([*tablets, stranger]) == [200, 200, 200, 204]
        assert len(through_django) == 1

    lesson()
    first, second, plain = tablets
    assert all("Help us" in tablet.html for tablet in tablets)
    assert {tablet.html.replace(tablet.token, "") for tablet in tablets} == {
        plain.html.replace(plain.token, "")
    }
    assert ["content-encoding" in tablet.heard for tablet in tablets] == [True, True, False]
    for name in ("content-type", "cache-control", "content-security-policy", "x-topic", "x-revision"):
        assert first.heard[name] == second.heard[name]

    browser = Client(enforce_csrf_checks=True)
    browser.cookies = second.client.cookies
    assert browser.post("/sign-out/", {"csrfmiddlewaretoken": first.token}).status_code == 403
    assert browser.post("/sign-out/", {"csrfmiddlewaretoken": second.token}).status_code == 302


def test_a_new_place_in_line_arrives_as_an_unhurried_change(client_for, classroom, team, teacher, run):
    behind = classroom.teams.get(number=2)
    first = submit_prompt(team, run, "Help us")
    submit_prompt(behind, run, "And us")
    tablets = {"decided": Tablet(client_for(team)), "behind": Tablet(client_for(behind))}

    @async_to_sync
    async def lesson():
        await fetch_all(tablets.values())
        assert "number 2 in line" in tablets["behind"].html
        await in_thread(review_prompt)(first, "block", by=teacher)
        await fetch_all(tablets.values())

    lesson()
    assert "next in line" in tablets["behind"].html
    assert [tablet.revision.endswith(UNHURRIED) for tablet in tablets.values()] == [False, True]


def test_a_page_that_is_ahead_of_this_process_is_not_sent_back(client_for, team, run, monkeypatch):
    monkeypatch.setattr(relay, "WATCH_SECONDS", 60)
    tablet = Tablet(client_for(team))

    @async_to_sync
    async def lesson():
        await tablet.fetch()
        await Topic.objects.filter(name=team.topic).aupdate(revision="elsewhere")
        tablet.revision = "elsewhere"
        assert (await tablet.fetch(), tablet.revision) == (204, "elsewhere")

    lesson()


def test_each_language_gets_its_own_fragment(client_for, team, run):
    english, korean = Tablet(client_for(team)), Tablet(client_for(team), language="ko")

    @async_to_sync
    async def lesson():
        await fetch_all([english, korean])
        await in_thread(submit_prompt)(team, run, "Help us")
        await fetch_all([english, korean])

    lesson()
    assert ["next in line" in tablet.html for tablet in (english, korean)] == [True, False]


@pytest.mark.parametrize("loss", ["sign-out", "new card"])
def test_a_device_that_loses_its_right_is_refused_at_once(client_for, team, teacher, run, loss):
    tablet = Tablet(client_for(team))
    lose = {
        "sign-out": lambda: tablet.client.post("/sign-out/"),
        "new card": lambda: reissue_card(team, by=teacher),
    }[loss]

    @async_to_sync
    async def lesson():
        assert [await tablet.fetch(), await tablet.fetch()] == [200, 204]
        await in_thread(lose)()
        assert [await tablet.fetch(), await tablet.fetch()] == [302, 302]

    lesson()


def test_a_right_that_lapses_with_no_recheck_is_trusted_only_so_long(client_for, team, run, monkeypatch):
    tablet = Tablet(client_for(team))
    monkeypatch.setattr(consumer, "TRUST_SECONDS", 0)

    @async_to_sync
    async def lesson():
        socket = socket_for(tablet.client)
        await socket.connect(timeout=5)
        await tablet.fetch()
        await Session.objects.all().adelete()
        monkeypatch.setattr(relay, "TRUST_SECONDS", 0)
        assert await tablet.fetch() == 302
        await socket.send_to("ping")
        while (await socket.receive_output(5))["type"] != "websocket.close":
            pass
        await socket.disconnect()

    lesson()


def test_a_device_served_from_memory_still_counts_as_present(client_for, team, run):
    tablet = Tablet(client_for(team))

    @async_to_sync
    async def lesson():
        await tablet.fetch()
        presence.cache.clear()
        await tablet.fetch()
        await presence.store_marks()

    lesson()
    assert presence.device_count(team.topic) == 1


def test_an_older_reading_never_replaces_a_newer_notice():
    own, began = relay.Relay(), time.monotonic()
    async_to_sync(own.observe)({"team.1": "new"}, read_at=time.monotonic())
    async_to_sync(own.observe)({"team.1": "old", "team.2": "first"}, read_at=began)
    assert (own.revision("team.1"), own.revision("team.2")) == ("new", "first")


def test_a_late_notice_does_not_turn_a_topic_back():
    async def hear_out_of_order():
        own.attach()
        for revision in ("first", "second", "first"):
            own.announce({"team.1": revision})
            await asyncio.sleep(0.01)

    own = relay.Relay()
    async_to_sync(hear_out_of_order)()
    assert own.revisions_after("team.1", "first") == ["second"]

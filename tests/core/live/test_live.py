import pytest
from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async as in_thread
from channels.testing import WebsocketCommunicator
from django.contrib.sessions.models import Session
from django.db import OperationalError
from django.utils import timezone

from classroom.gate.actions.prompts import submit_prompt
from core.live import notify, presence, publisher
from core.live.consumer import LiveConsumer
from core.live.models import Topic
from core.live.revisions import revision_of
from tests.waiting import until
from tutorproject.asgi import application

pytestmark = pytest.mark.usefixtures("committing_db")


def socket_for(client, path="/live/card/", origin="http://testserver"):
    cookies = "; ".join(f"{name}={morsel.value}" for name, morsel in client.cookies.items())
    headers = {"host": "testserver", "origin": origin, "cookie": cookies}
    return WebsocketCommunicator(application, path, [(k.encode(), v.encode()) for k, v in headers.items()])


@async_to_sync
async def is_accepted(*args, **kwargs):
    socket = socket_for(*args, **kwargs)
    accepted, _ = await socket.connect(timeout=5)
    await socket.disconnect()
    return accepted


def test_sockets_open_only_to_their_own_people(client, client_for, classroom, team, teacher, outsider):
    desk = f"/live/desk/{classroom.pk}/"
    assert is_accepted(client_for(team))
    assert is_accepted(client_for(teacher), desk)
    assert not is_accepted(client)
    assert not is_accepted(client_for(team), desk)
    assert not is_accepted(client_for(outsider), desk)
    assert not is_accepted(client_for(team), origin="http://testserver:81")


def test_a_change_reaches_the_team_and_a_sign_out_closes_the_socket(client_for, team, run):
    device = client_for(team)

    async def hears_the_latest(socket):
        return await socket.receive_json_from(5) == {"revision": await in_thread(revision_of)(team.topic)}

    async def scenario():
        socket = socket_for(device)
        await socket.connect(timeout=5)
        assert await hears_the_latest(socket)
        await in_thread(submit_prompt)(team, run, "Help us")
        assert await hears_the_latest(socket)

        # As another process would write it: in the table, with no word to this one.
        await Topic.objects.filter(name=team.topic).aupdate(revision="elsewhere", changed_at=timezone.now())
        assert await hears_the_latest(socket)
        await socket.send_to("ping")
        assert await hears_the_latest(socket)

        await in_thread(device.post)("/sign-out/")
        assert (await socket.receive_output(5))["type"] == "websocket.close"
        await socket.disconnect()

    async_to_sync(scenario)()


def test_a_socket_is_sent_its_fragment_in_its_own_language_and_counts_as_present(client_for, team, run):
    sockets = [socket_for(client_for(team), f"/live/team/?language={code}") for code in ("ko", "en", "xx")]

    async def scenario():
        for socket in sockets:
            await socket.connect(timeout=5)
            await socket.receive_from(5)
        await in_thread(submit_prompt)(team, run, "Help us")
        pages = [(await socket.receive_json_from(5))["whole"] for socket in sockets]
        assert ["next in line" in page for page in pages] == [False, True, True]
        await presence.store_marks()
        assert presence.device_count(team.topic) == 3
        for socket in sockets:
            await socket.disconnect()

    async_to_sync(scenario)()


def test_no_page_is_told_that_it_is_up_to_date_while_the_database_is_away(client_for, team, monkeypatch):
    def fail(*_arguments):
        raise OperationalError

    async def scenario():
        await socket.connect(timeout=5)
        await socket.receive_from(5)
        monkeypatch.setattr(publisher, "LATE_SECONDS", 0)
        await socket.send_to("ping")
        assert await socket.receive_nothing()

        monkeypatch.setattr(publisher, "update_for", fail)
        await in_thread(notify)(team.topic)
        assert (await socket.receive_output(5))["type"] == "websocket.close"
        await socket.disconnect()

    socket = socket_for(client_for(team))
    async_to_sync(scenario)()


def test_neither_a_fault_nor_a_closing_socket_stops_the_others_updates(client_for, team, monkeypatch):
    failing, spared = socket_for(client_for(team)), socket_for(client_for(team))
    faults, send = [OSError(), RuntimeError()], LiveConsumer.send

    async def fail_once():
        if len(faults) == 2:
            raise faults.pop()

    async def send_or_fail(self, text):
        if faults:
            raise faults.pop()
        await send(self, text)

    async def scenario():
        for socket in (failing, spared):
            await socket.connect(timeout=5)
            await socket.receive_from(5)
        monkeypatch.setattr(presence, "store_marks", fail_once)
        await in_thread(until)(lambda: len(faults) == 1)
        monkeypatch.setattr(LiveConsumer, "send", send_or_fail)
        await Topic.objects.filter(name=team.topic).aupdate(revision="elsewhere", changed_at=timezone.now())
        assert (await failing.receive_output(5))["type"] == "websocket.close"
        assert await spared.receive_json_from(5) == {"revision": await in_thread(revision_of)(team.topic)}
        for socket in (failing, spared):
            await socket.disconnect()

    notify(team.topic)
    async_to_sync(scenario)()


def test_an_idle_socket_closes_after_its_session_has_expired(client_for, team, monkeypatch):
    socket = socket_for(client_for(team))
    monkeypatch.setattr(publisher, "RECHECK_SECONDS", 0)

    async def scenario():
        await socket.connect(timeout=5)
        await socket.receive_from(5)
        await Session.objects.aupdate(expire_date=timezone.now())
        assert (await socket.receive_output(5))["type"] == "websocket.close"
        await socket.disconnect()

    async_to_sync(scenario)()


def test_a_fragment_is_sent_only_when_its_revision_has_changed(client_for, team, run):
    device = client_for(team)
    known = {"X-Revision": device.get("/team/")["X-Revision"]}
    assert device.get("/team/", headers=known).status_code == 204
    submit_prompt(team, run, "Help us")
    fragment = device.get("/team/", headers=known).text
    assert "Help us" in fragment
    assert "<html" not in fragment

import pytest
from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async
from channels.testing import WebsocketCommunicator
from django.utils import timezone

from classroom.gate.actions.prompts import submit_prompt
from core.live.models import Topic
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

    async def scenario():
        socket = socket_for(device)
        await socket.connect(timeout=5)
        await database_sync_to_async(submit_prompt)(team, run, "Help us")
        assert await socket.receive_from(5) == (await Topic.objects.aget(name=team.topic)).revision

        # As another process would write it: in the table, with no word to this one.
        await Topic.objects.filter(name=team.topic).aupdate(revision="elsewhere", changed_at=timezone.now())
        assert await socket.receive_from(5) == "elsewhere"

        await database_sync_to_async(device.post)("/sign-out/")
        await socket.send_to("ping")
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

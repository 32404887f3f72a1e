"""No heartbeat is sent here, so only the server's own push can close a socket."""

import pytest
from asgiref.sync import async_to_sync
from channels.db import database_sync_to_async

from classroom.people.actions.accounts import reset_password
from classroom.people.actions.cards import reissue_card
from classroom.people.actions.classrooms import add_learners, move_learner
from tests.core.live.test_live import is_accepted, socket_for

pytestmark = pytest.mark.usefixtures("committing_db")


@async_to_sync
async def check(change, *, closes, spares):
    closing, spared = ([socket_for(*link) for link in links] for links in (closes, spares))
    for socket in closing + spared:
        assert (await socket.connect(timeout=5))[0]
    await database_sync_to_async(change)()
    for socket in closing:
        while (await socket.receive_output(5))["type"] != "websocket.close":
            pass
    for socket in spared:
        while not await socket.receive_nothing(0.05):
            assert (await socket.receive_output())["type"] == "websocket.send"
    for socket in closing + spared:
        await socket.disconnect()


def test_losing_a_right_closes_its_sockets_and_no_others(
    client_for, classroom, team, teacher, outsider, administrator
):
    card, practice, desk = "/live/card/", "/live/practice/", f"/live/desk/{classroom.pk}/"
    [learner] = add_learners(classroom, 1, by=teacher)
    move_learner(learner, team, by=teacher)
    tablet, second_tablet, own = client_for(team), client_for(team), client_for(learner)
    for device in (tablet, second_tablet):
        device.post(f"/practice/turns/{learner.pk}/")
    check(
        lambda: tablet.post("/sign-out/"),
        closes=[(tablet, card), (tablet, practice)],
        spares=[(second_tablet, card)],
    )
    check(
        lambda: reissue_card(team, by=teacher),
        closes=[(second_tablet, card), (second_tablet, practice)],
        spares=[(own, practice)],
    )

    classroom.teachers.add(outsider)
    laptop, phone, colleague = client_for(teacher), client_for(teacher), client_for(outsider)
    for device in (phone, colleague):
        device.post(f"/admin/desk/{classroom.pk}/teams/1/preview/")
    check(lambda: laptop.post("/admin/logout/"), closes=[(laptop, desk)], spares=[(phone, desk)])
    check(
        lambda: reset_password(teacher, by=administrator),
        closes=[(phone, desk), (phone, card)],
        spares=[(colleague, desk), (colleague, card)],
    )
    check(
        lambda: classroom.teachers.set([teacher]),
        closes=[(colleague, desk), (colleague, card)],
        spares=[(own, card)],
    )
    assert colleague.get("/team/").url == "/"


def test_a_socket_needs_the_pages_own_origin(client_for, team, settings):
    device = client_for(team)
    settings.PUBLIC_URL = "https://tutor.school.test"
    assert is_accepted(device, origin="https://tutor.school.test")
    for origin in ["", "null", "http://tutor.school.test", "https://tutor.school.test.other.test"]:
        assert not is_accepted(device, origin=origin), origin

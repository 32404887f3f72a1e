import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection, transaction

from classroom import events
from classroom.events import Kind
from classroom.integrations import feed
from classroom.models import Event
from classroom.people.actions.classrooms import create_classroom

FEED = "/api/v1/events/"


@pytest.fixture
def other(school, teacher):
    return create_classroom("5-2", school=school, teachers=[teacher])


def drain(api, cursor="", **query):
    ids = []
    while True:
        page = api.get(FEED, {"cursor": cursor, **query}).json()
        ids += [event["id"] for event in page["results"]]
        cursor = page["cursor"]
        if not page["has_more"]:
            return ids, cursor


@pytest.mark.parametrize("at_once", [1, 200])
def test_pages_give_each_of_the_callers_events_once(api, classroom, other, outsider, monkeypatch, at_once):
    monkeypatch.setattr(feed, "CLASSROOMS_AT_ONCE", at_once)
    foreign = create_classroom("6-1", school=classroom.school, teachers=[outsider])
    for room in (classroom, other, foreign, other, other, other, classroom):
        events.record(room, Kind.SCREENS_PAUSED, None)
    own = Event.objects.exclude(classroom=foreign)

    for query, expected in [
        ({"page_size": 1}, own),
        ({"page_size": 2, "kind": "SCREENS_PAUSED"}, own.filter(kind="SCREENS_PAUSED")),
        ({"classroom": foreign.pk}, []),
        ({"page_size": 3}, own),
    ]:
        ids, cursor = drain(api, **query)
        assert sorted(ids) == sorted(event.pk for event in expected)
    assert drain(api, cursor) == drain(api, "now") == ([], cursor)

    foreign.teachers.add(*classroom.teachers.all())
    assert len(drain(api, cursor)[0]) == foreign.events.count()


def test_a_damaged_cursor_or_one_from_a_longer_log_is_refused(api, classroom):
    cursor = drain(api)[1]
    for damaged in (cursor[:-1], cursor[2:], "7", "한"):
        assert "cursor" in api.get(FEED, {"cursor": damaged}).json()["error"]["fields"]
    assert api.get(FEED, {"cursor": feed.encode({classroom.pk: 99})}).status_code == 409


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time")
def test_an_event_that_commits_after_a_later_one_is_not_skipped(committing_db, api, classroom, other):
    written, may_commit = threading.Event(), threading.Event()

    def write_slowly():
        with transaction.atomic():
            event = events.record(classroom, Kind.SCREENS_PAUSED, None)
            written.set()
            may_commit.wait(20)
        connection.close()
        return event

    cursor = drain(api)[1]
    with ThreadPoolExecutor() as pool:
        slow = pool.submit(write_slowly)
        written.wait(20)
        quick = events.record(other, Kind.SCREENS_PAUSED, None)
        before, cursor = drain(api, cursor)
        may_commit.set()
    assert slow.result().pk < quick.pk
    assert (before, drain(api, cursor)[0]) == ([quick.pk], [slow.result().pk])

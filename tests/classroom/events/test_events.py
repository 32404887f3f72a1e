import json
from contextlib import closing
from functools import partial

import pytest
from django.core.management import call_command
from django.db import IntegrityError, connection, connections, transaction

from classroom import events
from classroom.gate.actions.reviews import review_prompt
from classroom.gate.triggers import drop_triggers
from classroom.models import Event
from tests.racing import race


@pytest.mark.parametrize(
    ("statement", "vendor"),
    [
        ("UPDATE classroom_event SET kind = 'NOTHING'", None),
        ("DELETE FROM classroom_event", None),
        ("INSERT OR REPLACE INTO classroom_event SELECT * FROM classroom_event", "sqlite"),
        ("SET CONSTRAINTS ALL IMMEDIATE; TRUNCATE classroom_event CASCADE", "postgresql"),
    ],
)
def test_the_database_keeps_the_log_append_only(classroom, statement, vendor):
    if vendor not in {None, connection.vendor}:
        pytest.skip(f"{vendor} only")
    with (
        pytest.raises(IntegrityError, match="append-only"),
        transaction.atomic(),
        connection.cursor() as cursor,
    ):
        cursor.execute(statement)


def test_a_row_that_does_not_continue_the_chain_is_refused(classroom):
    stray = classroom.events.latest("serial")
    stray.pk, stray.serial = None, stray.serial + 1
    with pytest.raises(IntegrityError), transaction.atomic():
        stray.save()


def test_migrating_puts_lost_triggers_back(committing_db, classroom):
    drop_triggers()
    call_command("migrate", verbosity=0)
    with pytest.raises(IntegrityError):
        Event.objects.update(kind="NOTHING")


@pytest.mark.skipif(connection.vendor != "postgresql", reason="SQLite has no table locks")
def test_a_server_that_starts_in_mid_lesson_waits_for_no_table(committing_db, classroom):
    tables = "classroom_event, classroom_promptversion, knowledge_concept, knowledge_prerequisite"
    with closing(connections.create_connection("default")) as lesson, connection.cursor() as cursor:
        lesson.cursor().execute(f"BEGIN; LOCK {tables} IN ROW EXCLUSIVE MODE")
        cursor.execute("SET lock_timeout = '2s'")
        call_command("migrate", verbosity=0)
        cursor.execute("RESET lock_timeout")
    with pytest.raises(IntegrityError):
        Event.objects.update(kind="NOTHING")


def test_tampering_behind_the_triggers_breaks_the_chain(classroom, prompt):
    assert events.first_broken_link(classroom) is None
    drop_triggers()
    classroom.events.filter(serial=2).update(actor="someone")
    assert events.first_broken_link(classroom).serial == 2


def test_racing_writers_keep_one_chain(committing_db, classroom):
    before = classroom.events.count()
    race(*[partial(events.record, classroom, events.Kind.SIGNED_IN, None)] * 12)
    assert classroom.events.count() == before + 12
    assert events.first_broken_link(classroom) is None


def test_events_hold_digests_and_no_free_text(classroom, prompt, teacher):
    review = review_prompt(prompt, "return", by=teacher, tags=["상황"], reason="A reader would be lost.")
    log = json.dumps([event.data for event in classroom.events.all()], ensure_ascii=False)
    assert prompt.digest in log
    assert review.digest in log
    assert prompt.text not in log
    assert review.reason not in log

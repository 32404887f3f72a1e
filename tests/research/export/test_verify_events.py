import io
import json
from contextlib import suppress
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection
from django.utils import timezone

from classroom import events
from classroom.gate.triggers import drop_triggers
from classroom.models import Answer, Event
from classroom.people.actions.classrooms import create_classroom
from classroom.safety.actions.redaction import redact
from research.export.chains import head_of


@pytest.fixture
def prompt(room):
    """A passed and answered prompt, in a database whose owner has removed its triggers."""
    passed = room.submit(room.willing, "A poster")
    connection.check_constraints()  # PostgreSQL alters no table that has checks pending.
    drop_triggers()
    return passed


@pytest.fixture
def earlier(prompt, room, tmp_path):
    with ZipFile(tmp_path / "earlier.zip", "w") as bundle:
        bundle.writestr("manifest.json", json.dumps({"chain_heads": [head_of(room.classroom)._asdict()]}))
    return tmp_path / "earlier.zip"


def first_broken(**options):
    out = io.StringIO()
    with suppress(CommandError):
        call_command("verify_events", json=True, stdout=out, **options)
    fault = json.loads(out.getvalue())["classrooms"][0]["first_broken"]
    return fault and (fault["problem"], fault["serial"])


@pytest.mark.usefixtures("_few_tables")
def test_a_log_that_has_grown_and_been_redacted_since_its_export_is_whole(
    prompt, room, export, study, teacher
):
    path = export().path
    redact(prompt, by=teacher)
    room.submit(room.mixed, "Later")

    assert first_broken(study=study.name, against=path) is None


def test_an_edited_event_is_named_and_fails_the_command(prompt, room):
    room.classroom.events.filter(serial__in=[3, 5]).update(actor="user:99")

    with pytest.raises(CommandError, match=r"5-1: Event 3 \(LEARNERS_ADDED\) is not what was written"):
        call_command("verify_events", classroom="5-1", stdout=io.StringIO())


def test_a_removed_event_breaks_the_next_link(prompt, room):
    room.classroom.events.filter(serial=4).delete()

    assert first_broken() == ("link_broken", 5)


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        ({"text": "Better"}, "text_changed"),
        ({"text": "", "redacted_at": timezone.now()}, "redaction_unlogged"),
    ],
)
def test_a_text_must_match_its_digest_unless_its_redaction_was_logged(prompt, change, problem):
    Answer.objects.update(**change)

    assert first_broken() == (problem, Event.objects.get(kind="ANSWER_RECORDED").serial)


def test_only_an_earlier_export_shows_a_log_cut_short_or_rewritten(earlier, room):
    last = room.classroom.events.latest("serial")
    last.delete()
    assert first_broken() is None
    assert first_broken(against=earlier) == ("truncated", last.serial)

    events.record(room.classroom, events.Kind.SCREENS_PAUSED, None)
    assert first_broken() is None
    assert first_broken(against=earlier) == ("rewritten", last.serial)


def test_the_wrong_file_to_compare_with_is_refused(earlier, tmp_path):
    create_classroom("Another")
    (tmp_path / "notes.zip").write_text("notes")

    for message, options in {
        "holds none of these": {"against": earlier, "classroom": "Another"},
        "is not an export": {"against": tmp_path / "notes.zip"},
        "cannot be read": {"against": tmp_path / "missing.zip"},
    }.items():
        with pytest.raises(CommandError, match=message):
            call_command("verify_events", **options)

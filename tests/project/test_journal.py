"""What was withdrawn, erased or revoked stays so, in every copy and after any restore."""

import shutil
import sqlite3
import threading
from collections import namedtuple
from contextlib import closing
from io import StringIO
from zipfile import ZipFile, is_zipfile

import pytest
from django.core.management import call_command
from django.db import connection, transaction

from classroom.actions.cards import current_card, reissue_card
from classroom.actions.people import create_classroom, ensure_learners, move_learner
from classroom.actions.prompts import submit_prompt
from classroom.actions.redaction import erase
from classroom.actions.reviews import review_prompt
from classroom.actions.runs import open_lesson
from classroom.courses import install_shipped_courses
from classroom.events import first_broken_link
from classroom.integrations.keys import issue_key, key_for, revoke_key
from classroom.integrations.models import Webhook
from classroom.integrations.webhooks import actions as webhooks
from classroom.models import Card, Lesson, PromptVersion, Study, User
from core.jobs import run_due
from research.consent.actions import record_consent
from research.consent.erasure import erase_study, withdraw_learner
from research.consent.selectors import exportable_learners
from research.export.actions import request_export
from tests.server import Server, run_command
from tutorproject import snapshots
from tutorproject.backups.making import back_up
from tutorproject.management.commands import serve

HERS, THEIRS = "zqleaving", "zqstaying"
Pupils = namedtuple("Pupils", "study classroom run leaving staying")


@pytest.fixture
def home(committing_db, settings, tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("These put SQLite's files back by hand.")
    settings.TUTORGATE_HOME, settings.MEDIA_ROOT = tmp_path / "home", tmp_path / "home" / "uploads"
    settings.MEDIA_ROOT.mkdir(parents=True)
    install_shipped_courses()
    return settings.TUTORGATE_HOME


@pytest.fixture
def start(home, monkeypatch):
    """All that `serve` does before it listens, less the migration. Returns what it said."""
    monkeypatch.setattr(serve.Command, "_serve", lambda *_: None)
    monkeypatch.setattr(serve, "call_command", lambda *_, **__: None)

    def run():
        said = StringIO()
        call_command("serve", stdout=said, stderr=said)
        return said.getvalue()

    return run


def enrol(teacher, texts=(HERS, THEIRS)):
    study = Study.objects.create(name="Spring")
    study.researchers.add(teacher)
    classroom = create_classroom("5-1", school=None, teachers=[teacher], grace_seconds=0, study=study)
    run = open_lesson(classroom, Lesson.objects.get(course__slug="open-practice"), by=teacher)
    learners = ensure_learners(classroom, ["LA", "LB"]).values()
    for learner, team, text in zip(learners, classroom.teams.all(), texts, strict=False):
        move_learner(learner, team, by=None)
        record_consent(learner, "given", by=teacher)
        if text:
            review_prompt(submit_prompt(team, run, text), "pass", by=teacher)
    run_due()
    return Pupils(study, classroom, run, *learners)


@pytest.fixture
def pupils(home, teacher):
    return enrol(teacher)


@pytest.fixture
def keep(home, tmp_path_factory):
    """Copies the database out of the data folder, and returns what puts that copy back."""

    def copy():
        path = tmp_path_factory.mktemp("drive") / "copy.sqlite3"
        connection.ensure_connection()
        with closing(sqlite3.connect(path)) as kept:
            connection.connection.backup(kept)

        def put_back():
            with closing(sqlite3.connect(path)) as kept:
                kept.backup(connection.connection)

        return put_back

    return copy


def files_holding(marker, folder):
    def holds(path):
        if is_zipfile(path):
            with ZipFile(path) as archive:
                return any(marker.encode() in archive.read(name) for name in archive.namelist())
        return marker.encode() in path.read_bytes()

    return sorted(
        str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file() and holds(path)
    )


def texts():
    return sorted(PromptVersion.objects.exclude(text="").values_list("text", flat=True))


def test_what_was_taken_away_stays_away_when_a_copy_is_put_back(home, pupils, teacher, outsider, start, keep):
    archive = request_export(pupils.study, by=teacher)
    run_due()
    card, (key, secret) = current_card(pupils.leaving), issue_key("LMS", teacher, ["events:read"])
    webhook = Webhook.objects.create(name="LMS", url="https://receiver.invalid/")
    start()
    put_back = keep()
    withdraw_learner(pupils.leaving, by=teacher)
    run_due()
    reissue_card(pupils.leaving, by=teacher)
    revoke_key(key)
    webhooks.replace_secret(webhook)
    outsider.is_active = False
    outsider.save()

    put_back()
    assert texts() == [HERS, THEIRS]
    said = start()

    assert texts() == [THEIRS]
    assert list(exportable_learners(pupils.study)) == [pupils.staying]
    for row in (archive, card, outsider, webhook):
        row.refresh_from_db()
    assert (archive.status, bool(card.revoked_at), outsider.is_active) == ("discarded", True, False)
    assert (key_for(secret), webhook.is_active) == (None, False)
    assert first_broken_link(pupils.classroom) is None
    assert files_holding(HERS, home) == []
    assert ("Print" in said, "may have come back" in said) == (True, False)
    assert start() == ""


def test_a_change_of_mind_stands_and_a_rolled_back_erasure_is_not_replayed(pupils, teacher, start, keep):
    put_back = keep()
    for status, is_active in [("declined", False), ("given", True)]:
        record_consent(pupils.leaving, status, by=teacher)
        teacher.is_active = is_active
        teacher.save()
    with transaction.atomic():
        erase(PromptVersion.objects.get(text=THEIRS), by=teacher)
        transaction.set_rollback(True)

    put_back()
    start()

    assert (exportable_learners(pupils.study).count(), texts()) == (2, [HERS, THEIRS])
    assert User.objects.get(pk=teacher.pk).is_active


def test_another_school_with_the_same_ids_and_codes_is_not_harmed(home, start, keep):
    def open_school():
        teacher = User.objects.create_user("teacher", is_staff=True)
        pupils = enrol(teacher)
        return teacher, pupils, current_card(pupils.leaving), issue_key("LMS", teacher, ["events:read"])[0]

    empty = keep()
    other_teacher, other, *_rest = open_school()
    others_copy = snapshots.snapshot_database().rename(home / "backups" / "upgrade-other.sqlite3")
    put_other_back = keep()
    empty()
    teacher, pupils, _card, key = open_school()
    assert (teacher.pk, pupils.leaving.pk) == (other_teacher.pk, other.leaving.pk)
    withdraw_learner(pupils.leaving, by=teacher)
    erase_study(pupils.study, by=teacher)
    run_due()
    reissue_card(pupils.leaving, by=teacher)
    revoke_key(key)
    teacher.is_active = False
    teacher.save()
    assert HERS.encode() in others_copy.read_bytes()

    put_other_back()
    start()

    assert (exportable_learners(other.study).count(), texts()) == (2, [HERS, THEIRS])
    assert not Card.objects.exclude(revoked_at=None).exists()
    assert User.objects.get(username="teacher", is_active=True).api_keys.get().revoked_at is None


def test_a_machine_without_the_journal_says_what_may_have_come_back(home, pupils, teacher, start, keep):
    assert start() == ""
    put_back = keep()
    erase(PromptVersion.objects.get(text=HERS), by=teacher)
    old_machine = shutil.move(home, home.with_name("old"))
    home.mkdir()
    put_back()

    assert "may have come back" in start()

    shutil.copy(old_machine / "journal.jsonl", home)
    assert "may have come back" not in start()
    assert texts() == [THEIRS]


def test_a_teachers_erasure_reaches_the_copies_that_were_made_unasked(home, pupils, teacher):
    snapshots.snapshot_database()
    copy = snapshots.snapshot_before_migrating()
    (home / "backups" / "unfinished-killed").mkdir()
    for leftover in ("backups/unfinished-killed/database", ".unfinished-backup-killed"):
        shutil.copy(copy, home / leftover)
    request_export(pupils.study, by=teacher)
    run_due()
    shutil.copytree(next(home.glob("uploads/exports/*")), home / "uploads/exports/999999")  # Its row is gone.
    assert len(files_holding(HERS, home)) == 6

    erase(PromptVersion.objects.get(text=HERS), by=teacher)
    run_due()

    assert files_holding(HERS, home) == []
    [fresh] = files_holding(THEIRS, home)
    assert fresh.startswith("backups/start-")


def test_a_withdrawal_reaches_a_copy_of_text_that_a_restore_has_dropped(home, teacher, keep):
    pupils = enrol(teacher, texts=["", THEIRS])
    put_back = keep()
    submit_prompt(pupils.classroom.teams.first(), pupils.run, HERS)
    snapshots.snapshot_database()
    put_back()

    withdraw_learner(pupils.leaving, by=teacher)
    run_due()

    assert files_holding(HERS, home) == []


def test_no_byte_of_a_withdrawn_pupils_text_is_left_even_after_a_restore(pupils, teacher, tmp_path):
    revoke_key(issue_key("LMS", teacher, ["events:read"])[0])  # So that there is a journal to leave out.
    request_export(pupils.study, by=teacher)
    run_due()
    back_up(older := tmp_path / "older.zip")
    (folder := tmp_path / "school").mkdir()

    def run(*arguments):
        result = run_command(folder, *arguments)
        assert result.returncode == 0, result.stderr
        return result.stdout

    run("restore", older)
    (folder / "backups").mkdir(exist_ok=True)
    shutil.copy(folder / "tutorgate.sqlite3", folder / "backups" / "start-earlier.sqlite3")
    run("restore", older, "--replace")
    [replaced] = folder.glob("backups/replaced-*")

    receipt = run("withdraw_learner", "--study", "Spring", "--learner", "LA", "--confirm", "LA", "--json")
    assert files_holding(HERS, folder) == []
    assert files_holding(THEIRS, replaced) == ["tutorgate.sqlite3"]
    assert '"backups": ["' + str(older) + '"]' in receipt

    run("restore", older, "--replace")
    with Server(folder):
        assert files_holding(HERS, folder) == []
    assert "tutorgate.sqlite3" in files_holding(THEIRS, folder)


def test_the_server_starts_without_room_for_a_copy(home, start, monkeypatch):
    usage = shutil.disk_usage(home)
    monkeypatch.setattr(shutil, "disk_usage", lambda _path: usage._replace(free=1000))
    start()
    assert list(home.glob("backups/*")) == []


def test_two_servers_take_turns_to_migrate(start, monkeypatch):
    inside, overlaps = threading.Lock(), []

    def second_server():
        with closing(connection):
            start()

    def migrate(*_arguments, **_options):
        overlaps.append(inside.locked())
        if len(overlaps) == 1:
            with inside:
                second.start()
                second.join(2)

    second = threading.Thread(target=second_server)
    monkeypatch.setattr(serve, "snapshot_database", lambda: None)
    monkeypatch.setattr(serve, "call_command", migrate)
    start()
    second.join()
    assert overlaps == [False, False]

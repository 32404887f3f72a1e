"""What was withdrawn, erased or revoked stays so, in every copy and after any restore."""

import json
import lzma
import shutil
import sqlite3
import threading
from collections import namedtuple
from contextlib import closing
from io import StringIO

import pytest
from django.contrib.auth.hashers import make_password
from django.core.management import call_command
from django.db import connection, transaction

from classroom.events import first_broken_link
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.integrations.actions import issue_key, revoke_key
from classroom.integrations.models import Webhook
from classroom.integrations.selectors import key_for
from classroom.integrations.webhooks import actions as webhooks
from classroom.lessons.actions.courses import install_shipped_courses
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Card, Learner, Lesson, PromptVersion, Study, User
from classroom.people.actions.accounts import reset_password
from classroom.people.actions.cards import current_card, reissue_card
from classroom.people.actions.classrooms import create_classroom, ensure_learners, move_learner
from classroom.people.actions.merging import merge_learners
from classroom.safety.actions.redaction import erase
from core.jobs import run_due
from core.journal import JournalEntry
from research.consent.actions.decisions import record_consent
from research.consent.actions.erasure import erase_study, withdraw_learner
from research.consent.selectors import exportable_learners
from research.export.actions import request_export
from tests.homes import files_holding
from tests.project.test_upgrade import RELEASES
from tests.server import Server, run_command
from tutorproject.backups import making, snapshots
from tutorproject.backups.making import back_up
from tutorproject.management.commands import serve

pytestmark = pytest.mark.skipif(
    connection.vendor != "sqlite", reason="These put SQLite's files back by hand."
)

HERS, THEIRS = "zqleaving", "zqstaying"
Pupils = namedtuple("Pupils", "study classroom run leaving staying")


@pytest.fixture
def home(committing_db, settings, tmp_path):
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


def test_a_withdrawal_reaches_the_learners_that_were_merged_into_her(home, teacher, start, keep):
    pupils = enrol(teacher, texts=[HERS, f"{HERS} too"])
    move_learner(pupils.staying, None, by=None)
    put_back = keep()
    added_since = ensure_learners(pupils.classroom, ["LC"])["LC"]
    merge_learners(pupils.leaving, pupils.staying, by=teacher)
    merge_learners(added_since, pupils.leaving, by=teacher)
    withdraw_learner(added_since, by=teacher)  # The job never runs, so no row has an entry of its own.

    put_back()
    start()

    assert (list(exportable_learners(pupils.study)), texts()) == ([], [])


def test_a_merge_that_a_restore_has_undone_withdraws_nobody(pupils, teacher, start, keep):
    move_learner(pupils.staying, None, by=None)
    put_back = keep()
    merge_learners(pupils.leaving, Learner.objects.get(code="LB"), by=teacher)
    put_back()
    start()
    withdraw_learner(pupils.leaving, by=teacher)

    put_back()
    start()

    assert (list(exportable_learners(pupils.study)), texts()) == ([pupils.staying], [THEIRS])


def test_a_replaced_password_does_not_come_back(teacher, outsider, administrator, start, keep, client_for):
    for user in (teacher, outsider, administrator):
        User.objects.filter(pk=user.pk).update(password=make_password("the old one", salt="short"))
    put_back = keep()
    reset_password(teacher, by=administrator)
    administrator.set_password("a new one")
    administrator.save()
    outsider.refresh_from_db()
    assert outsider.check_password("the old one")
    assert "$short$" not in User.objects.get(pk=outsider.pk).password  # Django has only hashed it anew.

    put_back()
    start()

    assert [user for user in User.objects.all() if user.check_password("the old one")] == [outsider]
    assert "tutorgate changepassword administrator" in start()
    administrator.set_password("another")
    administrator.save()
    assert start() == ""
    assert "Reset them: teacher." in client_for(administrator).get("/admin/").text
    sign_in = reset_password(teacher, by=administrator)
    start()
    assert User.objects.get(pk=teacher.pk).check_password(sign_in.password)
    assert "Reset them" not in client_for(administrator).get("/admin/").text


def test_lost_access_does_not_come_back(pupils, teacher, outsider, start, keep):
    coder = pupils.study.coders.create(username="coder")
    pupils.classroom.teachers.add(outsider)
    put_back = keep()
    pupils.classroom.teachers.clear()
    outsider.classrooms.add(pupils.classroom)
    teacher.studies.set([])
    pupils.study.coders.remove(coder)

    put_back()
    start()

    assert list(pupils.classroom.teachers.all()) == [outsider]
    assert [*pupils.study.researchers.all(), *pupils.study.coders.all()] == []


def test_a_journal_that_comes_late_gives_back_nothing(home, pupils, teacher, start, keep):
    def set_access(has):
        teacher.is_active = has
        teacher.save()
        pupils.classroom.teachers.set([teacher] if has else [])

    put_back = keep()
    set_access(False)
    set_access(True)
    old_journal = (home / "journal.jsonl").read_bytes()
    put_back()
    set_access(False)

    (home / "journal.jsonl").write_bytes(old_journal)
    start()

    assert (User.objects.get(pk=teacher.pk).is_active, pupils.classroom.teachers.count()) == (False, 0)


@pytest.mark.parametrize(
    ("change", "is_on"),
    [({"is_active": False}, False), ({"url": "https://new.invalid/"}, False), ({"name": "New"}, True)],
)
def test_a_restored_webhook_sends_nothing_that_was_no_longer_wanted(home, start, keep, change, is_on):
    webhook = Webhook.objects.create(name="LMS", url="https://old.invalid/")
    put_back = keep()
    vars(webhook).update(change)
    webhooks.save_webhook(webhook, list(change))
    put_back()
    start()
    assert Webhook.objects.values_list("is_active", "secret").get() == (is_on, webhook.secret)


def test_the_journal_begins_with_what_an_earlier_release_took_away(
    home, pupils, teacher, outsider, start, keep
):
    card, (key, secret) = current_card(pupils.leaving), issue_key("LMS", teacher, ["events:read"])
    put_back = keep()
    withdraw_learner(pupils.leaving, by=teacher)
    run_due()
    reissue_card(pupils.leaving, by=teacher)
    revoke_key(key)
    outsider.is_active = False
    outsider.save()
    JournalEntry.objects.all().delete()
    (home / "journal.jsonl").unlink()
    put_back_later = keep()
    start()

    put_back_later()
    assert (start(), pupils.leaving.consents.count()) == ("", 2)
    put_back()
    start()

    assert (list(exportable_learners(pupils.study)), texts()) == ([pupils.staying], [THEIRS])
    assert Card.objects.get(pk=card.pk).revoked_at
    assert (key_for(secret), User.objects.get(pk=outsider.pk).is_active) == (None, False)


def test_any_command_replays_after_a_file_is_put_back_by_hand(home, pupils, teacher, tmp_path):
    with closing(sqlite3.connect(home / "tutorgate.sqlite3")) as older:
        connection.connection.backup(older)
    record_consent(pupils.leaving, "withdrawn", by=teacher)

    result = run_command(home, "export_study", "--study", "Spring", tmp_path / "export.zip")

    assert (result.returncode, "consent recorded again: 1" in result.stderr) == (0, True), result.stderr
    assert "export.zip" in files_holding(THEIRS, tmp_path)
    assert "export.zip" not in files_holding(HERS, tmp_path)


def test_an_older_releases_backup_is_upgraded_if_it_holds_erased_text(tmp_path):
    (folder := tmp_path / "school").mkdir()
    (older := tmp_path / "older.sqlite3").write_bytes(lzma.decompress(RELEASES[0].read_bytes()))
    with closing(sqlite3.connect(older)) as released, released:
        assert released.execute("UPDATE classroom_judgment SET reason = ?", [HERS]).rowcount

    def run(*arguments):
        result = run_command(folder, *arguments)
        assert result.returncode == 0, result.stderr
        return result

    first = run("restore", older, "--json")
    assert (json.loads(first.stdout)["needs_upgrade"], "may have come back" in first.stderr) == (True, True)
    erasing = """
from django.core.management import call_command
from classroom.safety.actions.redaction import redact
call_command("migrate", verbosity=0, backup=False)
for row in Judgment.objects.all(): redact(row, by=None)
"""
    run("shell", "--command", erasing)

    assert not json.loads(run("restore", older, "--replace", "--json").stdout)["needs_upgrade"]
    assert files_holding(HERS, folder) == []


def test_an_erasure_finds_a_killed_first_backup_on_another_disk(home, pupils, teacher, tmp_path, monkeypatch):
    (drive := tmp_path / "drive").mkdir()

    def killed(file):
        file.flush()
        shutil.copytree(tmp_path, at_its_death)
        raise KeyboardInterrupt

    at_its_death = tmp_path.with_name(f"{tmp_path.name}-killed")
    monkeypatch.setattr(making, "flush_to_disk", killed)
    with pytest.raises(KeyboardInterrupt):
        back_up(drive / "school.zip")
    shutil.copytree(at_its_death, tmp_path, dirs_exist_ok=True)
    assert files_holding(HERS, drive)

    order = withdraw_learner(pupils.leaving, by=teacher)
    run_due()

    order.refresh_from_db()
    assert list(drive.iterdir()) == []
    assert making.DRAFT_PREFIX not in str(order.receipt)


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
    pupils.classroom.teachers.clear()
    assert HERS.encode() in others_copy.read_bytes()

    put_other_back()
    start()

    assert (exportable_learners(other.study).count(), texts()) == (2, [HERS, THEIRS])
    assert other.classroom.teachers.exists()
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

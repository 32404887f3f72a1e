"""Backups are made in this process, of the test database. Restores that succeed run as the real command."""

import errno
import hashlib
import json
import os
import shutil
import sqlite3
import stat
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta
from itertools import count
from types import SimpleNamespace
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from django.core.management import CommandError, call_command
from django.db import connection, connections
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone

from agents.calls.connection import store
from agents.calls.services import SERVICES
from classroom.gate.actions.prompts import submit_prompt
from classroom.people.actions.classrooms import ensure_learners
from core.errors import Refusal
from core.journal.backup_register import copies_since
from knowledge.library.actions import add_document, delete_document
from knowledge.library.models import Library
from tests.server import run_command
from tutorproject.backups import archive, making, postgresql, restoring, snapshots, sqlite
from tutorproject.backups.making import back_up
from tutorproject.backups.restoring import restore
from tutorproject.server import home_lock

TRIGGERS = {
    "sqlite": "SELECT name FROM sqlite_master WHERE type = 'trigger'",
    "postgresql": "SELECT tgname FROM pg_trigger WHERE NOT tgisinternal",
}


@pytest.fixture
def home(committing_db, settings, tmp_path):
    settings.TUTORGATE_HOME, settings.MEDIA_ROOT = tmp_path / "home", tmp_path / "home" / "uploads"
    settings.MEDIA_ROOT.mkdir(parents=True)
    (settings.TUTORGATE_HOME / "secret-key").write_text("k" * 50)
    (settings.TUTORGATE_HOME / "secret-key.lock").touch()
    if connection.vendor == "postgresql":
        postgresql_alone()
    return settings.TUTORGATE_HOME


def postgresql_alone():
    """Earlier tests' threads may have left connections to the test database."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_terminate_backend(pid, 1000) FROM pg_stat_activity"
            " WHERE datname = current_database() AND pid <> pg_backend_pid()"
        )


@pytest.fixture
def library(home, teacher):
    library = Library.objects.create(name="Money", owner=teacher)
    for name in ("적금.md", "예금.md"):
        add_document(library, name, f"# {name}".encode())
    return library


@pytest.fixture
def elsewhere(home, tmp_path):
    """Another installation: a data folder that does not exist yet, and no tables."""
    folder, variables = tmp_path / "new" / "home", {}
    name = folder / "tutorgate.sqlite3"
    if connection.vendor == "postgresql":
        name = f"restored_{uuid.uuid4().hex}"
        connection.cursor().execute(f"CREATE DATABASE {name}")
        variables["DATABASE_URL"] = urlsplit(os.environ["TEST_DATABASE_URL"])._replace(path=name).geturl()

    def run(*arguments, **more):
        return run_command(tmp_path, *arguments, TUTORGATE_HOME=str(folder), **variables, **more)

    def database():
        return closing(type(connections["default"])({**connection.settings_dict, "NAME": name}))

    yield SimpleNamespace(home=folder, run=run, database=database)
    if variables:
        connection.cursor().execute(f"DROP DATABASE {name} WITH (FORCE)")


def tables_of(database):
    with database.cursor() as cursor:

        def rows(query):
            cursor.execute(query)
            return sorted(map(repr, cursor.fetchall()))

        tables = {table: rows(f'SELECT * FROM "{table}"') for table in database.introspection.table_names()}
        return tables | {"triggers": rows(TRIGGERS[database.vendor])}


def files_of(folder):
    own = (
        "journal.jsonl",
        "workers",
        "backups",
        "backup-register",
        "tutorgate.sqlite3",
        home_lock.FILE,
        "secret-key.lock",
        "uses-",
        "restored-copy",
    )
    files = {str(path.relative_to(folder)): path for path in folder.rglob("*") if path.is_file()}
    return {name: path.read_bytes() for name, path in files.items() if not name.startswith(own)}


def in_another_thread(work):
    with ThreadPoolExecutor(1) as pool:
        pool.submit(lambda: (work(), connection.close())).result(timeout=30)


@contextmanager
def learners_arriving(classroom):
    stop = threading.Event()

    def write():
        with closing(connection):
            for number in count():
                ensure_learners(classroom, [f"L{number}"])
                if stop.wait(0.02):
                    return

    with ThreadPoolExecutor(1) as pool:
        writing = pool.submit(write)
        try:
            yield
        finally:
            stop.set()
        writing.result()


def test_a_backup_made_during_writes_restores_every_table_and_file(
    home, library, classroom, team, run, elsewhere, tmp_path, monkeypatch
):
    submit_prompt(team, run, "잔반을 줄이는 방법을 알려 줘")
    (home / ".env").write_text("TIME_ZONE=UTC\n")
    expected_files = files_of(home)
    back_up(home / "earlier.zip")
    snapshots.snapshot_before_migrating()
    doomed, instants, dumping = library.documents.first(), [], making.dumping
    del expected_files[f"uploads/{doomed.file.name}"]

    @contextmanager
    def watched(target):
        with dumping(target):
            in_another_thread(lambda: ensure_learners(classroom, [f"late-{len(instants)}"]))
            instants.append(tables_of(connection))
            yield
        if len(instants) == 1:  # The copy names this file, which goes before it can be read.
            in_another_thread(lambda: delete_document(doomed))

    monkeypatch.setattr(making, "dumping", watched)
    target = tmp_path / "학교 backup.zip"
    with learners_arriving(classroom):
        manifest = back_up(target)
    assert (len(instants), manifest.missing_files) == (2, [])
    assert tables_of(connection)["classroom_learner"] != instants[-1]["classroom_learner"]
    assert stat.S_IMODE(target.stat().st_mode) == 0o600

    def assert_is_the_school():
        with elsewhere.database() as database:
            assert tables_of(database) == instants[-1]
        assert files_of(elsewhere.home) == expected_files

    first = elsewhere.run("restore", target, "--json")
    assert first.returncode == 0, first.stderr
    assert json.loads(first.stdout) | {"made_at": ""} == {"made_at": "", "kept": None, "needs_upgrade": False}
    assert_is_the_school()

    # Replacing: what was added since goes aside, and is not mixed in.
    (elsewhere.home / "uploads" / "since.txt").write_text("since")
    with elsewhere.database() as database:
        database.cursor().execute("CREATE TABLE since (id integer)")
        database.cursor().execute("INSERT INTO classroom_school (name) VALUES ('Since')")  # Ids go on.
    second = elsewhere.run("restore", target, "--replace")
    assert second.returncode == 0, second.stderr
    assert_is_the_school()
    [kept] = (elsewhere.home / "backups").iterdir()
    assert (kept / "uploads" / "since.txt").read_text() == "since"
    if connection.vendor == "sqlite":
        with closing(sqlite3.connect(kept / "tutorgate.sqlite3")) as old:
            assert ("Since",) in old.execute("SELECT name FROM classroom_school").fetchall()
    else:
        assert "home/uploads/since.txt" in archive.read_manifest(kept / "backup.zip").files


def test_a_freshly_migrated_home_is_restored_into_and_keeps_its_own_settings(
    home, elsewhere, tmp_path, django_user_model
):
    live = "DATABASE_URL=sqlite:////live/school.sqlite3\nexport REDIS_URL=redis://live\nTIME_ZONE=UTC\n"
    (home / ".env").write_text(live, encoding="utf-8-sig")
    back_up(tmp_path / "empty.zip")  # The test database is as `migrate` leaves it.
    first = elsewhere.run("restore", tmp_path / "empty.zip")
    assert (first.returncode, "now in force" in first.stderr) == (0, True)
    in_force = [line for line in (elsewhere.home / ".env").read_text().splitlines() if line[0] != "#"]
    assert (in_force, "DATABASE_URL, REDIS_URL" in first.stderr) == (["TIME_ZONE=UTC"], True)
    (home / ".env").write_text("TIME_ZONE=UTC\n")
    (elsewhere.home / ".env").write_text("TIME_ZONE=Asia/Seoul\n")
    django_user_model.objects.create_user("teacher")
    back_up(tmp_path / "school.zip")

    result = elsewhere.run("restore", tmp_path / "school.zip")

    assert result.returncode == 0, result.stderr
    with elsewhere.database() as database:
        assert tables_of(database) == tables_of(connection)
    assert (elsewhere.home / ".env").read_text() == "TIME_ZONE=Asia/Seoul\n"
    assert (elsewhere.home / ".env.from-backup").read_text() == "TIME_ZONE=UTC\n"
    assert "now in force" not in result.stderr


def test_the_models_key_is_backed_up_and_restored_only_where_there_is_no_choice_yet(home, tmp_path):
    connected = store.Connection(SERVICES["upstage"].at(key="up_0123456789"), "solar")
    with store.changing() as stored:
        stored.in_use = connected
    assert f"home/{store.LOCK}" not in back_up(tmp_path / "school.zip").files
    with store.changing() as stored:
        stored.in_use = None

    restore(tmp_path / "school.zip", replace=True)
    assert store.read().in_use is None

    (home / store.FILE).unlink()
    restore(tmp_path / "school.zip", replace=True)
    assert store.read().in_use.endpoint.key == connected.endpoint.key
    assert (home / store.FILE).stat().st_mode & 0o077 == 0


def test_nothing_runs_after_a_killed_restore_until_it_is_repeated(
    home, library, elsewhere, tmp_path, monkeypatch
):
    target, move = tmp_path / "school.zip", shutil.move
    back_up(target)

    def killed_half_way(source, destination):
        if source.parent.name == archive.HOME and source.parent != home:  # The old school has gone aside.
            shutil.copytree(home, elsewhere.home)
            raise OSError("Killed")
        move(source, destination)

    monkeypatch.setattr(shutil, "move", killed_half_way)
    with pytest.raises(Refusal, match="Killed"):
        restore(target, replace=True)

    refused = elsewhere.run("clearsessions")
    assert (refused.returncode, f'restore "{target}" --replace' in refused.stderr) == (1, True)
    assert elsewhere.run("restore", target, "--replace").returncode == 0
    assert files_of(elsewhere.home) == files_of(home)
    with elsewhere.database() as database:
        assert tables_of(database) == tables_of(connection)


def test_a_backup_to_a_roomy_disk_needs_no_room_at_home(home, library, tmp_path, monkeypatch, capsys):
    target, open_file = tmp_path / "drive" / "school.zip", os.open
    target.parent.mkdir()

    def open_unless_full(path, flags, *rest, **options):
        if flags & os.O_CREAT and str(path).startswith(str(home)):
            raise OSError(errno.ENOSPC, "No space left on device")
        return open_file(path, flags, *rest, **options)

    monkeypatch.setattr(os, "open", open_unless_full)
    monkeypatch.setattr(
        shutil, "disk_usage", lambda path: SimpleNamespace(free=0 if path == home else 10**11)
    )
    call_command("backup", target)

    assert archive.DATABASE in archive.read_manifest(target).files
    assert list(target.parent.iterdir()) == [target]
    assert "receipts will not name" in capsys.readouterr().err


def test_a_newer_pg_dumps_backup_is_loaded(home, library, tmp_path, monkeypatch):
    if connection.vendor != "postgresql":
        pytest.skip("Only PostgreSQL is copied by a program of its own.")
    dump, before = tmp_path / "database", tables_of(connection)
    with postgresql.dumping(dump):
        pass
    # No pg_restore is needed, which could not read a newer one's format.
    newer = dump.read_bytes().replace(b"SET lock_timeout", b"SET future_timeout = 0;\nSET lock_timeout", 1)
    assert b"future_timeout" in newer
    dump.write_bytes(newer)
    postgresql.load(dump)
    assert tables_of(connection) == before

    postgresql._run("pg_dump", *postgresql._address(), "--format=custom", f"--file={dump}")  # As stored ones.
    postgresql.load(dump)
    assert tables_of(connection) == before


def test_a_backup_says_where_it_is(home, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    call_command("backup", "학교.zip")
    assert f"Wrote {tmp_path.resolve() / '학교.zip'}:" in capsys.readouterr().out


def test_the_copy_made_before_an_upgrade_is_restored_like_any_backup(home, library, elsewhere):
    copy = snapshots.snapshot_before_migrating()
    (elsewhere.home / "uploads").mkdir(parents=True)
    (elsewhere.home / "uploads" / "since.txt").write_text("since")

    result = elsewhere.run("restore", copy)

    assert result.returncode == 0, result.stderr
    with elsewhere.database() as database:
        assert tables_of(database) == tables_of(connection)
    assert (elsewhere.home / "uploads" / "since.txt").exists() == (copy.suffix == ".sqlite3")


def test_the_sqlite_file_left_by_a_move_is_in_no_later_backup(home, tmp_path):
    if connection.vendor != "postgresql":
        pytest.skip("Only a school on PostgreSQL has one.")
    (home / sqlite.USUAL_NAME).write_text("erased since")
    assert set(back_up(tmp_path / "school.zip").files) == {archive.DATABASE, "home/secret-key"}


def test_reading_models_kept_in_the_data_folder_are_in_no_backup(home, settings, tmp_path):
    settings.READING_MODELS_FOLDER = home / "models"
    settings.READING_MODELS_FOLDER.mkdir()
    (settings.READING_MODELS_FOLDER / "model.safetensors").touch()
    back_up(tmp_path / "school.zip")
    with ZipFile(tmp_path / "school.zip") as made:
        assert not any("safetensors" in name for name in made.namelist())


def test_a_damaged_database_does_not_replace_a_good_backup(empty_home):
    database, target = empty_home / sqlite.USUAL_NAME, empty_home / "school.zip"
    assert run_command(empty_home, "backup", target).returncode == 0
    good = target.read_bytes()
    with closing(sqlite3.connect(database)) as live:
        [start] = live.execute(
            "SELECT (rootpage - 1) * page_size FROM sqlite_master, pragma_page_size WHERE name = 'core_job'"
        ).fetchone()
    with database.open("r+b") as file:
        file.seek(start)
        file.write(b"\xff" * 100)

    assert "damaged" in run_command(empty_home, "backup", target).stderr
    assert target.read_bytes() == good
    with pytest.raises(sqlite.Damaged):
        sqlite.take_copy(database, empty_home / "copy")
    assert run_command(empty_home, "restore", target, "--replace").returncode == 0
    assert run_command(empty_home, "doctor").returncode == 0


def rewritten(source, members=(), *, listed=True, **manifest_changes):
    """A copy with other members, which its manifest describes truthfully if `listed`."""
    target = source.with_name(f"{uuid.uuid4().hex}.zip")
    with ZipFile(source) as old, ZipFile(target, "w") as new:
        manifest = json.loads(old.read(archive.MANIFEST)) | manifest_changes
        for name, data in dict(members).items() if listed else ():
            manifest["files"][name] = {"size": len(data), "sha256": hashlib.sha256(data).hexdigest()}
        contents = {name: old.read(name) for name in old.namelist()} | dict(members)
        for name, data in (contents | {archive.MANIFEST: json.dumps(manifest)}).items():
            new.writestr(name, data)
        new.comment = old.comment
    return target


def test_a_restore_that_is_refused_or_fails_changes_nothing(home, library, tmp_path, monkeypatch):
    good = tmp_path / "good.zip"
    back_up(good)
    add_document(library, "later.md", b"# Later")
    before = tables_of(connection), files_of(home)
    whole = good.read_bytes()
    with ZipFile(good) as zipped:  # Inside a file's data: some bytes of a header mean nothing.
        largest = max(zipped.infolist(), key=lambda member: member.compress_size)
    middle = largest.header_offset + largest.compress_size // 2
    (tmp_path / "cut.zip").write_bytes(whole[:middle])
    # One flipped bit can unpack to the same bytes, by pointing at another run of zeros.
    flipped = bytes(byte ^ 0xFF for byte in whole[middle : middle + 16])
    (tmp_path / "flipped.zip").write_bytes(whole[:middle] + flipped + whole[middle + 16 :])
    ZipFile(tmp_path / "foreign.zip", "w").close()
    with closing(sqlite3.connect(tmp_path / "foreign.sqlite3")) as foreign:
        foreign.execute("CREATE TABLE other (id)")
    other_database = "sqlite" if connection.vendor == "postgresql" else "postgresql"
    unsafe = [
        "home/../../../out",
        f"{tmp_path}/out",
        "home//out",
        "out",
        "home/backups/out",
        "home/in-use.lock",
    ]

    for path, cause in [
        (tmp_path / "absent.zip", "There is no file"),
        (tmp_path, "There is no file"),
        (tmp_path / "cut.zip", "damaged"),
        (tmp_path / "flipped.zip", "checksum"),
        (tmp_path / "foreign.zip", "not a TutorGate backup"),
        (tmp_path / "foreign.sqlite3", "not a TutorGate backup"),
        (rewritten(good, {"home/secret-key": b"x" * 50}, listed=False), "checksum"),
        (rewritten(good, {"home/extra": b"x"}, listed=False), "manifest"),
        (rewritten(good, format=2, files=None), "newer release"),
        (rewritten(good, migrations=[["core", "9999_future"]]), "newer release"),
        (rewritten(good, database=other_database), "DATABASE_URL"),
        *((rewritten(good, {name: b"x"}), "unsafe path") for name in unsafe),
    ]:
        with pytest.raises(Refusal, match=cause):
            restore(path, replace=True)
    with pytest.raises(Refusal, match="--replace"):
        restore(good)
    with monkeypatch.context() as patch:
        patch.setattr(os.path, "ismount", lambda path: path.name == "uploads")
        with pytest.raises(Refusal, match="mounted disk"):
            restore(good, replace=True)
    with home_lock.shared(home), pytest.raises(Refusal, match="Stop it first"):
        restore(good, replace=True)

    if connection.vendor == "postgresql":
        with closing(connections.create_connection("default")) as server:
            server.ensure_connection()
            with pytest.raises(Refusal, match="Another program"):
                restore(good, replace=True)
        postgresql_alone()
        run = postgresql._run
        failing = {"psql": ["--command=SELECT 1 / 0"]}  # After every table has been replaced.
        monkeypatch.setattr(postgresql, "_run", lambda name, *rest: run(name, *rest, *failing.get(name, [])))
    else:
        move = restoring.shutil.move

        def failing_move(source, target):
            if source.name == archive.DATABASE:
                raise OSError("No space left")
            move(source, target)

        monkeypatch.setattr(restoring.shutil, "move", failing_move)
    with pytest.raises(Refusal, match=r"division by zero|No space left"):
        restore(good, replace=True)

    assert (tables_of(connection), files_of(home)) == before
    assert list(tmp_path.rglob("out")) == []


def test_a_failed_backup_leaves_the_last_one_and_a_lost_file_is_reported(
    home, library, tmp_path, monkeypatch
):
    lost = library.documents.first().file
    lost.storage.delete(lost.name)
    target = tmp_path / "drive" / "school.zip"
    target.parent.mkdir()
    assert back_up(target).missing_files == [f"home/uploads/{lost.name}"]
    earlier = target.read_bytes()

    for path, cause in [
        (home / "secret-key", "not a backup"),
        (home, "folder"),
        (home / "a/b.zip", "no folder"),
    ]:
        with pytest.raises(CommandError, match=cause):
            call_command("backup", path)
    monkeypatch.setattr(making, "flush_to_disk", lambda file: os.close(-1))
    with pytest.raises(Refusal, match="could not be made"):
        back_up(target)

    assert {path: path.read_bytes() for path in target.parent.iterdir()} == {target: earlier}
    assert copies_since(timezone.now() - timedelta(hours=1)) == [str(target)]
    assert copies_since(timezone.now() + timedelta(seconds=1)) == []


def test_an_upgrade_backs_up_first_or_does_not_start(home, monkeypatch):
    migrated = []
    monkeypatch.setattr(
        "django.core.management.commands.migrate.Command.handle",
        lambda *_, **__: migrated.append(sorted(path.name for path in (home / "backups").glob("*"))),
    )
    call_command("migrate", verbosity=0, skip_checks=True)
    assert migrated == [[]]

    recorder = MigrationRecorder(connection)
    last = recorder.migration_qs.filter(app="research").latest("name")
    recorder.record_unapplied(last.app, last.name)
    try:
        call_command("migrate", verbosity=0, skip_checks=True)
        [name] = migrated[-1]
        assert name.startswith("upgrade-")
        again = snapshots.snapshot_database()  # As `serve` does, restarting after a failed migration.
        assert list((home / "backups").iterdir()) == [again]

        monkeypatch.setattr(snapshots, "workspace", lambda: os.close(-1))
        with pytest.raises(CommandError, match="Nothing was migrated"):
            call_command("migrate", verbosity=0, skip_checks=True)
        assert len(migrated) == 2
    finally:
        recorder.record_applied(last.app, last.name)


SHOW_SERVICES = """
from django.conf import settings
print(bool(settings.EMAIL_URL), any(settings.LANGFUSE.values()), bool(settings.NEO4J_URI))
"""


def test_a_restored_copy_keeps_off_the_originals_services_until_it_replaces_it(home, elsewhere, tmp_path):
    back_up(target := tmp_path / "school.zip")
    elsewhere.home.mkdir(parents=True)
    live = {
        "EMAIL_URL": "smtp://school%40example.org:password@mail.invalid",
        "LANGFUSE_HOST": "http://langfuse.invalid",
        "NEO4J_URI": "bolt://graph.invalid",
    }

    def services():
        return elsewhere.run("shell", "--verbosity", "0", "--command", SHOW_SERVICES, **live).stdout.split()

    assert "restored-copy" in elsewhere.run("restore", target).stderr
    assert "restored-copy" in elsewhere.run("restore", target, "--replace").stderr  # Next month's trial.
    assert services() == ["False"] * 3

    (elsewhere.home / "restored-copy").unlink()
    assert elsewhere.run("restore", target, "--replace").returncode == 0
    assert services() == ["True"] * 3

"""The write-ahead log is checkpointed only when no writer could start it afresh."""

import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from django.db import connection, connections

from core.database.sqlite import checkpoints


@pytest.fixture
def database(db, tmp_path):
    if connection.vendor != "sqlite":
        pytest.skip("Only SQLite has this log.")
    settings = {**connection.settings_dict, "NAME": tmp_path / "school.sqlite3"}
    with closing(type(connections["default"])(settings)) as database:
        database.cursor().execute("CREATE TABLE filler (bytes)")
        yield database


def log_of(database):
    return Path(f"{database.settings_dict['NAME']}-wal")


def test_sqlite_starts_no_checkpoint_yet_the_log_stays_small(database, monkeypatch):
    monkeypatch.setattr(checkpoints, "LOOK_SECONDS", 0)
    cursor = database.cursor()
    assert cursor.execute("PRAGMA wal_autocheckpoint").fetchone() == (0,)
    for _ in range(16):
        cursor.execute("INSERT INTO filler VALUES (zeroblob(%s))", [2**20])
        assert log_of(database).stat().st_size < checkpoints.LOG_BYTES + 2 * 2**20
    assert cursor.execute("SELECT COUNT(*) FROM filler").fetchone() == (16,)


def test_a_checkpoint_never_starts_on_a_log_that_a_commit_would_reset(database, monkeypatch):
    path, connect, resets, rivals = Path(database.settings_dict["NAME"]), sqlite3.connect, [], []

    def commit_as_it_starts(statement):
        if "wal_checkpoint" in statement:
            header = log_of(database).read_bytes()[:32]  # A reset gives it a new salt.
            database.connection.execute("INSERT INTO filler VALUES (1)")
            resets.append(log_of(database).read_bytes()[:32] != header)
            rivals.append(checkpoints.checkpoint(path, "PASSIVE", wait_seconds=0))

    def watched(*arguments, **options):
        own = connect(*arguments, **options)
        own.set_trace_callback(commit_as_it_starts)
        return own

    monkeypatch.setattr(sqlite3, "connect", watched)
    for mode in ("PASSIVE", "FULL", "TRUNCATE"):
        assert checkpoints.checkpoint(path, mode, wait_seconds=1)
    assert (resets, rivals) == ([False] * 3, [False] * 3)
    assert log_of(database).stat().st_size == 0


def test_a_long_reader_holds_up_no_query(database, monkeypatch):
    monkeypatch.setattr(checkpoints, "LOOK_SECONDS", 0)
    with closing(sqlite3.connect(database.settings_dict["NAME"])) as reader:
        reader.executescript("BEGIN; SELECT * FROM filler")
        database.cursor().execute("INSERT INTO filler VALUES (zeroblob(%s))", [checkpoints.LOG_BYTES])
        started = time.monotonic()
        database.cursor().execute("INSERT INTO filler VALUES (1)")
        assert time.monotonic() - started < 10  # The usual wait for a lock is 20 seconds.

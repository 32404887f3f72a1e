import json
import sqlite3
from contextlib import closing
from datetime import UTC, datetime

import psycopg
import pytest

from tests.homes import files_holding
from tests.server import run_command
from tutorproject.server import home_lock

pytestmark = pytest.mark.database

EVERY_BYTE = bytes(range(256))
AWKWARD = "탭\t줄\n역슬래시\\N 😀"


def plant_awkward_values(source):
    job = (
        "INSERT INTO core_job (id, name, lane, payload, status, claims, error, not_before, created_at) VALUES"
    )
    moment = "2026-03-01 01:02:03.000456"
    source.execute(f"{job} (900, 'a', 'gate', 'null', 'done', 1, ?, ?, ?)", [AWKWARD, moment, moment])
    source.execute(f"{job} (901, 'b', 'gate', '[]', 'done', 1, '', ?, ?)", [moment, moment])
    source.execute("DELETE FROM core_job WHERE id = 901")
    assert source.execute("UPDATE tracing_importbatch SET queued_rows = ?", [EVERY_BYTE]).rowcount
    source.commit()


def test_a_school_moves_whole_and_only_into_an_empty_database(database_url, demo_home):
    file = demo_home / "tutorgate.sqlite3"
    with closing(sqlite3.connect(file)) as source:
        plant_awkward_values(source)
        names = source.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
        )
        counts = {
            name: source.execute(f"SELECT COUNT(*) FROM {name}").fetchone() for [name] in names.fetchall()
        }
        events = source.execute("SELECT id, hash FROM classroom_event ORDER BY id").fetchall()
    before = file.read_bytes()

    result = run_command(demo_home, "move_to_postgres", database_url)
    assert (result.returncode, result.stderr) == (0, "")
    assert f"Event chains that are whole: {counts['classroom_classroom'][0]}." in result.stdout
    assert file.read_bytes() == before

    stale = run_command(demo_home, "clearsessions")
    assert (stale.returncode, "DATABASE_URL" in stale.stderr) == (1, True)
    (demo_home / "uses-postgresql").unlink()  # As after a rehearsal.
    assert "already has tables" in run_command(demo_home, "move_to_postgres", database_url).stderr
    with psycopg.connect(database_url) as target:
        assert {name: target.execute(f"SELECT COUNT(*) FROM {name}").fetchone() for name in counts} == counts
        assert target.execute("SELECT id, hash FROM classroom_event ORDER BY id").fetchall() == events
        assert target.execute(
            "SELECT error, payload::text, created_at FROM core_job WHERE id = 900"
        ).fetchone() == (
            AWKWARD,
            "null",
            datetime(2026, 3, 1, 1, 2, 3, 456, UTC),
        )
        assert target.execute("SELECT queued_rows FROM tracing_importbatch").fetchone() == (EVERY_BYTE,)
        assert target.execute("SELECT nextval('core_job_id_seq')").fetchone() == (902,)
        with pytest.raises(psycopg.IntegrityError, match="append-only"):
            target.execute("UPDATE classroom_event SET kind = 'edited'")


def test_an_erasure_reaches_the_file_that_a_move_left(database_url, demo_home):
    file, marker = demo_home / "tutorgate.sqlite3", "zqleaving"
    with closing(sqlite3.connect(file)) as source, source:
        study, learner, classroom, answer = source.execute(
            "SELECT study.name, learner.code, room.name, answer.id FROM research_testanswer answer"
            " JOIN classroom_learner learner ON learner.id = learner_id"
            " JOIN classroom_classroom room ON room.id = learner.classroom_id"
            " JOIN classroom_study study ON study.id = room.study_id"
        ).fetchone()
        source.execute("UPDATE research_testanswer SET text = ? WHERE id = ?", [marker, answer])
    assert run_command(demo_home, "move_to_postgres", database_url).returncode == 0
    assert files_holding(marker, demo_home) == [file.name]

    who = ["--study", study, "--classroom", classroom, "--learner", learner, "--confirm", learner]
    result = run_command(demo_home, "withdraw_learner", *who, "--json", DATABASE_URL=database_url)

    assert (result.returncode, result.stderr) == (0, "")
    assert (files_holding(marker, demo_home), json.loads(result.stdout)["backups"]) == ([], [])
    with closing(sqlite3.connect(file)) as left:
        assert left.execute("SELECT 1 FROM research_testanswer WHERE text != ''").fetchone()


def test_a_school_in_use_is_not_moved(database_url, empty_home):
    with home_lock.shared(empty_home):
        assert "Stop the server" in run_command(empty_home, "move_to_postgres", database_url).stderr

"""Each file in `releases/` is a simulated school's database as that release stored it."""

import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.server import run_command

RELEASES = sorted((Path(__file__).parent / "releases").glob("*.sqlite3.xz"))
UPGRADE_AND_CHECK = """
from django.apps import apps
from django.core.management import call_command
from classroom.events import first_broken_link
call_command("migrate", verbosity=0)
assert not any(map(first_broken_link, Classroom.objects.all()))
[alert] = Alert.objects.all()
assert alert.classroom == (alert.team or alert.learner).classroom
for model in apps.get_models():
    for row in model._base_manager.all():
        str(row)
"""


def columns_by_table(database):
    tables = database.execute(
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    )
    return {
        table: [column for (column,) in database.execute("SELECT name FROM pragma_table_info(?)", [table])]
        for (table,) in tables.fetchall()
    }


def rows_of(database, table, columns):
    listed = ", ".join(f"[{column}]" for column in columns)
    return set(database.execute(f"SELECT {listed} FROM [{table}]"))


def triggers_of(database):
    return set(database.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'"))


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name.removesuffix(".sqlite3.xz"))
def test_a_released_database_upgrades_with_every_value_and_trigger(release, tmp_path):
    paths = [tmp_path / "released.sqlite3", tmp_path / "tutorgate.sqlite3"]
    for path in paths:
        path.write_bytes(lzma.decompress(release.read_bytes()))

    result = run_command(tmp_path, "shell", "--command", UPGRADE_AND_CHECK)
    assert result.returncode == 0, result.stderr

    with closing(sqlite3.connect(paths[0])) as before, closing(sqlite3.connect(paths[1])) as after:
        tables = columns_by_table(before)
        del tables["graph_copy_graphchange"]  # Not data but a flag, which every migration raises anew.
        # A starter concept that had no questions gains a generator.
        tables["knowledge_concept"].remove("generator")
        had, has = (rows_of(each, "knowledge_concept", ["id", "generator"]) for each in (before, after))
        assert {row for row in had if row[1]} <= has
        for table, columns in tables.items():
            assert rows_of(before, table, columns) <= rows_of(after, table, columns), table
        assert triggers_of(before) <= triggers_of(after)
        assert after.execute("PRAGMA foreign_key_check").fetchall() == []
        assert after.execute("PRAGMA integrity_check").fetchall() == [("ok",)]

        applied = [rows_of(database, "django_migrations", ["app", "name"]) for database in (before, after)]
        copies = list((tmp_path / "backups").glob("upgrade-*.sqlite3"))
        assert len(copies) == (applied[0] != applied[1])
        for path in copies:
            with closing(sqlite3.connect(path)) as copy:
                assert list(copy.iterdump()) == list(before.iterdump())


def test_a_stored_reason_that_was_kept_off_paper_stays_off_it(tmp_path):
    path = tmp_path / "tutorgate.sqlite3"
    path.write_bytes(lzma.decompress(RELEASES[0].read_bytes()))
    with closing(sqlite3.connect(path)) as released, released:
        assert released.execute("UPDATE classroom_judgment SET reason = '김민준 010-1234-5678'").rowcount
    check = "print({(*row.flags, row.is_unscreened) for row in Judgment.objects.all()})"
    result = run_command(tmp_path, "shell", "--command", UPGRADE_AND_CHECK + check)
    assert result.stdout.endswith("{('name', 'phone', True)}\n"), result.stderr


def test_stored_prompt_lessons_keep_their_guard_and_a_teachers_own_get_their_task_sent(tmp_path):
    path = tmp_path / "tutorgate.sqlite3"
    path.write_bytes(lzma.decompress(RELEASES[0].read_bytes()))
    with closing(sqlite3.connect(path)) as released, released:
        released.execute("CREATE TEMP TABLE copied AS SELECT * FROM classroom_lesson WHERE course_id = 2")
        for course, wording in [(101, "title_ko"), (102, "'편지'")]:
            released.execute("INSERT INTO classroom_course VALUES (?, '과정', '', '', 1)", [course])
            edit = f"id = {course}, course_id = {course}, task_ko = '편지를 써요', title_ko = {wording}"
            released.execute(f"UPDATE copied SET {edit}")
            released.execute("INSERT INTO classroom_lesson SELECT * FROM copied")
    check = "print([Lesson.objects.get(pk=pk).style for pk in (1, 101, 102)])"
    result = run_command(tmp_path, "shell", "--command", UPGRADE_AND_CHECK + check)
    assert result.stdout.endswith("['prompt_only', 'prompt_only', 'direct']\n"), result.stderr


def test_a_stored_classroom_keeps_its_version_and_its_levels_follow_todays_rules(tmp_path):
    path = tmp_path / "tutorgate.sqlite3"
    path.write_bytes(lzma.decompress(RELEASES[0].read_bytes()))
    with closing(sqlite3.connect(path)) as released, released:
        released.executescript("""
            DELETE FROM tracing_modelchoice;
            UPDATE tracing_attempt SET correct = 1;
            UPDATE tracing_attempt SET item_label = 'ox' WHERE id = 1;
            UPDATE tracing_mastery SET p_know = 0.99;
            UPDATE knowledge_item SET code = 'ox', kind = 'choice', choices = 'O' || char(10) || 'X';
            UPDATE tracing_attempt SET correct = 0 WHERE id = 2;
        """)
    check = """
from tracing.mastery.selectors import levels_in
[row] = levels_in(Attempt.objects.first().classroom)
print(row.version_id, row.recent, row.p_know > 0.85, row.level)
"""
    result = run_command(tmp_path, "shell", "--command", UPGRADE_AND_CHECK + check)
    assert result.stdout.endswith("1 20112 True mid\n"), result.stderr

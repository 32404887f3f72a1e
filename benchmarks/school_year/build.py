"""The benchmark's two SQLite databases."""

import shutil
from pathlib import Path

from django.core.management import call_command
from django.db import connection

from benchmarks.school_year.copies import CLASSROOMS_PER_YEAR, Original, last_ids
from benchmarks.school_year.seed import TEACHER, Year, set_up_district, teach_year
from classroom.models import Classroom, User
from tutorproject.demo.gate import play_lesson


def seed(year: Year) -> Original:
    courses, library = set_up_district(year)
    before = last_ids()
    teach_year(year, courses, library)
    return Original(before, last_ids())


def build(paths: dict[int, Path]) -> None:
    """Write a database for each number of years, in which the first classroom is in mid-lesson."""
    seeded = Path(connection.settings_dict["NAME"])
    seeded.unlink(missing_ok=True)
    _open_unsynced(seeded)
    call_command("migrate", verbosity=0)
    original = seed(Year())
    for years, path in paths.items():
        connection.close()
        unfinished = Path(shutil.copy(seeded, path.with_suffix(".part")))
        _open_unsynced(unfinished)
        original.copy(range(1, years * CLASSROOMS_PER_YEAR))
        play_lesson(Classroom.objects.earliest("pk"), User.objects.get(username=TEACHER))
        connection.close()
        unfinished.rename(path)


def _open_unsynced(path: Path) -> None:
    connection.close()
    connection.settings_dict["NAME"] = path
    with connection.cursor() as cursor:
        for pragma in ("journal_mode=OFF", "synchronous=OFF", "foreign_keys=OFF", "cache_size=-200000"):
            cursor.execute(f"PRAGMA {pragma}")

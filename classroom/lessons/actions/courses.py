"""The courses that ship with the product, one TOML file each. Their content is model-written."""

import tomllib
from pathlib import Path

from django.db import transaction

from classroom.models import Course, Lesson

COURSE_DIR = Path(__file__).parents[1] / "courses"


@transaction.atomic
def install_shipped_courses() -> None:
    """Add what is missing. A lesson's wording changes only by raising its `version` in the file."""
    for path in sorted(COURSE_DIR.glob("*.toml")):
        fields = tomllib.loads(path.read_text(encoding="utf-8"))
        lessons = fields.pop("lessons")
        course, _ = Course.objects.get_or_create(slug=path.stem, defaults=fields)
        for lesson in lessons:
            Lesson.objects.get_or_create(
                course=course, number=lesson.pop("number"), version=lesson.pop("version"), defaults=lesson
            )

"""Sharing a course, and installing those that ship with the product. Their content is model-written."""

from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext as _

from classroom.lessons.actions.lessons import may_edit
from classroom.lessons.outlines import Outline, read_outline
from classroom.models import Course, User
from core.errors import Forbidden, Refusal

COURSE_DIR = Path(__file__).parents[1] / "courses"


def share_course(course: Course, school_id: int | None, *, by: User) -> None:
    """Share it with its owner's school or, with None, stop. A class that has begun a lesson keeps it."""
    if not (course.owner and may_edit(course, by)):
        raise Forbidden(_("Only a course's owner can share it, or stop sharing it."))
    if school_id not in {None, course.shared_with_id, course.owner.school_id}:
        raise Refusal(_("A course can be shared only with its owner's school."))
    course.shared_with_id = school_id
    course.save(update_fields=["shared_with"])


def shipped_outline(slug: str) -> Outline:
    return read_outline((COURSE_DIR / f"{slug}.toml").read_text(encoding="utf-8"))


@transaction.atomic
def install_shipped_courses() -> None:
    """Add what is missing. A lesson's wording changes only by raising its `version` in the file.

    Their documents are added when they are first needed, by `agents.courses.actions.supply_documents`.
    """
    for path in sorted(COURSE_DIR.glob("*.toml")):
        outline = shipped_outline(path.stem)
        titles = {"title_ko": outline.title_ko, "title_en": outline.title_en}
        course, _is_new = Course.objects.get_or_create(slug=path.stem, defaults=titles)
        installed = set(course.lessons.values_list("number", "version"))
        for lesson, _documents in outline.entries:
            if (lesson.number, lesson.version) not in installed:
                course.lessons.add(lesson, bulk=False)

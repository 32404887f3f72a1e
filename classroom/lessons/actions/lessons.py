"""Copying courses and editing lessons. A version that has been run, or frozen, never changes."""

from collections.abc import Collection, Iterator
from enum import Enum, auto
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom.lessons.selectors.lessons import current_lessons
from classroom.models import Course, Lesson, Mode, Phrase, Style, User
from classroom.people.access import courses_of
from core.errors import Conflict, Forbidden, Refusal

FIRST_COURSE = Phrase("내 차시", "My lessons")
MAX_PHRASES = 12
MAX_PHRASE_LENGTH = {"tags": 30, "verdicts": 60, "self_checks": 200, "rubric": 200}
_IDENTITY = {"id", "course", "number", "version", "created_at"}


class Saved(Enum):
    ADDED = auto()
    UNCHANGED = auto()
    IN_PLACE = auto()
    AS_NEW_VERSION = auto()


def may_edit(course: Course, user: User) -> bool:
    """Shipped courses have no owner, and nobody edits them."""
    return course.owner_id is not None and (user.is_superuser or course.owner_id == user.pk)


def is_superseded(lesson: Lesson) -> bool:
    return lesson.course.lessons.filter(number=lesson.number, version__gt=lesson.version).exists()


def save_course(course: Course, *, by: User) -> None:
    if course.pk is None:
        course.owner = by
    _require_editor(course, by)
    course.save()


@transaction.atomic
def copy_course(course: Course, *, by: User) -> Course:
    """Give the teacher a course of her own, with the current version of each lesson as its first."""
    if not courses_of(by).contains(course):
        raise Forbidden(_("This course belongs to another teacher."))
    copy = Course.objects.create(
        owner=by,
        title_ko=_title_of_copy(course.title_ko, "사본", by, "title_ko"),
        title_en=course.title_en and _title_of_copy(course.title_en, "copy", by, "title_en"),
    )
    for lesson in current_lessons(by).filter(course=course):
        copy.lessons.create(number=lesson.number, **_content(lesson)).documents.set(lesson.documents.all())
    return copy


@transaction.atomic
def save_lesson(lesson: Lesson, *, by: User, document_ids: Collection[int] | None = None) -> Saved:
    """Store a new or an edited lesson. If its version is run or frozen, `lesson` becomes the next version.

    It keeps its documents unless `document_ids` is given. The caller checks that she may use those.
    A lesson that has no course begins a new one of hers.
    """
    if lesson.course_id is None:
        lesson.course = Course.objects.create(owner=by, title_ko=FIRST_COURSE.ko, title_en=FIRST_COURSE.en)
    _require_editor(Course.objects.select_for_update().get(pk=lesson.course_id), by)
    stored_ids = set(lesson.documents.values_list("pk", flat=True)) if lesson.pk else set()
    if document_ids is None:
        document_ids = stored_ids
    else:
        lesson.uses_documents = bool(document_ids)
    for field, problem in problems_of(lesson):
        raise Refusal(problem) if field else Conflict(problem)
    saved = _store(lesson, has_other_documents=set(document_ids) != stored_ids)
    lesson.documents.set(document_ids)
    return saved


def _store(lesson: Lesson, *, has_other_documents: bool) -> Saved:
    if lesson.pk is None:
        lesson.save()
        return Saved.ADDED
    stored = Lesson.objects.select_for_update().get(pk=lesson.pk)
    if _content(stored) == _content(lesson) and not has_other_documents:
        return Saved.UNCHANGED
    if not is_fixed(stored):
        lesson.save(update_fields=list(_content(lesson)))
        return Saved.IN_PLACE
    lesson.pk, lesson.version, lesson.created_at = None, stored.version + 1, timezone.now()
    lesson.save(force_insert=True)
    return Saved.AS_NEW_VERSION


def is_fixed(lesson: Lesson) -> bool:
    """Whether a classroom has run this version, or a study has frozen it."""
    return lesson.runs.exists() or lesson.slots.exists()


@transaction.atomic
def delete_lesson(lesson: Lesson, *, by: User) -> None:
    """Delete one version. If there is an earlier one, that becomes the current one again."""
    _require_editor(Course.objects.select_for_update().get(pk=lesson.course_id), by)
    if obstacle := obstacle_to_deleting(lesson):
        raise Conflict(obstacle)
    lesson.delete()


def obstacle_to_deleting(lesson: Lesson) -> str | None:
    if is_fixed(lesson):
        return _("A lesson that has been used in class, or frozen by a study, cannot be deleted.")
    others = lesson.course.lessons.exclude(pk=lesson.pk)
    if others.filter(number=lesson.number).exists():
        return None
    for later in others.filter(looks_back_at=lesson.number):
        if Mode.RETRACE in {later.treatment_mode, later.control_mode} and not is_superseded(later):
            return _("“%(lesson)s” looks back at this lesson. Change that one first.") % {"lesson": later}
    return None


def problems_of(lesson: Lesson) -> Iterator[tuple[str | None, str]]:
    """What keeps the lesson from being saved, each with the field to correct if there is one."""
    siblings = Lesson.objects.filter(course=lesson.course_id)
    if lesson.pk is None and siblings.filter(number=lesson.number).exists():
        yield "number", _("This course already has a lesson with that number.")
    if lesson.pk and is_superseded(lesson):
        yield None, _("This lesson has a newer version. Open that one from the list, and edit it there.")
    if lesson.control_task_en and not lesson.control_task_ko:
        yield "control_task_ko", _("Write this task in Korean too.")

    for field, limit in MAX_PHRASE_LENGTH.items():
        if problem := _problem_in_phrases(getattr(lesson, field), limit):
            yield field, problem

    modes = {lesson.treatment_mode, lesson.control_mode}
    # In prompt practice a return says what is missing. Elsewhere its reason is enough.
    returns_with_tags = lesson.style == Style.PROMPT_ONLY and lesson.treatment_mode == Mode.LOOP
    if not lesson.tags and (returns_with_tags or modes & {Mode.PEER, Mode.RETRACE}):
        yield "tags", _("Returning or retracing a prompt needs at least one tag.")
    if Mode.JUDGE in modes and len(lesson.verdicts) < 2:
        yield "verdicts", _("Judge mode needs at least two verdict labels.")
    earlier = siblings.filter(number__lt=lesson.number, number=lesson.looks_back_at or 0)
    if Mode.RETRACE in modes and not earlier.exists():
        yield "looks_back_at", _("Retrace mode needs the number of an earlier lesson in this course.")
    yield from _clashing_settings(lesson, modes)


def _clashing_settings(lesson: Lesson, modes: set[str]) -> Iterator[tuple[str, str]]:
    if modes != {Mode.LOOP} and (lesson.has_own_flow or lesson.uses_documents):
        problem = _("A conversation, work for each learner, another gate and documents all need loop mode.")
        yield "control_mode" if lesson.treatment_mode == Mode.LOOP else "treatment_mode", problem
    is_briefed = lesson.role or lesson.instructions or lesson.uses_documents or lesson.is_conversation
    if lesson.style == Style.PROMPT_ONLY and is_briefed:
        problem = _("In prompt practice the AI gets no role, instructions, documents or earlier messages.")
        yield "style", problem
    if lesson.answer_count > 1 and (lesson.is_conversation or lesson.uses_documents):
        yield "answer_count", _("In a conversation, or from documents, the AI gives one answer at a time.")


def _problem_in_phrases(phrases: list[list[str]], max_length: int) -> str | None:
    if len(phrases) > MAX_PHRASES:
        return _("Write at most %(limit)d lines.") % {"limit": MAX_PHRASES}
    for wordings in zip(*phrases, strict=True):
        folded = [text.casefold() for text in wordings]
        for text in filter(None, wordings):
            if len(text) > max_length:
                too_long = _("“%(text)s…” is longer than %(limit)d characters.")
                return too_long % {"text": text[:20], "limit": max_length}
            if folded.count(text.casefold()) > 1:
                return _("“%(text)s” is there twice.") % {"text": text}
    return None


def _require_editor(course: Course, user: User) -> None:
    if not may_edit(course, user):
        raise Forbidden(_("Only your own courses can be edited. Copy this one first."))


def _content(lesson: Lesson) -> dict[str, Any]:
    names = [field.name for field in Lesson._meta.fields if field.name not in _IDENTITY]
    return {name: getattr(lesson, name) for name in names}


def _title_of_copy(title: str, word: str, owner: User, field: str) -> str:
    """The desk lists courses by title, so a second copy is numbered."""
    stem = f"{title[:180]} ({word}"
    earlier = owner.courses.filter(**{f"{field}__startswith": stem}).count()
    return f"{stem} {earlier + 1})" if earlier else f"{stem})"

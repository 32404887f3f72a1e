"""Opening and closing a classroom's lessons."""

from django.db import transaction
from django.utils import timezone

from classroom import events
from classroom.actions.reviews import apply_review
from classroom.events import Actor, Kind
from classroom.live import notify_everyone
from classroom.models import Classroom, Lesson, LessonRun, PromptVersion


@transaction.atomic
def open_lesson(classroom: Classroom, lesson: Lesson, *, by: Actor) -> LessonRun:
    """Close whatever is open and open this lesson. Work from an earlier opening is still there."""
    classroom = events.lock(classroom)
    if already_open := classroom.runs.filter(lesson=lesson, closed_at=None).first():
        return already_open
    close_lesson(classroom, by=by)
    run, _ = classroom.runs.update_or_create(
        lesson=lesson, defaults={"closed_at": None}, create_defaults={"mode": lesson.mode_for(classroom)}
    )
    events.record(classroom, Kind.LESSON_OPENED, by, run=run.pk, lesson=lesson.pk, mode=run.mode)
    notify_everyone(classroom)
    return run


@transaction.atomic
def close_lesson(classroom: Classroom, *, by: Actor) -> None:
    events.lock(classroom)
    run = classroom.runs.filter(closed_at=None).first()
    if run is None:
        return
    for prompt in PromptVersion.objects.filter(submission__run=run, status=PromptVersion.Status.PENDING):
        _settle(prompt, by)
    run.closed_at = timezone.now()
    run.save(update_fields=["closed_at"])
    events.record(classroom, Kind.LESSON_CLOSED, by, run=run.pk)
    notify_everyone(classroom)


def _settle(prompt: PromptVersion, by: Actor) -> None:
    """A decision still in its grace period stands; a prompt with none expires."""
    if review := prompt.review:
        apply_review(review)
        return
    prompt.status = PromptVersion.Status.EXPIRED
    prompt.save(update_fields=["status"])
    events.record(prompt.team.classroom, Kind.PROMPT_EXPIRED, by, prompt=prompt.pk)

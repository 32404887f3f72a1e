"""The teacher's own prompt in a judging lesson: asked, previewed, then published to the class."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Kind
from classroom.gate.actions.answers import request_answer
from classroom.gate.actions.prompts import MAX_PROMPT_LENGTH
from classroom.gate.live import notify_everyone
from classroom.models import Answer, Demonstration, LessonRun, Mode, User
from classroom.safety.actions.flags import act_on_screening
from classroom.safety.context import context_of
from classroom.safety.screening import screen_text
from core.errors import Conflict
from core.live import notify
from core.text.typed import accept_text


def ask_demonstration(run: LessonRun, text: str, *, by: User) -> Demonstration:
    """Flagged text is held, like a team's, until the teacher releases or rewrites it."""
    text = accept_text(text, limit=MAX_PROMPT_LENGTH, if_empty=_("Write your prompt first."))
    demonstration = Demonstration(run=run, teacher=by, text=text)
    demonstration.take(screen_text(text, context_of(run.lesson)))
    with transaction.atomic():
        classroom = events.lock(run.classroom)
        if not classroom.runs.filter(pk=run.pk, mode=Mode.JUDGE, closed_at=None).exists():
            raise Conflict(_("That is not part of this lesson."))
        if on_its_way := run.demonstrations.filter(text=text, answer__status=Answer.Status.WAITING).first():
            return on_its_way
        demonstration.save()
        if not demonstration.is_flagged:  # Unscreened text may go on, since the teacher wrote it.
            request_answer(demonstration)
        events.record(
            classroom,
            Kind.DEMONSTRATION_ASKED,
            by,
            demonstration=demonstration.pk,
            digest=demonstration.digest,
        )
        act_on_screening(demonstration)
        notify(classroom.topic)
    return demonstration


@transaction.atomic
def release_demonstration(demonstration: Demonstration, *, by: User) -> None:
    classroom = events.lock(demonstration.run.classroom)
    if Demonstration.objects.filter(pk=demonstration.pk, answer=None, redacted_at=None).exists():
        request_answer(demonstration)
        events.record(classroom, Kind.DEMONSTRATION_RELEASED, by, demonstration=demonstration.pk)
        notify(classroom.topic)


@transaction.atomic
def publish_demonstration(demonstration: Demonstration, *, by: User) -> None:
    """Teams see the one that was published last."""
    classroom = events.lock(demonstration.run.classroom)
    answer = Answer.objects.filter(demonstration=demonstration).first()
    if answer is None or not answer.is_readable:
        raise Conflict(_("There is no answer to publish yet."))
    Demonstration.objects.filter(pk=demonstration.pk).update(published_at=timezone.now())
    events.record(classroom, Kind.DEMONSTRATION_PUBLISHED, by, demonstration=demonstration.pk)
    notify_everyone(classroom)

"""What the admin's home page says about classrooms."""

from collections.abc import Iterator
from datetime import timedelta

from django.conf import settings
from django.db.models import Count, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from classroom.events import Kind
from classroom.models import Alert, Answer, Classroom, Event, LessonRun, PromptVersion, Submission, User
from classroom.people.access import classrooms_of, within_classrooms
from core.web.attention import Notice


def notices(user: User) -> Iterator[Notice]:
    if not (classrooms_of(user).exists() or user.studies.exists()):
        yield Notice(_("Create your first classroom."), reverse("admin:classroom_classroom_add"))
    yield from _distress(user)
    if settings.EMAIL_URL and not user.email and Classroom.objects.filter(teachers=user).exists():
        text = _(
            "Give your e-mail address, so that a pupil's call for help reaches you when no page is open."
        )
        yield Notice(text, reverse("alert-address"))
    yield from _open_lessons(user)
    yield from _edit_attempts(user)


def _distress(user: User) -> Iterator[Notice]:
    unseen = within_classrooms(Alert.objects.filter(seen_at=None), "classroom", user)
    for team in {alert.writer for alert in unseen.select_related("team__classroom", "learner__classroom")}:
        text = _("%(team)s wrote something that may be a call for help.") % {"team": team}
        yield Notice(f"{team.classroom}: {text}", reverse("desk:home", args=[team.classroom_id]), urgent=True)


def _open_lessons(user: User) -> Iterator[Notice]:
    # Each half of the union has a small index. An OR across the two tables would read every prompt.
    current = Submission.objects.filter(run__in=LessonRun.objects.filter(closed_at=None)).values("pk")
    reopened = Submission.objects.filter(is_reopened=True).values("pk")
    in_open_lessons = PromptVersion.objects.filter(submission__in=current.union(reopened))
    counts = (
        within_classrooms(in_open_lessons, "team__classroom", user)
        .values_list("team__classroom", "team__classroom__name")
        .annotate(
            waiting=Count(
                "pk", filter=Q(status__in=[PromptVersion.Status.PENDING, PromptVersion.Status.HELD])
            ),
            held=Count("pk", filter=Q(answer__is_held=True)),
            failed=Count("pk", filter=Q(answer__status=Answer.Status.FAILED)),
        )
        .order_by("team__classroom__name")
    )
    for classroom_id, name, waiting, held, failed in counts:
        desk = reverse("desk:home", args=[classroom_id])
        if waiting:
            text = ngettext(
                "%(count)d prompt is waiting for you.", "%(count)d prompts are waiting for you.", waiting
            )
            yield Notice(f"{name}: {text % {'count': waiting}}", desk, urgent=True)
        if held:
            text = ngettext(
                "%(count)d answer is waiting for you to read it.",
                "%(count)d answers are waiting for you to read them.",
                held,
            )
            yield Notice(f"{name}: {text % {'count': held}}", desk, urgent=True)
        if failed:
            text = ngettext("%(count)d answer failed.", "%(count)d answers failed.", failed)
            yield Notice(f"{name}: {text % {'count': failed}}", desk, urgent=True)


def _edit_attempts(user: User) -> Iterator[Notice]:
    recent = Event.objects.filter(
        kind=Kind.INVARIANT_VIOLATION, created_at__gte=timezone.now() - timedelta(days=7)
    )
    if count := within_classrooms(recent, "classroom", user).count():
        text = ngettext(
            "%(count)d attempt to edit a prompt was refused this week.",
            "%(count)d attempts to edit a prompt were refused this week.",
            count,
        )
        url = f"{reverse('admin:classroom_event_changelist')}?kind={Kind.INVARIANT_VIOLATION}"
        yield Notice(text % {"count": count}, url)

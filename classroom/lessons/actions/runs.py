"""Opening and closing lessons, for a classroom or for one team."""

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from classroom import events
from classroom.events import Actor, Kind, learner_in_log
from classroom.gate.actions.reviews import apply_review
from classroom.gate.actions.screens import lock_for_pupils
from classroom.gate.live import notify_all_screens, notify_everyone
from classroom.lessons.selectors.runs import current_run
from classroom.models import (
    Classroom,
    Gate,
    Learner,
    Lesson,
    LessonRun,
    Mode,
    PromptVersion,
    Submission,
    Team,
)
from classroom.people.actions.solo import add_solo_teams
from classroom.people.study_rules import require_in_protocol
from classroom.safety.screening import warm_up
from core.errors import Conflict, Forbidden, Refusal


@transaction.atomic
def open_lesson(classroom: Classroom, lesson: Lesson, *, by: Actor) -> LessonRun:
    """Close whatever is open and open this lesson. Work from an earlier opening is still there."""
    classroom = events.lock(classroom)
    require_in_protocol(classroom, lesson)
    if already_open := classroom.runs.filter(lesson=lesson, closed_at=None).first():
        return already_open
    if lesson.is_individual:
        if not classroom.learners.exists():
            raise Conflict(_("This lesson is for each learner. Add the classroom's learners first."))
        add_solo_teams(classroom)
    # A team that is already in this lesson stays in it, so its prompt keeps waiting.
    for submission in Submission.objects.filter(
        run__classroom=classroom, run__lesson=lesson, is_reopened=True
    ):
        _end_reopening(submission, by)
    close_lesson(classroom, by=by)
    gate = _gate_to_open_with(classroom, lesson)
    run, _created = classroom.runs.update_or_create(
        lesson=lesson,
        defaults={"closed_at": None, "gate": gate},
        create_defaults={"mode": lesson.mode_for(classroom), "gate": gate},
    )
    events.record(classroom, Kind.LESSON_OPENED, by, run=run.pk, lesson=lesson.pk, mode=run.mode)
    transaction.on_commit(warm_up)
    notify_all_screens(classroom)
    return run


def _gate_to_open_with(classroom: Classroom, lesson: Lesson) -> str:
    """What she set on the desk lasts through an edit of the lesson, unless the edit changed its gate."""
    versions = classroom.runs.filter(lesson__course=lesson.course_id, lesson__number=lesson.number)
    last = versions.select_related("lesson").order_by("closed_at").last()
    if last and last.lesson.gate == lesson.gate and lesson.mode_for(classroom) == Mode.LOOP:
        return last.gate
    return lesson.gate


@transaction.atomic
def set_gate(run: LessonRun, gate: str, *, by: Actor) -> None:
    """For the messages still to come. Those that are waiting go on waiting."""
    classroom = events.lock(run.classroom)
    if classroom.study_id:
        raise Forbidden(_("In a study every prompt passes the gate."))
    if gate not in Gate.values or run.mode != Mode.LOOP:
        raise Refusal(_("That is not part of this lesson."))
    run.gate = gate
    if classroom.runs.filter(pk=run.pk).exclude(gate=gate).update(gate=gate):
        events.record(classroom, Kind.GATE_CHANGED, by, run=run.pk, gate=gate)
        notify_everyone(classroom)


@transaction.atomic
def close_lesson(classroom: Classroom, *, by: Actor) -> None:
    """Close the classroom's lesson, and any that was reopened for a single team."""
    events.lock(classroom)
    for team in Team.with_solo.filter(classroom=classroom, submissions__is_reopened=True):
        close_for_team(team, by=by)
    run = classroom.runs.filter(closed_at=None).first()
    if run is None:
        return
    _settle(PromptVersion.objects.filter(submission__run=run), by)
    run.closed_at = timezone.now()
    run.save(update_fields=["closed_at"])
    events.record(classroom, Kind.LESSON_CLOSED, by, run=run.pk)
    notify_all_screens(classroom)


@transaction.atomic
def reopen_for_team(run: LessonRun, team: Team, *, by: Actor) -> None:
    """Show one team a closed lesson, instead of whatever the class is doing."""
    events.lock(team.classroom)
    require_in_protocol(team.classroom, run.lesson)
    if not run.lesson.is_for(team):
        raise Refusal(_("A lesson for teams is reopened for a team, and one for each learner for a learner."))
    if current_run(team) == run:
        return
    if not team.classroom.runs.filter(pk=run.pk).exclude(closed_at=None).exists():
        raise Conflict(_("That lesson is open for the whole class."))
    close_for_team(team, by=by)
    _settle(team.prompts.all(), by)
    Submission.objects.update_or_create(run=run, team=team, defaults={"is_reopened": True})
    ids = {"run": run.pk, "team": team.pk, **learner_in_log(team)}
    events.record(team.classroom, Kind.LESSON_REOPENED_FOR_TEAM, by, **ids)
    notify_all_screens(team.classroom)


@transaction.atomic
def reopen_for(run: LessonRun, writer: Team | Learner, *, by: Actor) -> None:
    """A learner who has joined the class since that lesson gets her solo team now."""
    if isinstance(writer, Learner):
        add_solo_teams(writer.classroom)
        writer = Team.with_solo.get(learner=writer)
    reopen_for_team(run, writer, by=by)


@transaction.atomic
def close_for_team(team: Team, *, by: Actor) -> None:
    """Bring a team back from a reopened lesson to the class's."""
    events.lock(team.classroom)
    submission = team.submissions.filter(is_reopened=True).first()
    if submission is None:
        return
    _settle(submission.prompts.all(), by)
    _end_reopening(submission, by)
    notify_all_screens(team.classroom)


def begin_work(team: Team, run: LessonRun) -> Submission:
    """The first step of anything a team does: the lesson must be the one on its screen, and not paused."""
    lock_for_pupils(team.classroom)
    if not run.lesson.is_for(team):
        raise Conflict(
            _("This lesson is for teams.") if team.is_solo else _("This lesson is for each learner.")
        )
    if current_run(team) != run:
        raise Conflict(_("This lesson is closed."))
    return Submission.objects.get_or_create(run=run, team=team)[0]


def _end_reopening(submission: Submission, by: Actor) -> None:
    submission.is_reopened = False
    submission.save(update_fields=["is_reopened"])
    team = submission.team
    ids = {"run": submission.run_id, "team": team.pk, **learner_in_log(team)}
    events.record(team.classroom, Kind.LESSON_CLOSED_FOR_TEAM, by, **ids)


def _settle(prompts: QuerySet[PromptVersion], by: Actor) -> None:
    """A decision still in its grace period stands; a prompt that waits with none expires."""
    for prompt in prompts.filter(status__in=[PromptVersion.Status.PENDING, PromptVersion.Status.HELD]):
        if review := prompt.review:
            apply_review(review)
            continue
        prompt.status = PromptVersion.Status.EXPIRED
        prompt.save(update_fields=["status"])
        events.record(prompt.team.classroom, Kind.PROMPT_EXPIRED, by, prompt=prompt.pk)

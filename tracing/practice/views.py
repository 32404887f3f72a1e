"""The learner's practice pages."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from classroom.models import Activity, Learner, Team
from classroom.people.access import card_of, team_action, team_required
from classroom.people.study_rules import allows
from classroom.safety.selectors import is_offered_support
from core.live import render_live
from core.web.http import done, posted_numbers
from tracing.mastery.selectors import levels_in
from tracing.models import Exercise, Level
from tracing.practice import progress, turns
from tracing.practice.actions.exercises import (
    answer_exercise,
    current_exercise,
    move_on,
    show_hint,
    start_turn,
)
from tracing.practice.selectors import quiz_questions_due

REASON_LINES = {
    "unit": _("This is what your class is learning."),
    "stretch": _("You are ready for a challenge!"),
    "probe": _("Let's check something that you learned before."),
    "foundation": _("Practise this first, and the next step will be easier."),
    "review": _("You learned this a while ago. Do you remember it?"),
    "placement": _("Let's find where to start. It is fine not to know yet."),
    "focus": _("You chose to practise this."),
}


@require_safe
@turns.practising
def home(request: HttpRequest, learner: Learner) -> HttpResponse:
    focus = request.GET.get("concept", "")
    card = card_of(request)
    if not allows(learner.classroom, Activity.PRACTICE):
        return redirect("team:home" if card and card.team else "learner:home")

    def context() -> dict[str, Any]:
        exercise = current_exercise(
            learner, focus=int(focus) if focus.isdecimal() and len(focus) < 19 else None
        )
        return {
            "learner": learner,
            "classroom": learner.classroom,
            "offers_support": is_offered_support(learner),
            "is_shared": bool(card and card.team),
            "today": progress.today_of(learner),
            **(_about(exercise) if exercise else {}),
        }

    return render_live(
        request,
        topic=learner.topic,
        socket="/live/practice/",
        page="tracing/practice/page.html",
        fragment="tracing/practice/exercise.html",
        context=context,
        loaded=[learner.classroom],
    )


def _about(exercise: Exercise) -> dict[str, Any]:
    learner = exercise.learner
    levels = levels_in(learner.classroom).filter(learner=learner, concept=exercise.item.concept)
    return {
        "exercise": exercise,
        "item": exercise.item,
        # A live page leaves an answer box alone until its id changes, as it must when its text is erased.
        "try_key": f"{exercise.pk}-{exercise.tries}{'-erased' if exercise.redacted_at else ''}",
        "reason_line": REASON_LINES.get(exercise.reason),
        "example": progress.example_beside(exercise),
        "is_first_example": progress.is_first_example(exercise),
        "has_mastered": exercise.is_solved and levels.filter(level=Level.HIGH).exists(),
        "is_quiz_due": exercise.is_over and quiz_questions_due(learner).exists(),
    }


@require_POST
@turns.practising
def hint(request: HttpRequest, learner: Learner, exercise_id: int) -> HttpResponse:
    exercise = get_object_or_404(learner.exercises, pk=exercise_id)
    show_hint(exercise, number=max(posted_numbers(request, "number"), default=1))
    return done(request, "practice:home")


@require_POST
@turns.practising
def answer(request: HttpRequest, learner: Learner, exercise_id: int) -> HttpResponse:
    exercise = get_object_or_404(learner.exercises, pk=exercise_id)
    typed = None if "give_up" in request.POST else request.POST.get("answer", "")
    answer_exercise(exercise, typed, try_number=max(posted_numbers(request, "try"), default=1))
    return done(request, "practice:home")


@require_POST
@turns.practising
def next_exercise(request: HttpRequest, learner: Learner, exercise_id: int) -> HttpResponse:
    move_on(get_object_or_404(learner.exercises, pk=exercise_id))
    return done(request, "learner:home" if "stop" in request.POST else "practice:home")


@never_cache
@require_safe
@team_required
def choose_turn(request: HttpRequest, team: Team) -> HttpResponse:
    if not allows(team.classroom, Activity.PRACTICE):
        return redirect("team:home")
    return render(request, "tracing/practice/turns.html", {"team": team, "members": turns.members_of(team)})


@team_action
def take_turn(request: HttpRequest, team: Team, learner_id: int) -> HttpResponse:
    learner = get_object_or_404(turns.members_of(team), pk=learner_id)
    start_turn(team, learner)
    request.session[turns.TURN_SESSION_KEY] = learner.pk
    return redirect("practice:home")

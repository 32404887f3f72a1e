"""The learner's practice pages."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST, require_safe

from classroom.models import Activity, Learner, Team
from classroom.people.access import card_of, team_action, team_required
from classroom.people.study_rules import allows
from classroom.safety.selectors import is_offered_support
from core.live import render_live
from core.web.http import done, posted_numbers
from tracing.mastery.selectors import levels_in
from tracing.models import Level
from tracing.practice import turns
from tracing.practice.actions.exercises import answer_exercise, current_exercise, move_on, start_turn

QUESTIONS_PER_TURN = 5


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
        today = learner.exercises.filter(tries__gt=0, created_at__gte=learner.classroom.start_of_today())
        done_today = today.count()
        mastered = levels_in(learner.classroom).filter(learner=learner, level=Level.HIGH)
        return {
            "learner": learner,
            "classroom": learner.classroom,
            "exercise": exercise,
            "done_today": done_today,
            "offers_support": is_offered_support(learner),
            "has_mastered": exercise is not None and mastered.filter(concept=exercise.item.concept).exists(),
            "is_shared": bool(card and card.team),
            "ends_a_round": done_today % QUESTIONS_PER_TURN == 0,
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
    return done(request, "practice:home")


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

"""Whose practice a device is showing: a learner's own card, or a turn on the team's tablet.

A turn needs only the team's card, so it opens practice and nothing else. Feedback takes the learner's own.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from classroom.models import Learner, Team
from classroom.people.access import card_of

TURN_SESSION_KEY = "turn"


def members_of(team: Team) -> QuerySet[Learner]:
    return Learner.objects.filter(memberships__team=team, memberships__ends_on=None).select_related(
        "classroom"
    )


def practising_learner(request: HttpRequest) -> Learner | None:
    card = card_of(request)
    if card and card.team:
        return members_of(card.team).filter(pk=request.session.get(TURN_SESSION_KEY, 0)).first()
    return card.learner if card else None


def practising(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """The practising learner becomes the view's second argument."""

    @wraps(view)
    def wrapper(request: HttpRequest, **kwargs: Any) -> HttpResponse:
        learner = practising_learner(request)
        return view(request, learner, **kwargs) if learner else redirect("practice:turns")

    return wrapper

"""Who may watch which live topic."""

from django.contrib.auth import get_user
from django.http import HttpRequest
from django.urls import path

from classroom.gate.fragments import DESK, PROJECTOR, TEAM
from classroom.models import Classroom, Learner, Team, User
from classroom.people.access import card_of, classroom_of, lesson_team_of
from core.live.consumer import LiveConsumer


def card_holder(request: HttpRequest) -> Team | Learner | None:
    card = card_of(request)
    return card.holder if card else None


def signed_in_team(request: HttpRequest) -> Team | None:
    card = card_of(request)
    return lesson_team_of(card) if card else None


def taught_classroom(request: HttpRequest, classroom_id: int) -> Classroom | None:
    user = get_user(request)
    return classroom_of(user, classroom_id) if isinstance(user, User) and user.is_staff else None


_DESK = "live/desk/<int:classroom_id>/"
urlpatterns = [
    path("live/card/", LiveConsumer.as_asgi(find_subject=card_holder)),
    path("live/team/", LiveConsumer.as_asgi(find_subject=signed_in_team, fragment=TEAM)),
    path(_DESK, LiveConsumer.as_asgi(find_subject=taught_classroom)),
    path(f"{_DESK}board/", LiveConsumer.as_asgi(find_subject=taught_classroom, fragment=DESK)),
    path(f"{_DESK}projector/", LiveConsumer.as_asgi(find_subject=taught_classroom, fragment=PROJECTOR)),
]

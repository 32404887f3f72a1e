"""Who may watch which live topic."""

from django.contrib.auth import get_user
from django.http import HttpRequest
from django.urls import path

from classroom.models import User
from classroom.people.access import card_of, classroom_of
from core.live.consumer import LiveConsumer


def card_topic(request: HttpRequest) -> str | None:
    card = card_of(request)
    return card.holder.topic if card else None


def desk_topic(request: HttpRequest, classroom_id: int) -> str | None:
    user = get_user(request)
    if not (isinstance(user, User) and user.is_staff):
        return None
    classroom = classroom_of(user, classroom_id)
    return classroom.topic if classroom else None


urlpatterns = [
    path("live/card/", LiveConsumer.as_asgi(find_topic=card_topic)),
    path("live/desk/<int:classroom_id>/", LiveConsumer.as_asgi(find_topic=desk_topic)),
]

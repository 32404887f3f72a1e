"""What a pupil is shown for a library that their classroom may no longer use."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render

from agents.assistant.access import LibraryClosed
from classroom.models import Team
from classroom.people.access import card_of


def says_when_closed(view: Callable[..., HttpResponseBase]) -> Callable[..., Any]:
    @wraps(view)
    def wrapper(request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
        try:
            return view(request, *args, **kwargs)
        except LibraryClosed as closed:
            # A live page shows the refusal's sentence beside its form.
            if request.get_preferred_type(["text/html", "application/json"]) == "application/json":
                raise
            card = card_of(request)
            context = {"is_team": card and isinstance(card.holder, Team)}
            return render(request, "agents/assistant/closed_page.html", context, status=closed.status)

    return wrapper

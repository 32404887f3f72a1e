from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from classroom.lessons.selectors.runs import solo_run
from classroom.models import Card
from classroom.people.access import card_of
from classroom.people.actions import cards
from core.errors import Refusal


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def sign_in(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _attempt(request, cards.sign_in_by_code, request.POST.get("code", ""))
    card = card_of(request)
    return render(request, "classroom/people/sign_in.html", {"card": card, "home": card and _home_of(card)})


@never_cache
@require_GET
def join(request: HttpRequest, token: str) -> HttpResponse:
    """Where a QR code leads."""
    return _attempt(request, cards.sign_in_by_token, token)


@require_POST
def sign_out(request: HttpRequest) -> HttpResponse:
    cards.sign_out(request)
    return redirect("sign-in")


def _attempt(
    request: HttpRequest, sign_in_by: Callable[[HttpRequest, str], Card], secret: str
) -> HttpResponse:
    try:
        card = sign_in_by(request, secret)
    except Refusal as refusal:
        context = {"error": str(refusal), "code": request.POST.get("code", "")}
        return render(request, "classroom/people/sign_in.html", context, status=refusal.status)
    return redirect(_home_of(card))


def _home_of(card: Card) -> str:
    return "learner:home" if card.learner and not solo_run(card.learner) else "team:home"

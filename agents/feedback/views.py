from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from agents.feedback.actions import ask_for_feedback
from agents.feedback.cards import Card, by_stage
from agents.feedback.selectors import change_since, latest_feedback
from agents.models import Feedback
from classroom.access import learner_required
from classroom.models import Learner
from core.http import done
from core.live import render_live
from tracing.selectors import masteries_of

OPEN_CARDS = 3


@require_safe
@learner_required
def home(request: HttpRequest, learner: Learner) -> HttpResponse:
    return render_live(
        request,
        topic=learner.topic,
        socket="/live/card/",
        page="feedback/home.html",
        fragment="feedback/feedback.html",
        context=lambda: _context(learner),
    )


@require_POST
@learner_required
def ask(request: HttpRequest, learner: Learner) -> HttpResponse:
    ask_for_feedback(learner)
    return done(request, "learner:home")


def _context(learner: Learner) -> dict[str, Any]:
    feedback = latest_feedback(learner)
    cards = [Card(row) for row in feedback.concepts.all()] if feedback else []
    newest = learner.feedback.order_by("pk").last()
    has_mastery = masteries_of(learner).exists()
    return {
        "learner": learner,
        "feedback": feedback,
        "first_cards": cards[:OPEN_CARDS],
        "other_stages": by_stage(cards[OPEN_CARDS:]),
        "has_answers": has_mastery,
        "awaits_mastery": not has_mastery and learner.attempts.counted().exists(),
        "change": feedback and change_since(feedback),
        "is_pending": learner.feedback.filter(status=Feedback.Status.PENDING).exists(),
        "has_failed": newest and newest.status == Feedback.Status.FAILED,
    }

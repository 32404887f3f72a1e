from typing import Any

from django.http import HttpRequest, HttpResponse
from django.views.decorators.http import require_POST, require_safe

from agents.feedback.actions import ask_for_feedback
from agents.feedback.cards import OPEN_CARDS, by_stage, cards_of, progress_of
from agents.feedback.selectors import change_since, latest_feedback, visible_feedback
from agents.models import Feedback, Release
from classroom.lessons.selectors.runs import open_run, solo_run
from classroom.models import Activity, Learner
from classroom.people.access import learner_required
from classroom.people.study_rules import allowed_activities
from core.live import render_live
from core.web.http import done
from tracing.practice.selectors import practisable_concepts


@require_safe
@learner_required
def home(request: HttpRequest, learner: Learner) -> HttpResponse:
    return render_live(
        request,
        topic=learner.topic,
        socket="/live/card/",
        page="agents/feedback/home.html",
        fragment="agents/feedback/feedback.html",
        context=lambda: _context(learner),
        loaded=[learner.classroom],
    )


@require_POST
@learner_required
def ask(request: HttpRequest, learner: Learner) -> HttpResponse:
    ask_for_feedback(learner)
    return done(request, "learner:home")


def _context(learner: Learner) -> dict[str, Any]:
    feedback, latest = visible_feedback(learner), latest_feedback(learner)
    allowed = allowed_activities(learner.classroom)
    concepts = practisable_concepts(learner.classroom) if Activity.PRACTICE in allowed else []
    practisable = {concept.code: concept for concept in concepts}
    cards = cards_of(feedback, practisable) if feedback else []
    # An opening gives one next step, so the advice on each concept is folded away beneath it.
    open_cards = 0 if feedback and feedback.opening else OPEN_CARDS
    newest = learner.feedback.order_by("pk").last()
    progress, change = progress_of(learner, practisable), latest and change_since(latest)
    return {
        "learner": learner,
        "own_run": solo_run(learner),
        "class_run": None if learner.classroom.study_id else open_run(learner.classroom),
        "allowed": allowed,
        "progress": progress,
        "feedback": feedback,
        "next_step": feedback and practisable.get(feedback.next_step),
        "first_cards": cards[:open_cards],
        "other_stages": by_stage(cards[open_cards:]),
        "change": change,
        "can_ask": progress.answers and (change or not latest),
        "is_pending": learner.feedback.filter(status=Feedback.Status.PENDING).exists(),
        "awaits_approval": latest and latest.release == Release.WAITING,
        "is_withheld": latest and latest.release == Release.WITHHELD,
        "has_failed": newest and newest.status == Feedback.Status.FAILED,
    }

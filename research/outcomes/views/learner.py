from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from classroom.models import Learner, Team
from classroom.people.access import holder_action, learner_required
from core.errors import Forbidden
from core.live import render_live
from core.text.typed import accept_text
from core.web.http import done
from research.outcomes.actions.answers import MAX_ANSWER_LENGTH, answer_question
from research.outcomes.actions.sittings import assign_forms
from research.outcomes.selectors import open_sitting_of, sittings_of, standing_answers


@require_safe
@learner_required
def home(request: HttpRequest, learner: Learner) -> HttpResponse:
    return render_live(
        request,
        topic=learner.topic,
        socket="/live/card/",
        page="research/outcomes/learner_page.html",
        fragment="research/outcomes/question.html",
        context=lambda: _context(learner),
        loaded=[learner.classroom],
    )


@holder_action
def answer(request: HttpRequest, holder: Team | Learner, sitting_id: int, question_id: int) -> HttpResponse:
    if not isinstance(holder, Learner):
        raise Forbidden(_("Use your own card for the test."))
    sitting = get_object_or_404(sittings_of(holder.classroom), pk=sitting_id)
    question = get_object_or_404(sitting.test.questions, pk=question_id)
    text = ""
    if "passes" not in request.POST:
        typed = request.POST.get("text", "")
        text = accept_text(typed, limit=MAX_ANSWER_LENGTH, if_empty=_("Write your answer first."))
    answer_question(sitting, holder, question, text)
    return done(request, "test:home")


def _context(learner: Learner) -> dict[str, Any]:
    context = {"learner": learner, "classroom": learner.classroom}
    if (sitting := open_sitting_of(learner.classroom)) is None:
        return context
    questions = sitting.test.questions.filter(form=assign_forms(sitting)[learner.pk])
    answers = standing_answers(sitting).filter(learner=learner)
    return {
        **context,
        "sitting": sitting,
        "question": questions.exclude(answers__in=answers).first(),
        "count": questions.count(),
        "needs_support": answers.filter(shows_distress=True).exists(),
    }

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_safe

from agents.calls.profiles import profile_for
from agents.feedback import actions, overview
from agents.feedback.selectors import change_since, fell_back, latest_feedback, policy_of
from agents.models import Release
from classroom.gate.views.desk.pages import render_for_teacher
from classroom.models import Classroom
from classroom.people.access import teacher_action, teacher_required, user_of
from core.errors import Refusal
from core.web.http import done, posted_numbers
from tracing.mastery.selectors import thresholds_of


@require_safe
@teacher_required
def home(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    def context() -> dict[str, Any]:
        entries = overview.entries_of(classroom)
        wordings, causes = overview.wording_rates(classroom)
        return {
            "entries": entries,
            "waiting": [
                each.feedback
                for each in entries
                if each.feedback and each.feedback.release == Release.WAITING
            ],
            "progress": overview.progress_in(classroom),
            "policy": policy_of(classroom),
            "has_model": not profile_for(classroom).is_placeholder,
            "wordings": wordings,
            "causes": causes,
            "agreement": overview.level_agreement(classroom),
        }

    return render_for_teacher(
        request, classroom, "agents/feedback/teacher_page.html", "agents/feedback/class.html", context
    )


@require_safe
@teacher_required
def learner(request: HttpRequest, classroom: Classroom, learner_id: int) -> HttpResponse:
    shown = get_object_or_404(classroom.learners, pk=learner_id)

    def context() -> dict[str, Any]:
        feedback = latest_feedback(shown)
        return {
            "learner": shown,
            "next_learner": classroom.learners.filter(
                sort_key__gt=shown.sort_key, feedback__isnull=False
            ).first(),
            "feedback": feedback,
            "change": feedback and change_since(feedback),
            "fell_back": feedback and fell_back([feedback]),
            "thresholds": thresholds_of(classroom),
        }

    return render_for_teacher(
        request, classroom, "agents/feedback/teacher_page.html", "agents/feedback/learner.html", context
    )


@teacher_action
def write(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    """For the posted learner, or else for the class."""
    learners = classroom.learners.all()
    if "learner" in request.POST:
        learners = learners.filter(pk__in=posted_numbers(request, "learner"))
    if not actions.request_feedback_for(learners, by=user_of(request)):
        raise Refusal(_("There is nothing new to write about. Feedback needs new answers."))
    return done(request, "class-feedback:home", classroom.pk)


@teacher_action
def review(request: HttpRequest, classroom: Classroom, approve: bool) -> HttpResponse:
    """Review only the posted ids, so that feedback written after the page loaded is not approved unread."""
    actions.review_feedback(
        classroom, posted_numbers(request, "feedback"), approve=approve, by=user_of(request)
    )
    return done(request, "class-feedback:home", classroom.pk)


@teacher_action
def policy(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    actions.set_policy(
        classroom,
        needs_approval="needs_approval" in request.POST,
        model_decides_level="model_decides_level" in request.POST,
        by=user_of(request),
    )
    return done(request, "class-feedback:home", classroom.pk)

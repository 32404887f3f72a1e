from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe

from classroom.access import teacher_required, user_of
from classroom.actions import answers, reviews, runs
from classroom.addresses import address_warning
from classroom.models import Answer, Classroom, PromptVersion, Review
from classroom.selectors.gate import open_run, work_by_wait
from classroom.selectors.lessons import current_lessons
from classroom.views.edits import carries_an_edit
from core.errors import Refusal
from core.http import done
from core.live import render_live


@require_safe
@teacher_required
def home(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    def page_context() -> dict[str, Any]:
        return {
            **admin.site.each_context(request),
            "title": classroom.name,
            "address_warning": address_warning(request, classroom),
        }

    def context() -> dict[str, Any]:
        run = open_run(classroom)
        return {
            "classroom": classroom,
            "run": run,
            "lessons": current_lessons(user_of(request)),
            "teams": work_by_wait(classroom, run) if run else [],
            "max_reason": reviews.MAX_REASON_LENGTH,
        }

    return render_live(
        request,
        topic=classroom.topic,
        socket=f"/live/desk/{classroom.pk}/",
        page="desk/page.html",
        fragment="desk/board.html",
        context=context,
        page_context=page_context,
    )


@require_POST
@teacher_required
def open_lesson(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    lessons = {str(lesson.pk): lesson for lesson in current_lessons(user_of(request))}
    lesson = lessons.get(request.POST.get("lesson", ""))
    if lesson is None:
        raise Refusal(_("Choose a lesson from the list."))
    runs.open_lesson(classroom, lesson, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@require_POST
@teacher_required
def close_lesson(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    runs.close_lesson(classroom, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@require_POST
@teacher_required
def review(request: HttpRequest, classroom: Classroom, prompt_id: int) -> HttpResponse:
    prompt = get_object_or_404(PromptVersion, pk=prompt_id, team__classroom=classroom)
    if carries_an_edit(request):
        reviews.refuse_edit(classroom, prompt, by=user_of(request))
    reviews.review_prompt(
        prompt,
        request.POST.get("decision", ""),
        by=user_of(request),
        tags=request.POST.getlist("tags"),
        reason=request.POST.get("reason", ""),
    )
    return done(request, "desk:home", classroom.pk)


@require_POST
@teacher_required
def take_back(request: HttpRequest, classroom: Classroom, review_id: int) -> HttpResponse:
    review = get_object_or_404(Review, pk=review_id, prompt__team__classroom=classroom)
    reviews.take_back_review(review, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@require_POST
@teacher_required
def retry(request: HttpRequest, classroom: Classroom, answer_id: int) -> HttpResponse:
    answer = get_object_or_404(Answer, pk=answer_id, prompt__team__classroom=classroom)
    answers.retry_answer(answer, by=user_of(request))
    return done(request, "desk:home", classroom.pk)

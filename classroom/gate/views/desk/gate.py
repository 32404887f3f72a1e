from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils.translation import gettext as _

from classroom.gate.actions import answers, prompts, reviews
from classroom.gate.views.edits import carries_an_edit
from classroom.lessons.actions import peers
from classroom.models import Answer, Classroom, PeerReturn, PromptVersion, Review
from classroom.people.access import teacher_action, user_of
from core.errors import Conflict
from core.web.http import done, posted_numbers


def _unedited_prompt(request: HttpRequest, classroom: Classroom, prompt_id: int) -> PromptVersion:
    prompts_here = PromptVersion.objects.filter(team__classroom=classroom)
    prompt = get_object_or_404(prompts_here.select_related("team", "submission__run__lesson"), pk=prompt_id)
    prompt.team.classroom = classroom
    if carries_an_edit(request):
        reviews.refuse_edit(classroom, prompt, by=user_of(request))
    return prompt


@teacher_action
def review(request: HttpRequest, classroom: Classroom, prompt_id: int) -> HttpResponse:
    reviews.review_prompt(
        _unedited_prompt(request, classroom, prompt_id),
        request.POST.get("decision", ""),
        by=user_of(request),
        tags=request.POST.getlist("tags"),
        reason=request.POST.get("reason", ""),
        starter=request.POST.get("starter", ""),
    )
    return done(request, "desk:home", classroom.pk)


@teacher_action
def take_back(request: HttpRequest, classroom: Classroom, review_id: int) -> HttpResponse:
    decision = get_object_or_404(Review, pk=review_id, prompt__team__classroom=classroom)
    reviews.take_back_review(decision, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def pass_several(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    """One that is left out stays on the desk, with its flag or with the other teacher's decision."""
    if carries_an_edit(request):
        reviews.refuse_edit(classroom, None, by=user_of(request))
    reviews.pass_prompts(classroom, posted_numbers(request, "prompts"), by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def take_back_several(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    if too_late := reviews.take_back_reviews(
        classroom, posted_numbers(request, "reviews"), by=user_of(request)
    ):
        message = _("Too late for %(count)d: the pupils have already seen the decision.")
        raise Conflict(message % {"count": len(too_late)})
    return done(request, "desk:home", classroom.pk)


@teacher_action
def release(request: HttpRequest, classroom: Classroom, prompt_id: int) -> HttpResponse:
    prompts.release_prompt(_unedited_prompt(request, classroom, prompt_id), by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def withdraw(request: HttpRequest, classroom: Classroom, prompt_id: int) -> HttpResponse:
    prompts.keep_back_prompt(_unedited_prompt(request, classroom, prompt_id), by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def release_peer_return(request: HttpRequest, classroom: Classroom, peer_return_id: int) -> HttpResponse:
    held = get_object_or_404(PeerReturn, pk=peer_return_id, submission__team__classroom=classroom)
    peers.release_peer_return(held, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def retry(request: HttpRequest, classroom: Classroom, answer_id: int) -> HttpResponse:
    answers.retry_answer(
        get_object_or_404(Answer, pk=answer_id, run__classroom=classroom), by=user_of(request)
    )
    return done(request, "desk:home", classroom.pk)


@teacher_action
def set_hidden(request: HttpRequest, classroom: Classroom, answer_id: int, hidden: bool) -> HttpResponse:
    answer = get_object_or_404(Answer, pk=answer_id, run__classroom=classroom)
    answers.set_answer_hidden(answer, hidden, by=user_of(request))
    return done(request, "desk:home", classroom.pk)

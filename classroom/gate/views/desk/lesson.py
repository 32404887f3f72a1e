from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from classroom.gate.access import team_by_key, writer_by_key
from classroom.gate.actions import screens
from classroom.lessons.actions import demonstrations, peers, runs
from classroom.lessons.selectors.lessons import lessons_to_open
from classroom.models import Classroom, Demonstration, Lesson, PromptVersion
from classroom.people.access import teacher_action, user_of
from classroom.people.actions import cards
from core.web.http import done, posted_numbers


@teacher_action
def open_lesson(request: HttpRequest, classroom: Classroom, lesson_id: int) -> HttpResponse:
    # An older version can be opened again where it was taught.
    taught = Lesson.objects.filter(pk=lesson_id, runs__classroom=classroom).first()
    lesson = taught or get_object_or_404(lessons_to_open(classroom, user_of(request)), pk=lesson_id)
    runs.open_lesson(classroom, lesson, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def close_lesson(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    runs.close_lesson(classroom, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def set_gate(request: HttpRequest, classroom: Classroom, run_id: int) -> HttpResponse:
    run = get_object_or_404(classroom.runs, pk=run_id)
    runs.set_gate(run, request.POST.get("gate", ""), by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def reopen_for_team(request: HttpRequest, classroom: Classroom, team_key: str, run_id: int) -> HttpResponse:
    run = get_object_or_404(classroom.runs, pk=run_id)
    runs.reopen_for(run, writer_by_key(classroom, team_key), by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def close_for_team(request: HttpRequest, classroom: Classroom, team_key: str) -> HttpResponse:
    runs.close_for_team(team_by_key(classroom, team_key), by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def preview(request: HttpRequest, classroom: Classroom, team_key: str) -> HttpResponse:
    cards.start_preview(request, team_by_key(classroom, team_key), by=user_of(request))
    return redirect("team:home")


@teacher_action
def set_paused(request: HttpRequest, classroom: Classroom, paused: bool) -> HttpResponse:
    screens.set_paused(classroom, paused, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def set_projected(
    request: HttpRequest, classroom: Classroom, prompt_id: int, projected: bool
) -> HttpResponse:
    prompt = get_object_or_404(PromptVersion, pk=prompt_id, team__classroom=classroom)
    screens.set_projected(prompt, projected, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def clear_projector(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    screens.clear_projector(classroom, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def deal(request: HttpRequest, classroom: Classroom, run_id: int) -> HttpResponse:
    run = get_object_or_404(classroom.runs, pk=run_id)
    peers.deal_prompts(run, by=user_of(request), absent=posted_numbers(request, "absent"))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def ask(request: HttpRequest, classroom: Classroom, run_id: int) -> HttpResponse:
    run = get_object_or_404(classroom.runs, pk=run_id)
    demonstrations.ask_demonstration(run, request.POST.get("text", ""), by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def release_own(request: HttpRequest, classroom: Classroom, demonstration_id: int) -> HttpResponse:
    demonstration = get_object_or_404(Demonstration, pk=demonstration_id, run__classroom=classroom)
    demonstrations.release_demonstration(demonstration, by=user_of(request))
    return done(request, "desk:home", classroom.pk)


@teacher_action
def publish(request: HttpRequest, classroom: Classroom, demonstration_id: int) -> HttpResponse:
    demonstration = get_object_or_404(Demonstration, pk=demonstration_id, run__classroom=classroom)
    demonstrations.publish_demonstration(demonstration, by=user_of(request))
    return done(request, "desk:home", classroom.pk)

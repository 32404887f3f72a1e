from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from classroom.gate import fragments
from classroom.gate.actions.answers import retry_answer
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import refuse_edit
from classroom.gate.views.edits import carries_an_edit
from classroom.lessons.actions import activities
from classroom.lessons.actions.peers import return_to_peer
from classroom.models import Answer, PeerReturn, Team
from classroom.people.access import is_preview, lesson_team_required, team_action
from classroom.safety.screening import warm_up
from core.live import render_live
from core.web.http import done, posted_numbers


@require_safe
@lesson_team_required
def home(request: HttpRequest, team: Team) -> HttpResponse:
    if "X-Revision" not in request.headers:
        warm_up()
    return render_live(
        request,
        topic=team.topic,
        socket="/live/team/",
        page="classroom/gate/team/page.html",
        fragment=fragments.TEAM_PAGE,
        context=lambda: fragments.team_context(team),
        loaded=[team.classroom],
        is_shared=True,
        page_context=lambda: {"is_preview": is_preview(request)},
    )


@team_action
def submit(request: HttpRequest, team: Team, run_id: int) -> HttpResponse:
    run = get_object_or_404(team.classroom.runs.select_related("lesson"), pk=run_id)
    if carries_an_edit(request):
        refuse_edit(team.classroom, None, by=team)
    submit_prompt(
        team,
        run,
        request.POST.get("text", ""),
        request_key=request.POST.get("request_key", ""),
        ticked=posted_numbers(request, "ticked"),
        is_question=request.POST.get("is_question") == "true",
    )
    return done(request, "team:home")


@team_action
def retry(request: HttpRequest, team: Team, answer_id: int) -> HttpResponse:
    retry_answer(get_object_or_404(Answer, pk=answer_id, prompt__team=team), by=team)
    return done(request, "team:home")


@team_action
def judge(request: HttpRequest, team: Team, answer_id: int, option: int) -> HttpResponse:
    answer = get_object_or_404(Answer, pk=answer_id, prompt__team=team)
    verdict, reason = request.POST.get("verdict", ""), request.POST.get("reason", "")
    activities.judge_option(team, answer, option, verdict=verdict, reason=reason)
    return done(request, "team:home")


@team_action
def reflect(request: HttpRequest, team: Team, run_id: int) -> HttpResponse:
    run = get_object_or_404(team.classroom.runs, pk=run_id)
    activities.write_reflection(team, run, request.POST.get("text", ""))
    return done(request, "team:home")


@team_action
def tag(request: HttpRequest, team: Team, run_id: int, prompt_id: int) -> HttpResponse:
    run = get_object_or_404(team.classroom.runs, pk=run_id)
    activities.tag_own_prompt(
        team, run, get_object_or_404(team.prompts, pk=prompt_id), request.POST.getlist("tags")
    )
    return done(request, "team:home")


@team_action
def peer_return(request: HttpRequest, team: Team, peer_return_id: int) -> HttpResponse:
    return_to_peer(
        team,
        get_object_or_404(PeerReturn, pk=peer_return_id, submission__team=team),
        tags=request.POST.getlist("tags"),
        reason=request.POST.get("reason", ""),
        starter=request.POST.get("starter", ""),
    )
    return done(request, "team:home")

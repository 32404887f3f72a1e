from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from classroom.gate.actions.answers import retry_answer
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import refuse_edit
from classroom.gate.views.edits import carries_an_edit
from classroom.lessons.actions import activities
from classroom.lessons.actions.peers import return_to_peer
from classroom.lessons.selectors.runs import current_run
from classroom.lessons.selectors.work import place_in_line, work_on_screens
from classroom.models import Answer, PeerReturn, PromptVersion, Team
from classroom.people.access import is_preview, team_action, team_required
from classroom.safety.screening import warm_up
from classroom.safety.selectors import is_offered_support
from core.live import render_live
from core.web.http import done, posted_numbers


@require_safe
@team_required
def home(request: HttpRequest, team: Team) -> HttpResponse:
    def context() -> dict[str, Any]:
        run = current_run(team)
        work = work_on_screens(run, [team])[0] if run else None
        latest = work.latest if work else None
        place = place_in_line(latest) if latest and latest.status == PromptVersion.Status.PENDING else None
        return {
            "team": team,
            "classroom": team.classroom,
            "run": run,
            "work": work,
            "place": place,
            "offers_support": is_offered_support(team),
        }

    if "X-Revision" not in request.headers:
        warm_up()
    return render_live(
        request,
        topic=team.topic,
        socket="/live/card/",
        page="classroom/gate/team/page.html",
        fragment="classroom/gate/team/lesson.html",
        context=context,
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

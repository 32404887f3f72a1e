from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_POST, require_safe

from classroom.access import team_required
from classroom.actions.answers import retry_answer
from classroom.actions.prompts import MAX_PROMPT_LENGTH, submit_prompt
from classroom.actions.reviews import refuse_edit
from classroom.models import Answer, Team
from classroom.selectors.gate import open_run, work_of
from classroom.views.edits import carries_an_edit
from core.http import done
from core.live import render_live


@require_safe
@team_required
def home(request: HttpRequest, team: Team) -> HttpResponse:
    def context() -> dict[str, Any]:
        run = open_run(team.classroom)
        return {"team": team, "run": run, "work": run and work_of(team, run), "max_prompt": MAX_PROMPT_LENGTH}

    return render_live(
        request,
        topic=team.topic,
        socket="/live/card/",
        page="team/page.html",
        fragment="team/lesson.html",
        context=context,
    )


@require_POST
@team_required
def submit(request: HttpRequest, team: Team, run_id: int) -> HttpResponse:
    run = get_object_or_404(team.classroom.runs, pk=run_id)
    if carries_an_edit(request):
        refuse_edit(team.classroom, None, by=team)
    submit_prompt(team, run, request.POST.get("text", ""), request_key=request.POST.get("request_key", ""))
    return done(request, "team:home")


@require_POST
@team_required
def retry(request: HttpRequest, team: Team, answer_id: int) -> HttpResponse:
    retry_answer(get_object_or_404(Answer, pk=answer_id, prompt__team=team), by=team)
    return done(request, "team:home")

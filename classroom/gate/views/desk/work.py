"""What pupils wrote, to read and to print. On screen it is also where text is hidden or erased."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from classroom.gate import selectors
from classroom.gate.access import team_by_key
from classroom.gate.paper import PrintedWriting
from classroom.gate.views.desk.pages import render_for_teacher
from classroom.lessons.selectors.drafts import Writing
from classroom.lessons.selectors.runs import runs_of
from classroom.lessons.selectors.work import work_in, work_on_screens
from classroom.models import Classroom
from classroom.people.access import teacher_required

PAGE = "classroom/gate/print/page.html"


@require_safe
@teacher_required
def portfolios(request: HttpRequest, classroom: Classroom, team_key: str = "") -> HttpResponse:
    chosen = team_by_key(classroom, team_key) if team_key else None

    def context() -> dict[str, Any]:
        everyone = list(selectors.teams_with_portfolios(classroom))
        teams = [chosen] if chosen else everyone
        all_work = [work for run in runs_of(classroom) for work in work_in(run, teams) if not work.is_empty]
        return {
            "teams": everyone,
            "portfolios": [(team, [PrintedWriting(w) for w in all_work if w.team == team]) for team in teams],
            "demonstrations": [] if chosen else selectors.demonstrations_in(classroom),
        }

    return render_for_teacher(request, classroom, PAGE, "classroom/gate/print/portfolios.html", context)


@require_safe
@teacher_required
def overview(request: HttpRequest, classroom: Classroom, run_id: int) -> HttpResponse:
    run = get_object_or_404(runs_of(classroom), pk=run_id)

    def context() -> dict[str, Any]:
        writings = [Writing(work) for work in work_on_screens(run, selectors.teams_for(run))]
        return {
            "run": run,
            "runs": runs_of(classroom),
            "writings": [each for each in writings if each.turns],
            "wrote_nothing": [each.work.team for each in writings if not each.turns],
        }

    return render_for_teacher(request, classroom, PAGE, "classroom/gate/print/overview.html", context)


@require_safe
@teacher_required
def drafts(request: HttpRequest, classroom: Classroom, run_id: int, team_key: str = "") -> HttpResponse:
    """One team's or learner's, or everyone's."""
    run = get_object_or_404(runs_of(classroom), pk=run_id)
    chosen = team_by_key(classroom, team_key) if team_key else None

    def context() -> dict[str, Any]:
        everyone = selectors.teams_for(run)
        later = everyone[everyone.index(chosen) + 1 :] if chosen in everyone else []
        return {
            "run": run,
            "writings": list(map(PrintedWriting, work_on_screens(run, [chosen] if chosen else everyone))),
            "next_team": later[0] if later else None,
        }

    return render_for_teacher(request, classroom, PAGE, "classroom/gate/print/drafts.html", context)

from functools import partial
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from classroom.gate import fragments, selectors
from classroom.lessons.selectors.lessons import lessons_to_open
from classroom.lessons.selectors.runs import is_any_lesson_open, open_run, runs_of
from classroom.lessons.selectors.work import work_in
from classroom.models import Classroom
from classroom.people.access import teacher_required, user_of
from classroom.people.addresses import address_warning
from classroom.safety.selectors import unseen_alerts
from core.live import presence, render_live
from core.live.pages import Context


@require_safe
@teacher_required
def home(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    def context() -> dict[str, Any]:
        run = open_run(classroom)
        return {
            **fragments.desk_context(classroom, run),
            "lessons": [] if run else lessons_to_open(classroom, user_of(request)),
            "taught": [] if run else classroom.runs.values_list("lesson", flat=True),
        }

    page = "classroom/gate/desk/page.html"
    return render_for_teacher(request, classroom, page, fragments.BOARD, context, shared_as="board")


@require_safe
@teacher_required
def lessons(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    def context() -> dict[str, Any]:
        runs = list(runs_of(classroom))
        return {
            "lessons": lessons_to_open(classroom, user_of(request)),
            "taught": [run.lesson_id for run in runs],
            "run": next((run for run in runs if run.closed_at is None), None),
            "closes_a_lesson": is_any_lesson_open(classroom),
            "closed_runs": [run for run in reversed(runs) if run.closed_at],
            "teams": list(classroom.teams.all()),
        }

    return render_for_teacher(
        request, classroom, "classroom/gate/desk/subpage.html", "classroom/gate/desk/lessons.html", context
    )


@require_safe
@teacher_required
def projector(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    page, context = "classroom/gate/projector/page.html", partial(fragments.projector_context, classroom)
    return render_for_teacher(
        request, classroom, page, fragments.PROJECTOR_SCREEN, context, shared_as="projector"
    )


@require_safe
@teacher_required
def portfolios(request: HttpRequest, classroom: Classroom, team_number: int | None = None) -> HttpResponse:
    """Everything that teams have written, to print. On screen it is also where text is hidden or erased."""
    teams = (
        [get_object_or_404(classroom.teams, number=team_number)] if team_number else [*classroom.teams.all()]
    )

    def context() -> dict[str, Any]:
        all_work = [work for run in runs_of(classroom) for work in work_in(run, teams) if not work.is_empty]
        return {
            "portfolios": [(team, [work for work in all_work if work.team == team]) for team in teams],
            "demonstrations": [] if team_number else selectors.demonstrations_in(classroom),
        }

    return render_for_teacher(
        request,
        classroom,
        "classroom/gate/print/portfolio_page.html",
        "classroom/gate/print/portfolios.html",
        context,
    )


@require_safe
@teacher_required
def connections(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    """Connected devices by team number. The desk polls this, so that connections do not redraw it."""
    return JsonResponse({team.number: presence.device_count(team.topic) for team in classroom.teams.all()})


def render_for_teacher(
    request: HttpRequest,
    classroom: Classroom,
    page: str,
    fragment: str,
    context: Context,
    *,
    shared_as: str = "",
) -> HttpResponse:
    """`shared_as` names the socket that sends this fragment, if one does."""
    return render_live(
        request,
        topic=classroom.topic,
        socket=f"/live/desk/{classroom.pk}/{shared_as}/" if shared_as else f"/live/desk/{classroom.pk}/",
        is_shared=bool(shared_as),
        page=page,
        fragment=fragment,
        loaded=[classroom],
        context=lambda: {"classroom": classroom, "alerts": unseen_alerts(classroom), **context()},
        page_context=lambda: {
            **admin.site.each_context(request),
            "title": classroom.name,
            "address_warning": address_warning(request, classroom),
            "teams": classroom.teams.all(),
        },
    )

from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from classroom.gate import selectors
from classroom.lessons.selectors.lessons import lessons_to_open
from classroom.lessons.selectors.runs import is_any_lesson_open, open_run, published_demonstration, runs_of
from classroom.lessons.selectors.work import work_in
from classroom.models import Classroom, Mode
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
        cards = selectors.desk_cards(classroom, run)
        judging = list(run.of_all_versions().order_by("pk")) if run and run.mode == Mode.JUDGE else []
        return {
            "run": run,
            "cards": cards,
            "is_dealt": any(card.work.dealt for card in cards if card.work and card.work.run == run),
            "projected": selectors.projected_prompts(classroom, run),
            "demonstrations": list(selectors.demonstrations_in(classroom).filter(run__in=judging)),
            "first_run_id": judging[0].pk if judging else None,
            "lessons": [] if run else lessons_to_open(classroom, user_of(request)),
            "closes_a_lesson": run is not None or is_any_lesson_open(classroom),
            "taught": [] if run else classroom.runs.values_list("lesson", flat=True),
        }

    return render_for_teacher(
        request, classroom, "classroom/gate/desk/page.html", "classroom/gate/desk/board.html", context
    )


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
    def context() -> dict[str, Any]:
        run = open_run(classroom)
        return {
            "run": run,
            "prompts": selectors.projected_prompts(classroom, run),
            "demonstration": published_demonstration(run) if run else None,
        }

    return render_for_teacher(
        request,
        classroom,
        "classroom/gate/projector/page.html",
        "classroom/gate/projector/screen.html",
        context,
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
    """Devices by team number. The desk polls this, so that comings and goings redraw nothing else."""
    return JsonResponse(
        {team.number: presence.device_count(team.topic) for team in selectors.teams_of(classroom)}
    )


def render_for_teacher(
    request: HttpRequest, classroom: Classroom, page: str, fragment: str, context: Context
) -> HttpResponse:
    return render_live(
        request,
        topic=classroom.topic,
        socket=f"/live/desk/{classroom.pk}/",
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

from functools import partial
from typing import Any

from django.contrib import admin
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.http import require_safe

from classroom.gate import fragments
from classroom.lessons.selectors.lessons import lessons_to_open
from classroom.lessons.selectors.runs import is_any_lesson_open, last_closed_run, open_run, runs_of
from classroom.models import Classroom, Team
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
            "last_closed": None if run else last_closed_run(classroom),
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
            # Unsaved, since a learner who is new to the class has no solo team yet.
            "solo_teams": [Team(learner=learner) for learner in classroom.learners.all()],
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
def connections(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    """Connected devices by `Team.key`. The desk polls this, so that connections do not redraw it."""
    teams = Team.with_solo.filter(classroom=classroom)
    return JsonResponse({team.key: presence.device_count(team.topic) for team in teams})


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
        },
    )

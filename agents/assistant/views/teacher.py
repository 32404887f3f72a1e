"""The teacher reads what her classroom asks the library."""

from typing import Any

from django.core.paginator import Paginator
from django.db.models import Count, Max, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from agents.assistant.access import usable_libraries
from agents.assistant.actions.conversations import set_answer_hidden
from agents.assistant.views.exchanges import exchanges_in
from agents.models import Turn
from classroom.gate.views.desk.pages import render_for_teacher
from classroom.models import Classroom
from classroom.people.access import teacher_action, teacher_required, user_of
from classroom.safety.actions import redaction
from classroom.safety.redactable import flagged
from core.web.http import done

THREADS_A_PAGE = 30
PAGE = "agents/assistant/teacher_page.html"

_KEPT = Q(turns__redacted_at=None)
_FLAGGED = _KEPT & flagged("turns__")
_UNANSWERED = _KEPT & Q(turns__state=Turn.State.READY, turns__answerable=False, turns__calculations=[])


@require_safe
@teacher_required
def home(request: HttpRequest, classroom: Classroom) -> HttpResponse:
    only = request.GET.get("only", "")

    def context() -> dict[str, Any]:
        threads = classroom.threads.select_related("library", "team", "learner").annotate(
            questions=Count("turns"),
            flagged=Count("turns", filter=_FLAGGED),
            unanswered=Count("turns", filter=_UNANSWERED),
            hidden=Count("turns", filter=_KEPT & Q(turns__hidden_at__isnull=False)),
            latest_id=Max("turns"),
        )
        wanted = only if only in ("flagged", "unanswered") else "questions"
        listed: QuerySet[Any] = threads.filter(**{f"{wanted}__gt": 0}).order_by("-latest_id")
        page = Paginator(listed, THREADS_A_PAGE).get_page(request.GET.get("sheet"))
        latest = Turn.objects.in_bulk([each.latest_id for each in page])
        return {
            "libraries": usable_libraries(classroom),
            "wanted": wanted,
            "page": page,
            "rows": [(each, latest[each.latest_id]) for each in page],
        }

    return render_for_teacher(request, classroom, PAGE, "agents/assistant/threads.html", context)


@require_safe
@teacher_required
def thread(request: HttpRequest, classroom: Classroom, thread_id: int) -> HttpResponse:
    shown = get_object_or_404(classroom.threads, pk=thread_id)
    return render_for_teacher(
        request,
        classroom,
        PAGE,
        "agents/assistant/thread.html",
        lambda: {"thread": shown, "exchanges": exchanges_in(shown)},
    )


@teacher_action
def set_hidden(request: HttpRequest, classroom: Classroom, turn_id: int, hidden: bool) -> HttpResponse:
    turn = get_object_or_404(Turn, pk=turn_id, thread__classroom=classroom)
    set_answer_hidden(turn, hidden, by=user_of(request))
    return done(request, "conversations:thread", classroom.pk, turn.thread_id)


@teacher_action
def erase(request: HttpRequest, classroom: Classroom, turn_id: int) -> HttpResponse:
    turn = get_object_or_404(Turn, pk=turn_id, thread__classroom=classroom)
    redaction.erase(turn, by=user_of(request))
    return done(request, "conversations:thread", classroom.pk, turn.thread_id)

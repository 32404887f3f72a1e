"""A team's or a learner's conversation with a library."""

from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_safe

from agents.assistant.access import known_libraries, require_usable, threads_of, usable_libraries
from agents.assistant.actions import conversations
from agents.assistant.views.closed import says_when_closed
from agents.assistant.views.exchanges import exchanges_in, with_first_question
from agents.assistant.views.suggestions import suggestions_for
from agents.calls.profiles import profile_for
from agents.models import Thread, Turn
from classroom.gate.views.hints import prompt_hint
from classroom.models import Activity, Learner, Team
from classroom.people.access import holder_action, holder_required, is_preview
from classroom.people.study_rules import allows
from classroom.safety.selectors import is_offered_support
from core.language import Reader
from core.live import render_live
from core.web.http import done
from knowledge.library.models import Library, Status

Owner = Team | Learner

hint = holder_action(prompt_hint)


@require_safe
@holder_required
def conversation(
    request: HttpRequest, owner: Owner, library_id: int, thread_id: int | None = None
) -> HttpResponse:
    """Without a thread's id the page follows the newest one, so that a team's tablets stay together."""
    if not allows(owner.classroom, Activity.LIBRARY):
        return redirect("team:home" if isinstance(owner, Team) else "learner:home")
    library = get_object_or_404(known_libraries(owner.classroom), pk=library_id)

    def is_open() -> bool:
        return usable_libraries(owner.classroom).filter(pk=library.pk).exists()

    def context() -> dict[str, Any]:
        if not is_open():
            return {"owner": owner, "classroom": owner.classroom, "library": library, "is_closed": True}
        threads = _threads(owner, library)
        thread = _chosen(threads, thread_id)
        exchanges = exchanges_in(thread) if thread else []
        latest = exchanges[-1].turn if exchanges else None
        # Suggestions repeat what the last answer listed, so they are dropped if it is hidden or outdated.
        is_withdrawn = latest and (latest.hidden_at or latest.is_outdated)
        return {
            "owner": owner,
            "classroom": owner.classroom,
            "library": library,
            "lacks_calculators": not allows(owner.classroom, Activity.CALCULATORS),
            "thread": thread,
            "exchanges": exchanges,
            "latest": latest,
            "is_waiting": latest and latest.state == Turn.State.WAITING,
            "suggestions": None if is_withdrawn else suggestions_for(library, latest),
            "other_threads": [each for each in with_first_question(threads) if each != thread],
            "documents": library.documents.filter(status=Status.READY).only("name", "library"),
            "offers_support": is_offered_support(owner),
        }

    if "X-Revision" not in request.headers:  # The models load while the first question is being typed.
        Reader(settings.READING_MODELS).warm_up(with_support=not profile_for(owner.classroom).is_placeholder)
    response = render_live(
        request,
        topic=owner.topic,
        socket="/live/card/",
        page="agents/assistant/chat_page.html",
        fragment="agents/assistant/chat.html",
        context=context,
        loaded=[owner.classroom],
        page_context=lambda: {"is_preview": is_preview(request), "is_team": isinstance(owner, Team)},
    )
    # Only on a full page load: a live page treats any status but 200 as a lost connection.
    if "X-Revision" not in request.headers and not is_open():
        response.status_code = HTTPStatus.FORBIDDEN
    return response


@holder_action
@says_when_closed
def ask(request: HttpRequest, owner: Owner, library_id: int, thread_id: int | None = None) -> HttpResponse:
    library = _library(owner, library_id)
    with transaction.atomic():  # A refused question leaves no empty conversation behind.
        thread = _chosen(_threads(owner, library), thread_id) or _start(owner, library)
        conversations.ask(
            thread, request.POST.get("question", ""), request_key=request.POST.get("request_key", "")
        )
    return done(request, "library:thread", library.pk, thread.pk)


@holder_action
@says_when_closed
def start(request: HttpRequest, owner: Owner, library_id: int) -> HttpResponse:
    _start(owner, _library(owner, library_id))
    return done(request, "library:chat", library_id)


def _library(owner: Owner, library_id: int) -> Library:
    library = get_object_or_404(known_libraries(owner.classroom), pk=library_id)
    require_usable(library, owner.classroom)
    return library


def _threads(owner: Owner, library: Library) -> QuerySet[Thread]:
    return threads_of(owner).filter(library=library).order_by("-pk")


def _chosen(threads: QuerySet[Thread], thread_id: int | None) -> Thread | None:
    return threads.first() if thread_id is None else get_object_or_404(threads, pk=thread_id)


def _start(owner: Owner, library: Library) -> Thread:
    if isinstance(owner, Team):
        return conversations.start_thread(library, team=owner)
    return conversations.start_thread(library, learner=owner)

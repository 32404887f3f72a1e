"""A teacher tries her library as a pupil would. The conversation is kept in her session only."""

from dataclasses import asdict
from typing import Any
from urllib.parse import urlencode

from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import translation
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from agents.assistant.actions.conversations import accept_question
from agents.assistant.answers import Source
from agents.assistant.language import language_of
from agents.assistant.memory import Memory
from agents.assistant.respond import respond_to_teacher
from agents.assistant.views.exchanges import Link, Reply, reply_of
from agents.assistant.views.sources import LONGEST_LINKED_QUOTE
from agents.models import DocumentState, Turn
from classroom.people.access import user_of
from core.errors import Refusal
from knowledge.library.access import libraries_of
from knowledge.library.models import Document, Library

SESSION_KEY = "library-trial"
TURNS_KEPT = 5

Tried = dict[str, Any]


@admin.site.admin_view
@require_http_methods(["GET", "HEAD", "POST"])
def try_library(request: HttpRequest, library_id: int) -> HttpResponse:
    library = get_object_or_404(libraries_of(user_of(request)), pk=library_id)
    trial = request.session.get(SESSION_KEY, {})
    turns: list[Tried] = trial["turns"] if trial.get("library") == library.pk else []
    question, error = request.POST.get("question", ""), ""
    if request.method == "POST":
        try:
            turns = [] if "restart" in request.POST else [*turns, _answer(library, question, turns)]
        except Refusal as refusal:
            error = str(refusal)
        else:
            request.session[SESSION_KEY] = {"library": library.pk, "turns": turns[-TURNS_KEPT:]}
            return redirect(f"{request.path}#latest")
    context = {
        **admin.site.each_context(request),
        "title": _("Try a question"),
        "library": library,
        "exchanges": [_shown(tried) for tried in turns],
        "question": question,
        "error": error,
    }
    return render(request, "agents/assistant/trial.html", context)


def _answer(library: Library, question: str, earlier: list[Tried]) -> Tried:
    question = accept_question(question)
    language = language_of(question, default=(translation.get_language() or "en")[:2])
    memory = Memory.from_json(earlier[-1]["memory"]) if earlier else Memory()
    answer = respond_to_teacher(library, question, memory, language)
    return {
        **asdict(answer),
        "claims": answer.numbered_claims,
        "sources": [asdict(source) for source in answer.sources],
        "question": question,
        "language": language,
    }


def _shown(tried: Tried) -> tuple[Tried, Reply, dict[str, Any]]:
    links = {number: _link(number, Source(**each)) for number, each in enumerate(tried["sources"], start=1)}
    labels = {
        "writer": Turn.Writer(tried["writer"]).label,
        "fallback": tried["fallback"] and Turn.Fallback(tried["fallback"]).label,
    }
    return tried, reply_of(tried["claims"], tried["calculations"], links), labels


def _link(number: int, source: Source) -> Link:
    place = {"page": source.page, "paragraph": source.paragraph, "quote": source.quote[:LONGEST_LINKED_QUOTE]}
    query = urlencode({name: value for name, value in place.items() if value})
    document = Document.objects.filter(pk=source.document_id).first()
    url = f"{reverse('library:document', args=[document.pk])}?{query}" if document else ""
    return Link(number, source, url, DocumentState.of(document))

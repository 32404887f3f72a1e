"""The documents themselves, for a pupil with a card or a teacher who is signed in."""

from pathlib import PurePath

from django.db.models import Q, QuerySet
from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe

from agents.assistant.access import known_libraries, require_usable, threads_of, usable_libraries
from agents.assistant.views.closed import says_when_closed
from agents.models import Citation, Thread
from classroom.models import User
from classroom.people.access import card_of, classrooms_of
from core.errors import Forbidden, NotNow
from knowledge.library.access import libraries_of
from knowledge.library.models import Document, Library, Status
from knowledge.library.versions import is_left_behind
from knowledge.library.viewer.sheets import Place, sheet_of

PICTURE_KEPT_SECONDS = 60 * 60
# In an address, Hangul takes nine bytes a character, and servers refuse more than 8,000.
LONGEST_LINKED_QUOTE = 700


class Reader:
    """Whoever is at this browser. A teacher who is trying a card is both a teacher and its holder."""

    def __init__(self, request: HttpRequest) -> None:
        card, user = card_of(request), request.user
        self.holder = card.holder if card else None
        self.teacher = user if isinstance(user, User) and user.is_staff else None
        if self.holder and self.holder.classroom.is_paused and not self.teacher:
            raise NotNow(_("Your teacher has paused the screens."))

    def citation(self, pk: int) -> Citation:
        if cited := self._citations().filter(pk=pk).select_related("turn__thread", "document").first():
            return cited
        own = Citation.objects.filter(turn__thread__in=self.holder.threads.all() if self.holder else [])
        self._require_usable(get_object_or_404(own, pk=pk).turn.thread.library)
        raise Forbidden(_("The teacher has hidden this answer."))

    def document(self, pk: int) -> Document:
        """A pupil reads a replaced document only where one of their own answers cited it."""
        stored = Document.objects.exclude(file="").filter(pk=pk)
        if self.teacher and (managed := stored.filter(library__in=libraries_of(self.teacher)).first()):
            return managed
        opened = usable_libraries(self.holder.classroom) if self.holder else []
        cited = self._citations().values("document")
        shown = stored.filter(Q(library__in=opened, status=Status.READY) | Q(pk__in=cited)).first()
        if shown and not is_left_behind(shown):
            return shown
        known = known_libraries(self.holder.classroom) if self.holder else []
        self._require_usable(get_object_or_404(stored, library__in=known).library)
        raise Http404

    def _citations(self) -> QuerySet[Citation]:
        own = threads_of(self.holder) if self.holder else []
        taught = classrooms_of(self.teacher) if self.teacher else []
        return Citation.objects.filter(
            Q(turn__thread__in=own, turn__hidden_at=None) | Q(turn__thread__classroom__in=taught)
        )

    def _require_usable(self, library: Library) -> None:
        if self.holder:
            require_usable(library, self.holder.classroom)

    def way_back_to_thread(self, thread: Thread) -> str:
        if self.holder and threads_of(self.holder).filter(pk=thread.pk).exists():
            if not threads_of(self.holder).filter(library=thread.library, pk__gt=thread.pk).exists():
                return reverse("library:chat", args=[thread.library_id])
            return reverse("library:thread", args=[thread.library_id, thread.pk])
        return reverse("conversations:thread", args=[thread.classroom_id, thread.pk])

    def way_back_to_library(self, library: Library) -> str:
        if self.holder and usable_libraries(self.holder.classroom).filter(pk=library.pk).exists():
            return reverse("library:chat", args=[library.pk])
        return reverse("try-library", args=[library.pk])


@require_safe
@never_cache
@says_when_closed
def citation(request: HttpRequest, citation_id: int) -> HttpResponse:
    reader = Reader(request)
    cited = reader.citation(citation_id)
    back = f"{reader.way_back_to_thread(cited.turn.thread)}#turn-{cited.turn_id}"
    if cited.document is None or is_left_behind(cited.document):
        return render(request, "agents/assistant/source_gone.html", {"citation": cited, "back": back})
    place = Place(cited.quote, cited.page, cited.paragraph)
    return _show(request, cited.document, place, citation=cited, back=back)


@require_safe
@never_cache
@says_when_closed
def document(request: HttpRequest, document_id: int) -> HttpResponse:
    """Show the document with `?quote=` highlighted if it is found. The parameter is never echoed."""
    reader = Reader(request)
    shown = reader.document(document_id)
    quote = request.GET.get("quote", "")[:LONGEST_LINKED_QUOTE]
    place = Place(quote, _number(request, "page"), _number(request, "paragraph"))
    return _show(request, shown, place, back=reader.way_back_to_library(shown.library))


@require_safe
@says_when_closed
@cache_control(private=True, max_age=PICTURE_KEPT_SECONDS)
def picture(request: HttpRequest, document_id: int, number: int) -> HttpResponse:
    from knowledge.library.viewer import pdf

    shown = Reader(request).document(document_id)
    if not (_is_pdf(shown) and 1 <= number <= (shown.page_count or 0)):
        raise Http404
    return HttpResponse(pdf.picture(_bytes_of(shown), number), content_type="image/png")


@require_safe
@never_cache
@says_when_closed
def original(request: HttpRequest, document_id: int) -> HttpResponseBase:
    shown = Reader(request).document(document_id)
    if not _is_stored(shown):
        raise Http404
    return FileResponse(shown.file.open("rb"), as_attachment=True, filename=shown.name)


def _show(request: HttpRequest, shown: Document, place: Place, **context: object) -> HttpResponse:
    from knowledge.library.viewer import pdf

    if (sheet := sheet_of(shown, place, _number(request, "sheet"))) is None:
        raise Http404
    if _is_pdf(shown):
        quote = place.quote if sheet.is_cited else ""
        context["overlay"] = pdf.overlay(_bytes_of(shown), sheet.number, quote)
    return render(request, "agents/assistant/source.html", {"document": shown, "sheet": sheet, **context})


def _number(request: HttpRequest, name: str) -> int | None:
    value = request.GET.get(name, "")
    if value and not (value.isdecimal() and len(value) < 10):
        raise Http404
    return int(value) if value else None


def _is_stored(shown: Document) -> bool:
    """A database restored without its uploads still has the text."""
    return shown.file.storage.exists(str(shown.file))


def _is_pdf(shown: Document) -> bool:
    return bool(shown.page_count) and PurePath(shown.name).suffix.lower() == ".pdf" and _is_stored(shown)


def _bytes_of(shown: Document) -> bytes:
    with shown.file.open("rb") as file:
        return file.read()

"""Library conversations as records, searchable across classrooms. The live pages are for reading them."""

from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html
from django.utils.text import Truncator
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline

from agents.models import Citation, Thread, Turn
from classroom.people.admin.base import ClassroomFilter, ReadOnly, RecordAdmin


def _link_to(thread: Thread) -> str:
    url = reverse("conversations:thread", args=[thread.classroom_id, thread.pk])
    return format_html('<a class="link" href="{}">{}</a>', url, _("Read the conversation"))


class LibraryFilter(admin.RelatedOnlyFieldListFilter):
    """Django ignores a filter with one choice, and a library's page links to this one."""

    def has_output(self) -> bool:
        return True


class TurnInline(ReadOnly, TabularInline):
    model = Turn
    fields = ["number", "question", "state", "writer", "created_at"]
    show_change_link = True


class CitationInline(ReadOnly, TabularInline):
    model = Citation
    fields = ["number", "file", "page", "heading", "paragraph", "quote"]


@admin.register(Thread)
class ThreadAdmin(RecordAdmin):
    list_display = ["__str__", "classroom", "created_at", "conversation"]
    list_filter = [
        ("classroom", ClassroomFilter),
        ("library", LibraryFilter),
        "created_at",
    ]
    list_select_related = ["classroom", "library", "team", "learner"]
    search_fields = ["turns__question", "library__name", "learner__code"]
    readonly_fields = ["conversation"]
    inlines = [TurnInline]

    @admin.display(description=_("conversation"))
    def conversation(self, thread: Thread) -> str:
        return _link_to(thread)


@admin.register(Turn)
class TurnAdmin(RecordAdmin):
    classroom_path = Turn.classroom_path
    list_display = ["beginning", "classroom_name", "answerable", "writer", "created_at", "conversation"]
    list_filter = [(classroom_path, ClassroomFilter), "answerable", "writer", "fallback", "shows_distress"]
    list_select_related = ["thread__classroom"]
    search_fields = ["question", "answer"]
    ordering = ["-pk"]
    exclude = ["claims", "calculations", "activity"]
    readonly_fields = ["conversation"]
    inlines = [CitationInline]

    @admin.display(description=_("question"))
    def beginning(self, turn: Turn) -> str:
        return Truncator(turn.question).chars(60) or str(_("(erased by the teacher)"))

    @admin.display(description=_("conversation"))
    def conversation(self, turn: Turn) -> str:
        return _link_to(turn.thread)

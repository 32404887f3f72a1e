from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin, StackedInline
from unfold.decorators import action

from classroom.access import user_of
from classroom.admin.base import ClassroomFilter, OpenToTeachers, ReadOnly, add_inline
from classroom.models import Classroom
from core.uploads import upload_page
from knowledge import graph
from knowledge.access import check_may_change, may_change
from knowledge.actions import assign_curriculum, import_graph
from knowledge.forms import ClassroomCurriculumForm, GraphUploadForm
from knowledge.models import DEFAULT_CURRICULUM, ClassroomCurriculum, Concept, Curriculum, Prerequisite
from knowledge.selectors import cycles_in


class GraphAdmin(ReadOnly, ModelAdmin):
    """Graphs come in by upload, which each of their lists offers."""

    actions_list = ["upload"]
    list_per_page = 50

    @action(description=_("Import a graph"), url_path="upload", icon="upload")
    def upload(self, request: HttpRequest) -> HttpResponse:
        return upload_page(
            self,
            request,
            GraphUploadForm(request.POST or None, request.FILES or None, user=user_of(request)),
            title=gettext("Import a graph"),
            examples={
                gettext("File of concepts"): gettext(
                    "id,name,grade\nm1,Equivalent fractions,5\nm2,Adding fractions,5"
                ),
                gettext("File of prerequisites"): gettext("prerequisite,concept\nm1,m2"),
            },
            save=lambda data: _import(request, data),
        )


def _import(request: HttpRequest, data: dict[str, Any]) -> HttpResponse:
    check_may_change(user_of(request), data["curriculum"])
    report = import_graph(
        data["concepts"].data,
        data["edges"].data,
        curriculum_name=data["curriculum"],
        file_names=(data["concepts"].name, data["edges"].name),
        replace_edges=data["replace_edges"],
    )
    for classroom in data["classrooms"]:
        assign_curriculum(classroom, report.curriculum)
    messages.success(request, report.summary())
    for warning in report.warnings():
        messages.warning(request, warning)
    return redirect(_concepts_url(report.curriculum))


def _concepts_url(curriculum: Curriculum) -> str:
    return reverse("admin:knowledge_concept_changelist", query={"curriculum__id__exact": curriculum.pk})


def _links(found: list[graph.Found]) -> str:
    links = ((reverse("admin:knowledge_concept_change", args=[f.node.pk]), f.node.local_name) for f in found)
    return format_html_join(", ", '<a class="text-primary-600" href="{}">{}</a>', links) or "-"


@admin.register(Curriculum)
class CurriculumAdmin(GraphAdmin):
    list_display = ["name", "concept_count", "edge_count"]
    list_filter = [("classroom_links__classroom", ClassroomFilter)]
    search_fields = ["name"]
    readonly_fields = ["concept_count", "edge_count", "cycles"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Curriculum]:
        edges = Prerequisite.objects.filter(concept__curriculum=OuterRef("pk")).values("concept__curriculum")
        curricula = super().get_queryset(request)
        return curricula.annotate(
            concept_total=Count("concepts", distinct=True),
            edge_total=Subquery(edges.annotate(total=Count("pk")).values("total")),
        ).order_by("name")

    def has_change_permission(self, request: HttpRequest, obj: Curriculum | None = None) -> bool:
        # Classrooms find `default` by its name.
        return obj is not None and obj.name != DEFAULT_CURRICULUM and may_change(user_of(request), obj.name)

    @admin.display(description=_("concepts"), ordering="concept_total")
    def concept_count(self, curriculum: Any) -> str:
        link = '<a class="text-primary-600" href="{}">{}</a>'
        return format_html(link, _concepts_url(curriculum), curriculum.concept_total)

    @admin.display(description=_("prerequisites"), ordering="edge_total")
    def edge_count(self, curriculum: Any) -> int:
        return curriculum.edge_total or 0

    @admin.display(description=_("cycles"))
    def cycles(self, curriculum: Curriculum) -> str:
        return format_html_join("", "<p>{}</p>", ([" ↔ ".join(ids)] for ids in cycles_in(curriculum))) or "-"


@admin.register(Concept)
class ConceptAdmin(GraphAdmin):
    list_display = ["name", "code", "grade", "curriculum", "in_graph"]
    list_filter = ["curriculum", "grade", "is_placeholder"]
    list_select_related = ["curriculum"]
    search_fields = ["code", "name", "name_en", "standard"]
    ordering = ["curriculum", "code"]
    readonly_fields = ["curriculum", "code", "in_graph", "learned_first", "leads_to"]
    fields = [*readonly_fields, "name", "name_en", "description", "grade", "standard"]

    def has_change_permission(self, request: HttpRequest, obj: Concept | None = None) -> bool:
        return obj is not None and may_change(user_of(request), obj.curriculum.name)

    @admin.display(description=_("in the graph"), boolean=True, ordering="is_placeholder")
    def in_graph(self, concept: Concept) -> bool:
        return not concept.is_placeholder

    @admin.display(description=_("learned first"))
    def learned_first(self, concept: Concept) -> str:
        return _links(graph.get_prerequisites(concept.pk))

    @admin.display(description=_("leads to"))
    def leads_to(self, concept: Concept) -> str:
        return _links(graph.get_advanced_concepts(concept.pk))


@admin.register(Prerequisite)
class PrerequisiteAdmin(GraphAdmin):
    list_display = ["prerequisite", "concept", "concept__curriculum"]
    list_filter = ["concept__curriculum"]
    list_select_related = ["prerequisite", "concept__curriculum"]
    search_fields = ["prerequisite__code", "prerequisite__name", "concept__code", "concept__name"]
    ordering = ["concept__code", "prerequisite__code"]

    def has_delete_permission(self, request: HttpRequest, obj: Prerequisite | None = None) -> bool:
        """Deleting an edge is how a cycle is broken. Django asks again for each edge selected."""
        return obj is None or may_change(user_of(request), obj.concept.curriculum.name)


class ClassroomCurriculumInline(OpenToTeachers, StackedInline):
    model = ClassroomCurriculum
    form = ClassroomCurriculumForm
    extra = 1
    hide_title = True


add_inline(Classroom, ClassroomCurriculumInline)

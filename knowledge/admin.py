from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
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
from knowledge.access import concepts_of, curricula_of, may_change
from knowledge.actions import import_graph
from knowledge.forms import ClassroomCurriculumForm, CurriculumForm, GraphUploadForm
from knowledge.models import DEFAULT_CURRICULUM, ClassroomCurriculum, Concept, Curriculum, Prerequisite
from knowledge.selectors import cycles_in


class CurriculumFilter(admin.RelatedFieldListFilter):
    """Use as `(path, CurriculumFilter)`. Django's own filter would name every teacher's curricula."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        return list(curricula_of(user_of(request)).values_list("pk", "name"))

    def has_output(self) -> bool:
        return True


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
    report = import_graph(
        data["concepts"].data,
        data["edges"].data,
        curriculum_name=data["curriculum"],
        file_names=(data["concepts"].name, data["edges"].name),
        replace_edges=data["replace_edges"],
        classrooms=data["classrooms"],
        by=user_of(request),
    )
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
    form = CurriculumForm
    list_display = ["name", "owner", "concept_count", "edge_count"]
    list_select_related = ["owner"]
    list_filter = [("classroom_links__classroom", ClassroomFilter)]
    search_fields = ["name"]
    readonly_fields = ["concept_count", "edge_count", "cycles"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Curriculum]:
        edges = Prerequisite.objects.filter(concept__curriculum=OuterRef("pk")).values("concept__curriculum")
        user = user_of(request)
        return (
            curricula_of(user)
            .annotate(
                concept_total=Count("concepts", filter=Q(concepts__in=concepts_of(user)), distinct=True),
                edge_total=Subquery(edges.annotate(total=Count("pk")).values("total")),
            )
            .order_by("name")
        )

    def has_change_permission(self, request: HttpRequest, obj: Curriculum | None = None) -> bool:
        # Classrooms find `default` by its name.
        return obj is not None and obj.name != DEFAULT_CURRICULUM and may_change(user_of(request), obj)

    def get_readonly_fields(self, request: HttpRequest, obj: Curriculum | None = None) -> list[str]:
        return self.readonly_fields if user_of(request).is_superuser else ["owner", *self.readonly_fields]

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
    list_filter = [("curriculum", CurriculumFilter), "grade", "is_placeholder"]
    list_select_related = ["curriculum"]
    search_fields = ["code", "name", "name_en", "standard"]
    ordering = ["curriculum", "code"]
    readonly_fields = ["curriculum", "code", "in_graph", "learned_first", "leads_to"]
    fields = [*readonly_fields, "name", "name_en", "description", "grade", "standard"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Concept]:
        return concepts_of(user_of(request))

    def has_change_permission(self, request: HttpRequest, obj: Concept | None = None) -> bool:
        return obj is not None and may_change(user_of(request), obj.curriculum)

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
    list_filter = [("concept__curriculum", CurriculumFilter)]
    list_select_related = ["prerequisite", "concept__curriculum"]
    search_fields = ["prerequisite__code", "prerequisite__name", "concept__code", "concept__name"]
    ordering = ["concept__code", "prerequisite__code"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Prerequisite]:
        return super().get_queryset(request).filter(concept__curriculum__in=curricula_of(user_of(request)))

    def has_delete_permission(self, request: HttpRequest, obj: Prerequisite | None = None) -> bool:
        """Deleting an edge is how a cycle is broken. Django asks again for each edge selected."""
        return obj is None or may_change(user_of(request), obj.concept.curriculum)


class ClassroomCurriculumInline(OpenToTeachers, StackedInline):
    model = ClassroomCurriculum
    form = ClassroomCurriculumForm
    extra = 1
    hide_title = True

    def get_formset(self, request: HttpRequest, obj: Classroom | None = None, **kwargs: Any) -> Any:
        formset = super().get_formset(request, obj, **kwargs)
        formset.form.user = user_of(request)  # The form class is made anew for each request.
        return formset


add_inline(Classroom, ClassroomCurriculumInline)

from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin, StackedInline
from unfold.decorators import action

from classroom.models import Classroom
from classroom.people.access import user_of
from classroom.people.admin.base import ClassroomFilter, OpenToTeachers, ReadOnly
from core.templatetags.maths import maths
from core.uploads import Preview, dry_run, upload_page
from knowledge import graph
from knowledge.curricula.access import changeable_curricula, concepts_of, curricula_of, may_change
from knowledge.curricula.actions.curricula import (
    FOUND_BY_NAME,
    create_curriculum,
    hand_over_curriculum,
    rename_curriculum,
)
from knowledge.curricula.actions.graph_edits import (
    add_prerequisite,
    copy_curriculum,
    remove_prerequisite,
    save_concept,
)
from knowledge.curricula.actions.graph_import import GraphReport, import_graph
from knowledge.curricula.forms import (
    ClassroomCurriculumForm,
    ConceptForm,
    CurriculumForm,
    GraphUploadForm,
    PrerequisiteForm,
)
from knowledge.curricula.models import CONCEPT_DETAILS
from knowledge.curricula.previews import graph_preview
from knowledge.curricula.selectors import cycles_in
from knowledge.generators import GENERATORS, draft_item
from knowledge.items.previews import item_preview
from knowledge.models import (
    ClassroomCurriculum,
    Concept,
    Curriculum,
    Prerequisite,
)


class CurriculumFilter(admin.RelatedFieldListFilter):
    """Use as `(path, CurriculumFilter)`. Django's own filter would name every teacher's curricula."""

    def field_choices(self, field: Any, request: HttpRequest, model_admin: Any) -> list[tuple[Any, Any]]:
        return list(curricula_of(user_of(request)).values_list("pk", "name"))

    def has_output(self) -> bool:
        return True


class FormKnowsUser(ModelAdmin):
    def get_form(self, request: HttpRequest, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        form = super().get_form(request, obj, change, **kwargs)
        form.user = user_of(request)  # The form class is made anew for each request.
        return form


class GraphAdmin(ReadOnly, FormKnowsUser):
    """Base for the admins of a graph's parts. Each list offers the upload of a whole graph."""

    actions_list = ["upload"]
    list_per_page = 50

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request) and changeable_curricula(user_of(request)).exists()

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
            preview=lambda data: _preview(request, data),
            save=lambda data: _save(request, data),
        )


def _import(request: HttpRequest, data: dict[str, Any]) -> GraphReport:
    concepts, edges = data["concepts"], data["edges"]
    return import_graph(
        concepts.data,
        edges.data if edges else None,
        curriculum_name=data["curriculum"],
        file_names=(concepts.name, edges.name if edges else ""),
        replace_edges=data["replace_edges"],
        classrooms=data["classrooms"],
        by=user_of(request),
    )


def _preview(request: HttpRequest, data: dict[str, Any]) -> Preview:
    with dry_run():
        # Leave the classrooms out: moving their answers is slow, and does not affect the preview.
        return graph_preview(_import(request, data | {"classrooms": ()}))


def _save(request: HttpRequest, data: dict[str, Any]) -> HttpResponse:
    report = _import(request, data)
    messages.success(request, report.summary())
    for warning in report.warnings():
        messages.warning(request, warning)
    return redirect(_concepts_url(report.curriculum))


def _concepts_url(curriculum: Curriculum) -> str:
    return reverse("admin:knowledge_concept_changelist", query={"curriculum__id__exact": curriculum.pk})


def _links(found: list[graph.Found]) -> str:
    links = (
        (reverse("admin:knowledge_concept_change", args=[f.node.pk]), maths(f.node.local_name)) for f in found
    )
    return format_html_join(", ", '<a class="text-primary-600" href="{}">{}</a>', links) or "-"


@admin.register(Curriculum)
class CurriculumAdmin(GraphAdmin):
    form = CurriculumForm
    list_display = ["name", "owner", "concept_count", "edge_count"]
    list_select_related = ["owner"]
    list_filter = [("classroom_links__classroom", ClassroomFilter)]
    search_fields = ["name"]
    readonly_fields = ["concept_count", "edge_count", "cycles"]
    actions = ["copy"]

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
        return obj is not None and obj.name not in FOUND_BY_NAME and may_change(user_of(request), obj)

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def get_fields(self, request: HttpRequest, obj: Curriculum | None = None) -> Any:
        return super().get_fields(request, obj) if obj else ["name"]

    def save_model(self, request: HttpRequest, obj: Curriculum, form: Any, change: bool) -> None:
        user = user_of(request)
        if not change:
            obj.pk = create_curriculum(obj.name, by=user).pk
            return
        stored = Curriculum.objects.get(pk=obj.pk)  # The form has already put the new values on `obj`.
        rename_curriculum(stored, obj.name, by=user)
        if "owner" in form.changed_data:
            hand_over_curriculum(stored, obj.owner, by=user)

    @admin.action(description=_("Make my own copy, to change its graph"))
    def copy(self, request: HttpRequest, selected: QuerySet[Curriculum]) -> None:
        for source in selected:
            name = copy_curriculum(source, by=user_of(request)).name
            message = gettext("“%(name)s” is yours to change. Choose it on your classroom's page to use it.")
            messages.success(request, message % {"name": name})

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
    form = ConceptForm
    list_display = ["typeset_name", "code", "grade", "unit", "curriculum", "in_graph", "has_generator"]
    list_filter = [("curriculum", CurriculumFilter), "grade", "is_placeholder"]
    list_select_related = ["curriculum"]
    search_fields = ["code", "name", "name_en", "standard"]
    ordering = ["curriculum", "code"]
    readonly_fields = ["curriculum", "code", "in_graph", "learned_first", "leads_to", "example"]
    details = CONCEPT_DETAILS

    def get_fields(self, request: HttpRequest, obj: Concept | None = None) -> list[str]:
        if obj is None:
            return ["curriculum", "code", *self.details]
        return [*self.readonly_fields[:-1], *self.details, "example"]

    def get_readonly_fields(self, request: HttpRequest, obj: Concept | None = None) -> list[str]:
        return self.readonly_fields if obj else []

    def save_model(self, request: HttpRequest, obj: Concept, form: Any, change: bool) -> None:
        save_concept(obj, by=user_of(request))

    def get_queryset(self, request: HttpRequest) -> QuerySet[Concept]:
        return concepts_of(user_of(request))

    def has_change_permission(self, request: HttpRequest, obj: Concept | None = None) -> bool:
        return obj is not None and may_change(user_of(request), obj.curriculum)

    @admin.display(description=_("name"), ordering="name")
    def typeset_name(self, concept: Concept) -> str:
        return maths(concept.name)

    @admin.display(description=_("in the graph"), boolean=True, ordering="is_placeholder")
    def in_graph(self, concept: Concept) -> bool:
        return not concept.is_placeholder

    @admin.display(description=_("question generator"), boolean=True, ordering="generator")
    def has_generator(self, concept: Concept) -> bool:
        return bool(concept.generator)

    @admin.display(description=_("example question"))
    def example(self, concept: Concept) -> str:
        if concept.generator not in GENERATORS:
            return "-"
        item = draft_item(concept.generator, seed=0)
        return item_preview(item, item.local_answer)

    @admin.display(description=_("learned first"))
    def learned_first(self, concept: Concept) -> str:
        return _links(graph.get_prerequisites(concept.pk))

    @admin.display(description=_("leads to"))
    def leads_to(self, concept: Concept) -> str:
        return _links(graph.get_advanced_concepts(concept.pk))


@admin.register(Prerequisite)
class PrerequisiteAdmin(GraphAdmin):
    form = PrerequisiteForm
    list_display = ["learned_first", "leads_to", "concept__curriculum"]
    list_filter = [("concept__curriculum", CurriculumFilter)]
    list_select_related = ["prerequisite", "concept__curriculum"]
    search_fields = ["prerequisite__code", "prerequisite__name", "concept__code", "concept__name"]
    ordering = ["concept__code", "prerequisite__code"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Prerequisite]:
        return super().get_queryset(request).filter(concept__curriculum__in=curricula_of(user_of(request)))

    @admin.display(description=_("learned first"), ordering="prerequisite__code")
    def learned_first(self, edge: Prerequisite) -> str:
        return maths(edge.prerequisite)

    @admin.display(description=_("leads to"), ordering="concept__code")
    def leads_to(self, edge: Prerequisite) -> str:
        return maths(edge.concept)

    def save_model(self, request: HttpRequest, obj: Prerequisite, form: Any, change: bool) -> None:
        obj.pk = add_prerequisite(obj.prerequisite, obj.concept, by=user_of(request)).pk
        if any(obj.concept.code in cycle for cycle in cycles_in(obj.concept.curriculum)):
            message = gettext("“%(name)s” is now in a cycle: its prerequisites lead back to it.")
            messages.warning(request, message % {"name": obj.concept.local_name})

    def delete_model(self, request: HttpRequest, obj: Prerequisite) -> None:
        remove_prerequisite(obj, by=user_of(request))

    @transaction.atomic
    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Prerequisite]) -> None:
        for edge in queryset.select_related("concept__curriculum"):
            self.delete_model(request, edge)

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
        formset.form.is_for_new_classroom = obj is None or obj.pk is None
        return formset

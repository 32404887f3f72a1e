from collections.abc import Iterator
from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern, path, reverse
from django.utils.html import format_html
from django.utils.translation import gettext, pgettext_lazy
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.decorators import action

from classroom.people.access import user_of
from classroom.people.admin.base import OpenToTeachers
from core.templatetags.maths import maths
from core.uploads import Preview, upload_page
from knowledge.curricula.admin import CurriculumFilter, FormKnowsUser
from knowledge.items.access import items_of, may_change_item
from knowledge.items.actions.item_import import import_items, plan_items
from knowledge.items.actions.items import save_item
from knowledge.items.forms import KINDS_USING, ItemForm, ItemUploadForm
from knowledge.items.models import MAX_TEXT_LENGTH
from knowledge.items.previews import item_preview, items_preview
from knowledge.models import Item, ItemKind


class SourceFilter(admin.SimpleListFilter):
    """Generated items would soon bury the written ones, so they are listed only on request."""

    title = _("made by")
    parameter_name = "source"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, Any]]:
        return [("generated", _("Generators"))]

    def choices(self, changelist: Any) -> Iterator[Any]:
        default, *others = super().choices(changelist)
        yield {**default, "display": _("Teachers")}
        yield from others

    def queryset(self, request: HttpRequest, queryset: QuerySet[Item]) -> QuerySet[Item]:
        return queryset.exclude(generator="") if self.value() else queryset.filter(generator="")


@admin.register(Item)
class ItemAdmin(OpenToTeachers, FormKnowsUser):
    form = ItemForm
    actions_list = ["upload"]
    list_display = ["wording", "right_answer", "concept_name", "kind", "owner", "is_asked"]
    list_filter = [SourceFilter, ("concept__curriculum", CurriculumFilter), "kind", "is_retired"]
    list_select_related = ["concept", "owner"]
    list_per_page = 50
    show_full_result_count = False
    search_fields = ["code", "question", "question_en", "concept__code", "concept__name", "concept__name_en"]
    readonly_fields = ["preview"]
    fieldsets = [
        (
            None,
            {
                "classes": ["min-w-0"],  # or a long concept name widens the form past a phone
                "fields": [
                    "concept",
                    "question",
                    "preview",
                    "new_picture",
                    "remove_picture",
                    "picture_text",
                    "kind",
                    "choices",
                    "answer",
                    "unit",
                    "form",
                    "hints",
                    "solution",
                ],
            },
        ),
        (
            _("English wording (optional)"),
            {
                "classes": ["collapse"],
                "fields": ["question_en", "choices_en", "answer_en", "unit_en", "hints_en", "solution_en"],
            },
        ),
        (None, {"fields": ["code", "is_retired"]}),
    ]
    # A read-only page has no `kind` to watch, and `get_fieldsets` chooses its fields.
    conditional_fields = {
        field: " || ".join(["typeof kind == 'undefined'", *(f"kind == '{kind}'" for kind in kinds)])
        for field, kinds in KINDS_USING.items()
    }

    class Media:
        css = {"all": ["css/items.css"]}
        js = [forms.Script("js/item-preview.js", type="module")]

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.preview_typed))
        return [path("preview/", view, name="knowledge_item_preview"), *super().get_urls()]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Item]:
        return items_of(user_of(request))

    def get_fieldsets(self, request: HttpRequest, obj: Item | None = None) -> Any:
        shown: dict[str, list[str]] = {} if obj and obj.picture else {"remove_picture": []}
        if obj and not self.has_change_permission(request, obj):
            shown = {field: [field] if obj.kind in kinds else [] for field, kinds in KINDS_USING.items()}
            # The preview shows these, typeset.
            shown |= {field: [] for field in ("question", "choices", "hints", "solution")}
            shown |= {"new_picture": [], "remove_picture": [], "answer": ["right_answer"]}
        return [
            (
                name,
                {**part, "fields": [each for field in part["fields"] for each in shown.get(field, [field])]},
            )
            for name, part in self.fieldsets
        ]

    def has_change_permission(self, request: HttpRequest, obj: Item | None = None) -> bool:
        return obj is not None and may_change_item(user_of(request), obj)

    def save_model(self, request: HttpRequest, obj: Item, form: Any, change: bool) -> None:
        save_item(obj, by=user_of(request))

    @admin.display(description=pgettext_lazy("item", "question"), ordering="question")
    def wording(self, item: Item) -> str:
        return maths(item)

    @admin.display(description=_("right answer"))
    def right_answer(self, item: Item) -> str:
        return maths(item.local_answer)

    @admin.display(description=_("concept"), ordering="concept")
    def concept_name(self, item: Item) -> str:
        return maths(item.concept)

    @admin.display(description=_("as pupils see it"))
    def preview(self, item: Item) -> str:
        url = reverse("admin:knowledge_item_preview", query={"item": item.pk} if item.pk else None)
        return format_html('<div data-item-preview="{}">{}</div>', url, item_preview(item))

    def preview_typed(self, request: HttpRequest) -> HttpResponse:
        """The preview of a form that is still being filled in."""
        typed = {
            field: request.POST.get(field, "") for field in ("question", "hints", "solution", "picture_text")
        }
        if request.POST.get("kind") == ItemKind.CHOICE:
            typed["choices"] = "\n".join(filter(None, request.POST.getlist("choices")))
        item = Item(**{field: text.strip()[:MAX_TEXT_LENGTH] for field, text in typed.items()})
        if stored := self.get_object(request, request.GET.get("item", "")):
            item.picture = stored.picture.name
        return HttpResponse(item_preview(item))

    @admin.display(description=pgettext_lazy("item", "in use"), boolean=True, ordering="is_retired")
    def is_asked(self, item: Item) -> bool:
        return not item.is_retired

    @action(description=_("Import items"), url_path="upload", icon="upload")
    def upload(self, request: HttpRequest) -> HttpResponse:
        def preview(data: dict[str, Any]) -> Preview:
            file, curriculum = data["file"], data["curriculum"]
            plan = plan_items(file.data, curriculum=curriculum, file_name=file.name, by=user_of(request))
            return items_preview(plan)

        def save(data: dict[str, Any]) -> HttpResponse:
            file, curriculum = data["file"], data["curriculum"]
            report = import_items(file.data, curriculum=curriculum, file_name=file.name, by=user_of(request))
            messages.success(request, report.summary())
            return redirect("admin:knowledge_item_changelist")

        example = gettext(
            "concept,question,answer,choices,unit\n"
            "M4-16,What is 1/5 + 2/5?,3/5,,\n"
            "M3-13,How long is 4 cm in mm?,40,,mm\n"
            "M4-05,What kind of angle is 120°?,obtuse,acute|right|obtuse,"
        )
        return upload_page(
            self,
            request,
            ItemUploadForm(request.POST or None, request.FILES or None, user=user_of(request)),
            title=gettext("Import items"),
            examples={gettext("File of items"): example},
            preview=preview,
            save=save,
        )

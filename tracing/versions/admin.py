from typing import Any

from django import forms
from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.response import TemplateResponse
from django.urls import URLPattern, path
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminIntegerFieldWidget, UnfoldAdminSelectWidget

from classroom.models import User
from classroom.people.access import classrooms_of, user_of
from classroom.people.admin.base import ReadOnly, refusal_as_message
from core.errors import Refusal
from knowledge.curricula.access import concepts_of, curricula_of
from knowledge.curricula.admin import CurriculumFilter
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Curriculum
from tracing.models import ModelVersion
from tracing.versions.actions.activation import is_switching, request_activation
from tracing.versions.actions.training import request_training
from tracing.versions.charts import charts_of
from tracing.versions.evaluation import comparison_warning, score_warnings
from tracing.versions.selectors import version_for


class TrainingForm(forms.Form):
    curriculum = forms.ModelChoiceField(
        Curriculum.objects.none(), label=_("Curriculum"), widget=UnfoldAdminSelectWidget
    )
    kind = forms.ChoiceField(
        label=_("Model"),
        choices=[(kind.value, kind.label) for kind in ModelVersion.TRAINED_KINDS],
        initial=ModelVersion.Kind.TRANSFORMER,
        help_text=_("The transformer needs thousands of answers to do better than classic BKT."),
        widget=UnfoldAdminSelectWidget,
    )
    preset = forms.ChoiceField(
        label=_("The transformer's size"), choices=ModelVersion.Preset, widget=UnfoldAdminSelectWidget
    )
    seed = forms.IntegerField(label=_("Seed"), initial=0, widget=UnfoldAdminIntegerFieldWidget)

    def __init__(self, request: HttpRequest) -> None:
        super().__init__(request.POST or None)
        self.fields["curriculum"].queryset = _trainable_by(user_of(request))  # type: ignore[attr-defined]


def _trainable_by(user: User) -> QuerySet[Curriculum]:
    if user.is_superuser:
        return Curriculum.objects.all()
    return Curriculum.objects.filter(
        pk__in=[curriculum_of(classroom).pk for classroom in classrooms_of(user)]
    )


@admin.register(ModelVersion)
class ModelVersionAdmin(ReadOnly, ModelAdmin):
    """Open to whoever can read its curriculum: a version holds nothing about any one learner."""

    list_display = ["__str__", "curriculum", "status", "is_default", "auc", "attempts", "created_at"]
    list_filter = [("curriculum", CurriculumFilter), "kind", "status", "is_default"]
    search_fields = ["curriculum__name", "fingerprint"]
    fields = [
        "curriculum",
        "kind",
        "preset",
        "attempts",
        "parameter_count",
        "fingerprint",
        "seed",
        "created_at",
    ]
    ordering = ["-pk"]
    list_before_template = "tracing/versions/train_button.html"
    change_form_template = "tracing/versions/version.html"
    change_form_outer_before_template = "tracing/versions/version_summary.html"
    change_form_after_template = "tracing/versions/parameters.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[ModelVersion]:
        return super().get_queryset(request).filter(curriculum__in=curricula_of(user_of(request)))

    def get_urls(self) -> list[URLPattern]:
        guarded = self.admin_site.admin_view
        activate = guarded(require_POST(self.activate))
        return [
            path("train/", guarded(self.train), name="tracing_modelversion_train"),
            path(
                "<int:version_id>/activate/<int:classroom_id>/",
                activate,
                name="tracing_modelversion_activate",
            ),
            path(
                "<int:version_id>/deactivate/<int:classroom_id>/",
                activate,
                {"automatic": True},
                name="tracing_modelversion_deactivate",
            ),
            *super().get_urls(),
        ]

    @admin.display(description=_("held-out AUC"), ordering="held_out_auc")
    def auc(self, version: ModelVersion) -> str | None:
        return None if version.held_out_auc is None else f"{version.held_out_auc:.3f}"

    def train(self, request: HttpRequest) -> HttpResponse:
        form = TrainingForm(request)
        if form.is_valid():
            try:
                version, _job = request_training(**form.cleaned_data)
                return redirect("admin:tracing_modelversion_change", version.pk)
            except Refusal as refusal:
                form.add_error("curriculum", str(refusal))
        context = {**self.admin_site.each_context(request), "title": gettext("Train a model"), "form": form}
        return TemplateResponse(request, "tracing/versions/train.html", context)

    def activate(
        self, request: HttpRequest, version_id: int, classroom_id: int, automatic: bool = False
    ) -> HttpResponse:
        version = get_object_or_404(self.get_queryset(request), pk=version_id)
        classroom = get_object_or_404(classrooms_of(user_of(request)), pk=classroom_id)
        with refusal_as_message(request):
            request_activation(classroom, None if automatic else version, by=user_of(request))
        return redirect("admin:tracing_modelversion_change", version.pk)

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        version, user = context["original"], user_of(request)
        fits = version.parameters.filter(concept__in=concepts_of(user))
        uses = [
            {
                "classroom": classroom,
                "current": (current := version_for(classroom)),
                "is_switching": is_switching(classroom),
                "warning": comparison_warning(version, current),
            }
            for classroom in classrooms_of(user)
            if curriculum_of(classroom) == version.curriculum
        ]
        context |= {
            "fits": fits.select_related("concept").order_by("concept__code"),
            "uses": uses,
            "warnings": score_warnings(version),
            "charts": charts_of(version),
            "is_busy": version.status == ModelVersion.Status.TRAINING
            or any(use["is_switching"] for use in uses),
        }
        return super().render_change_form(request, context, *args, **kwargs)

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminSelect2Widget,
    UnfoldAdminTextInputWidget,
    UnfoldBooleanWidget,
)

from classroom.models import Classroom, User
from classroom.people.access import classrooms_of
from core.tables import clean
from core.uploads.fields import EXTENSIONS, TableField
from core.web.forms import refusal_as_invalid
from knowledge.curricula.access import changeable_curricula, curricula_of
from knowledge.curricula.actions.curricula import FOUND_BY_NAME, assign_curriculum
from knowledge.curricula.actions.graph_edits import check_edge
from knowledge.curricula.starter import generator_names
from knowledge.models import (
    DEFAULT_CURRICULUM,
    MAX_NAME_LENGTH,
    STARTER_CURRICULUM,
    ClassroomCurriculum,
    Concept,
    Curriculum,
    Prerequisite,
)

SWITCH_NOTE = _("A classroom's answers, chosen concepts and quizzes move with it, matched by concept name.")


class CurriculumForm(forms.ModelForm[Curriculum]):
    def clean_name(self) -> str:
        name = clean(self.cleaned_data["name"])
        if name in ("", *FOUND_BY_NAME):
            raise forms.ValidationError(_("Choose another name."))
        return name


class ClassroomCurriculumForm(forms.ModelForm[ClassroomCurriculum]):
    user: User
    is_for_new_classroom: bool

    class Meta:
        help_texts = {"curriculum": SWITCH_NOTE}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["curriculum"]
        field.queryset, field.empty_label = curricula_of(self.user), DEFAULT_CURRICULUM
        # Only for showing: Django would not save a row whose posted value equals its initial one.
        if self.is_for_new_classroom and not self.is_bound:
            self.initial["curriculum"] = field.queryset.filter(name=STARTER_CURRICULUM).first()

    def save(self, commit: bool = True) -> ClassroomCurriculum:
        assign_curriculum(self.instance.classroom, self.instance.curriculum, by=self.user)
        return ClassroomCurriculum.objects.get(classroom=self.instance.classroom)


class GraphUploadForm(forms.Form):
    concepts = TableField(
        label=_("File of concepts"),
        accept=f"{EXTENSIONS},.json",
        help_text=_("Or a whole graph in one file: a workbook with both tables, AI-Hub's JSON or CASE JSON."),
    )
    edges = TableField(
        label=_("File of prerequisites"),
        required=False,
        help_text=_("Leave it empty if the first file holds the whole graph."),
    )
    curriculum = forms.CharField(
        label=_("Curriculum"),
        max_length=MAX_NAME_LENGTH,
        widget=UnfoldAdminTextInputWidget,
        help_text=_("A new name makes a new curriculum; an existing one is updated."),
    )
    classrooms = forms.ModelMultipleChoiceField[Classroom](
        None,
        label=_("Use it in these classrooms"),
        required=False,
        widget=UnfoldAdminCheckboxSelectMultipleWidget,
        help_text=SWITCH_NOTE,
    )
    replace_edges = forms.BooleanField(
        label=_("Remove earlier prerequisites that are not in this file"),
        required=False,
        widget=UnfoldBooleanWidget,
    )

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        self.fields["classrooms"].queryset = classrooms_of(user)  # type: ignore[attr-defined]
        if user.is_superuser:
            self.initial["curriculum"] = DEFAULT_CURRICULUM


class ConceptField(forms.ModelChoiceField[Concept]):
    """A copy has the same names as its source, so each option says where it belongs."""

    widget = UnfoldAdminSelect2Widget

    def label_from_instance(self, concept: Concept) -> str:
        return f"{concept.code} {concept.local_name} · {concept.curriculum.name}"


def offer_concepts(field: Any, concepts: QuerySet[Concept]) -> None:
    field.queryset = concepts.select_related("curriculum").order_by("curriculum__name", "code")


class ConceptForm(forms.ModelForm[Concept]):
    user: User
    generator = forms.ChoiceField(
        label=_("Question generator"),
        required=False,
        widget=UnfoldAdminSelect2Widget,
        help_text=Concept._meta.get_field("generator").help_text,
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        if "generator" in fields:
            fields["generator"].choices = [("", "-"), *generator_names().items()]
        if "curriculum" in fields:
            fields["curriculum"].queryset = changeable_curricula(self.user)


class PrerequisiteForm(forms.ModelForm[Prerequisite]):
    user: User
    prerequisite = ConceptField(None, label=_("learned first"))
    concept = ConceptField(None, label=_("concept"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        concepts = Concept.objects.filter(
            curriculum__in=changeable_curricula(self.user), is_placeholder=False
        )
        for field in self.fields.values():
            offer_concepts(field, concepts)

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            with refusal_as_invalid():
                check_edge(self.cleaned_data["prerequisite"], self.cleaned_data["concept"])

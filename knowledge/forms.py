from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminSelect2Widget,
    UnfoldAdminSelectWidget,
    UnfoldAdminTextareaWidget,
    UnfoldAdminTextInputWidget,
    UnfoldBooleanWidget,
)

from classroom.models import Classroom, User
from classroom.people.access import classrooms_of
from core.errors import Refusal
from core.tables import clean
from core.uploads.fields import EXTENSIONS, TableField
from knowledge.access import changeable_curricula, concepts_of, curricula_of
from knowledge.actions import assign_curriculum, check_edge, check_item
from knowledge.actions.curricula import FOUND_BY_NAME
from knowledge.choices_widget import Choices, ChoicesWidget
from knowledge.models import (
    DEFAULT_CURRICULUM,
    MAX_NAME_LENGTH,
    STARTER_CURRICULUM,
    ClassroomCurriculum,
    Concept,
    Curriculum,
    Item,
    ItemKind,
    Prerequisite,
)
from knowledge.starter import generator_names

SWITCH_NOTE = _("A classroom's answers, chosen concepts and quizzes move with it, matched by concept name.")
KINDS_USING = {
    **dict.fromkeys(["choices", "choices_en"], (ItemKind.CHOICE,)),
    **dict.fromkeys(["unit", "unit_en", "form"], (ItemKind.NUMBER, ItemKind.FRACTION)),
    "answer": (ItemKind.NUMBER, ItemKind.FRACTION, ItemKind.TEXT),
    "answer_en": (ItemKind.TEXT,),
}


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


def _offer(field: Any, concepts: QuerySet[Concept]) -> None:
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
            _offer(field, concepts)

    def clean(self) -> None:
        super().clean()
        if not self.errors:
            with _refusal_as_error():
                check_edge(self.cleaned_data["prerequisite"], self.cleaned_data["concept"])


class ItemForm(forms.ModelForm[Item]):
    user: User
    concept = ConceptField(None, label=_("concept"))
    choices = forms.Field(
        label=capfirst(_("choices")), required=False, widget=ChoicesWidget, help_text=_("Tick the right one.")
    )

    class Meta:
        widgets = {
            field: UnfoldAdminTextareaWidget({"rows": 3})
            for field in ("question", "solution", "question_en", "choices_en", "solution_en")
        }
        help_texts = {"answer": _("For short text, put | between the answers that you accept.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        concepts = concepts_of(self.user)
        if self.instance.pk:
            concepts = concepts.filter(curriculum=self.instance.concept.curriculum_id)
        if "concept" in self.fields:
            _offer(self.fields["concept"], concepts)
        if "answer" in self.fields:
            self.fields["answer"].required = False
        self.initial["choices"] = None
        if self.instance.choices:
            self.initial["choices"] = Choices(self.instance.choices.splitlines(), self.instance.answer)
            self.initial["answer"] = ""

    def clean(self) -> None:
        super().clean()
        choices = self.cleaned_data.pop("choices")
        if self.errors:
            return
        # The page hides the fields of the other kinds, so what is left in them is not meant.
        kind = self.cleaned_data["kind"]
        for field, kinds in KINDS_USING.items():
            if kind not in kinds:
                self.cleaned_data[field] = ""
        with _refusal_as_error():
            if kind == ItemKind.CHOICE:
                self.cleaned_data |= choices.as_item_fields()
            check_item(Item(pk=self.instance.pk, **self.cleaned_data), by=self.user)


class ItemUploadForm(forms.Form):
    file = TableField(label=_("File of items"))
    curriculum = forms.ModelChoiceField[Curriculum](
        None, label=_("Curriculum"), empty_label=None, widget=UnfoldAdminSelectWidget
    )

    def __init__(self, *args: Any, user: User) -> None:
        super().__init__(*args)
        curricula = curricula_of(user)
        self.fields["curriculum"].queryset = curricula  # type: ignore[attr-defined]
        followed = curricula.filter(classroom_links__classroom__teachers=user).first()
        self.initial["curriculum"] = followed or curricula.filter(name=STARTER_CURRICULUM).first()


@contextmanager
def _refusal_as_error() -> Iterator[None]:
    try:
        yield
    except Refusal as refusal:
        raise forms.ValidationError(str(refusal)) from None

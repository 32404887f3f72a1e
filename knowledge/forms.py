from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from unfold.widgets import (
    UnfoldAdminCheckboxSelectMultipleWidget,
    UnfoldAdminTextInputWidget,
    UnfoldBooleanWidget,
)

from classroom.access import classrooms_of
from classroom.models import Classroom, User
from core.tables import clean
from core.uploads import TableField
from knowledge.access import curricula_of
from knowledge.actions import assign_curriculum
from knowledge.models import DEFAULT_CURRICULUM, MAX_NAME_LENGTH, ClassroomCurriculum, Curriculum

SWITCH_NOTE = _("A classroom's answers move with it to the new curriculum, matched by concept id or name.")


class CurriculumForm(forms.ModelForm[Curriculum]):
    def clean_name(self) -> str:
        name = clean(self.cleaned_data["name"])
        if name in ("", DEFAULT_CURRICULUM):
            raise forms.ValidationError(_("Choose another name."))
        return name


class ClassroomCurriculumForm(forms.ModelForm[ClassroomCurriculum]):
    user: User

    class Meta:
        help_texts = {"curriculum": SWITCH_NOTE}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        field: Any = self.fields["curriculum"]
        field.queryset, field.empty_label = curricula_of(self.user), DEFAULT_CURRICULUM

    def save(self, commit: bool = True) -> ClassroomCurriculum:
        assign_curriculum(self.instance.classroom, self.instance.curriculum, by=self.user)
        return ClassroomCurriculum.objects.get(classroom=self.instance.classroom)


class GraphUploadForm(forms.Form):
    concepts = TableField(label=_("File of concepts"))
    edges = TableField(label=_("File of prerequisites"))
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

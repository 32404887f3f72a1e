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
from knowledge.access import may_change
from knowledge.models import DEFAULT_CURRICULUM, MAX_NAME_LENGTH, ClassroomCurriculum

SWITCH_NOTE = _(
    "Answers stay with the curriculum they were imported under. After a change, import them again."
)


class ClassroomCurriculumForm(forms.ModelForm[ClassroomCurriculum]):
    class Meta:
        help_texts = {"curriculum": SWITCH_NOTE}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["curriculum"].empty_label = DEFAULT_CURRICULUM  # type: ignore[attr-defined]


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
        if may_change(user, DEFAULT_CURRICULUM):
            self.initial["curriculum"] = DEFAULT_CURRICULUM

    def clean_curriculum(self) -> str:
        """As it will be stored, so that access is checked on the curriculum that the import changes."""
        return clean(self.cleaned_data["curriculum"])

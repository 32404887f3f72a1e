from typing import Any

from django import forms
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminSelectWidget

from classroom.people.access import classrooms_of, user_of


class ClassroomUploadForm(forms.Form):
    """The base of a form whose file goes into one of the teacher's classrooms."""

    classroom = forms.ModelChoiceField[Any](None, label=_("Classroom"), widget=UnfoldAdminSelectWidget)

    def __init__(self, request: HttpRequest) -> None:
        data, files = (request.POST, request.FILES) if request.method == "POST" else (None, None)
        super().__init__(data, files, initial={"classroom": request.GET.get("classroom")})
        self.fields["classroom"].queryset = classrooms_of(user_of(request))  # type: ignore[attr-defined]

import re
from typing import Any

from django import forms
from django.contrib.auth.forms import PasswordChangeForm
from django.utils.translation import gettext_lazy as _

from classroom.models import User
from classroom.people.actions.classrooms import DEFAULT_TEAM_COUNT, MAX_TEAMS


class OwnPasswordForm(PasswordChangeForm):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["old_password"].widget.attrs.pop("autofocus")
        self.fields["new_password1"].help_text = _("At least 8 characters, and not only digits.")
        self.fields["new_password2"].help_text = ""

    def clean_new_password1(self) -> str:
        if self.cleaned_data["new_password1"] == self.cleaned_data.get("old_password"):
            raise forms.ValidationError(_("Choose a password other than the present one."))
        return self.cleaned_data["new_password1"]


class TeachersForm(forms.Form):
    usernames = forms.CharField(
        label=_("Sign-in names"),
        help_text=_("One per line, or separated by commas. Each gets a generated password."),
        max_length=10_000,
        widget=forms.Textarea({"rows": 3, "autocapitalize": "none", "spellcheck": "false"}),
    )
    school = forms.CharField(label=_("School"), max_length=100, widget=forms.TextInput({"list": "schools"}))

    def clean_usernames(self) -> list[str]:
        names = map(str.strip, re.split(r"[,;，\t\r\n]", self.cleaned_data["usernames"]))
        return [name for name in names if name]


class ClassroomForm(forms.Form):
    name = forms.CharField(label=_("Classroom name"), help_text=_("For example, 5-1."), max_length=100)
    teacher = forms.ModelChoiceField(
        User.objects.filter(is_active=True, is_staff=True).order_by("is_superuser", "username"),
        label=_("Teacher"),
        empty_label=None,
    )
    team_count = forms.IntegerField(
        label=_("Teams"), initial=DEFAULT_TEAM_COUNT, min_value=1, max_value=MAX_TEAMS
    )

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        if not user.is_superuser:
            del self.fields["teacher"]

import re
import unicodedata
from typing import Any

from django import forms
from django.forms.models import construct_instance
from django.utils.translation import gettext_lazy as _
from unfold.widgets import UnfoldAdminTextareaWidget

from classroom.lessons.actions.lessons import problems_of
from classroom.models import Lesson

# On a Korean keyboard the full-width bar, or the lone vowel ㅣ, often stands in for the bar.
_BAR = re.compile(r"[|｜]|(?<=\s)ㅣ(?=\s)")


def as_lines(phrases: list[list[str]]) -> str:
    return "\n".join(" | ".join(filter(None, phrase)) for phrase in phrases)


class PhrasesField(forms.Field):
    """A list of [Korean, English] pairs, typed one to a line."""

    widget = UnfoldAdminTextareaWidget(attrs={"rows": 6})

    def __init__(self, label: Any) -> None:
        help_text = _("One per line, as “한국어 | English”. The English may be left out.")
        super().__init__(label=label, help_text=help_text, required=False)

    def prepare_value(self, value: Any) -> Any:
        return as_lines(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[list[str]]:
        text = unicodedata.normalize("NFC", forms.CharField(required=False).clean(value))
        return [self._pair(line) for line in text.splitlines() if line.strip()]

    def _pair(self, line: str) -> list[str]:
        korean, *english = (" ".join(part.split()) for part in _BAR.split(line))
        if not korean or len(english) > 1:
            raise forms.ValidationError(
                _("Write “%(line)s” as “한국어 | English”: the Korean first, and at most one bar."),
                params={"line": line.strip()[:60]},
            )
        return [korean, "".join(english)]


class TaskField(forms.CharField):
    def to_python(self, value: Any) -> str | None:
        # Browsers send every line break as CRLF, which would make an untouched task look edited.
        return super().to_python(value and value.replace("\r\n", "\n"))


class LessonForm(forms.ModelForm[Lesson]):
    tags = PhrasesField(_("Tags"))
    verdicts = PhrasesField(_("Verdict labels"))
    self_checks = PhrasesField(_("Self-check lines"))

    class Meta:
        field_classes = dict.fromkeys(["task_ko", "task_en", "control_task_ko", "control_task_en"], TaskField)

    def clean(self) -> dict[str, Any] | None:
        if not self.errors:
            for field, problem in list(problems_of(construct_instance(self, self.instance))):
                self.add_error(field, problem)
        return super().clean()

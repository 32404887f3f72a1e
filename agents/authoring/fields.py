"""The kinds of control that the lesson editor is made of."""

import re
import unicodedata
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.text.typed import accept_text
from core.web.forms import refusal_as_invalid

# On a Korean keyboard the full-width bar, or the lone vowel ㅣ, often stands in for the bar.
_BAR = re.compile(r"[|｜]|(?<=\s)ㅣ(?=\s)")
_LONGEST_LIST = 10_000


def as_lines(phrases: list[list[str]]) -> str:
    return "\n".join(" | ".join(filter(None, phrase)) for phrase in phrases)


class PhrasesField(forms.Field):
    """A list of [Korean, English] pairs, typed one to a line."""

    widget = forms.Textarea(attrs={"rows": 4})

    def __init__(self, label: Any, help_text: Any) -> None:
        super().__init__(label=label, help_text=help_text, required=False)

    def prepare_value(self, value: Any) -> Any:
        return as_lines(value) if isinstance(value, list) else value

    def to_python(self, value: Any) -> list[list[str]]:
        with refusal_as_invalid():
            text = accept_text(self.prepare_value(value) or "", limit=_LONGEST_LIST)
        # A phrase that came through the API or from a file may hold a bar of its own.
        untouched = {as_lines([phrase]): phrase for phrase in self.initial or []}
        return [untouched.get(line) or self._pair(line) for line in text.splitlines() if line.strip()]

    def _pair(self, line: str) -> list[str]:
        korean, *english = (" ".join(part.split()) for part in _BAR.split(unicodedata.normalize("NFC", line)))
        if not korean or len(english) > 1:
            raise forms.ValidationError(
                _("Write “%(line)s” as “한국어 | English”: the Korean first, and at most one bar."),
                params={"line": line.strip()[:60]},
            )
        return [korean, "".join(english)]


class WordingField(forms.CharField):
    def to_python(self, value: Any) -> str:
        assert self.max_length
        with refusal_as_invalid():
            return accept_text(super().to_python(value) or "", limit=self.max_length)

    def widget_attrs(self, widget: forms.Widget) -> dict[str, Any]:
        """No `maxlength`, with which a browser drops the end of a pasted text and says nothing."""
        return {}


class Cards(forms.RadioSelect):
    """Each choice has a line that shows what it means."""

    def __init__(self, examples: Mapping[Any, Any]) -> None:
        super().__init__()
        self.examples = examples

    def create_option(self, name: str, value: Any, *args: Any, **kwargs: Any) -> dict[str, Any]:
        return super().create_option(name, value, *args, **kwargs) | {"example": self.examples[value]}


class EitherField(forms.TypedChoiceField):
    """No or yes, as two cards of a name and a line each. Unlike a tick box, it is always posted."""

    def __init__(self, label: Any, *, no: tuple[Any, Any], yes: tuple[Any, Any]) -> None:
        super().__init__(
            label=label,
            choices=[(False, no[0]), (True, yes[0])],
            coerce=lambda value: value == "True",
            widget=Cards({False: no[1], True: yes[1]}),
        )

"""An item's choices on its form: a box for each, with a tick beside the right one."""

from itertools import zip_longest
from typing import Any, NamedTuple

from django import forms
from django.template.loader import render_to_string
from django.utils.translation import gettext as _
from unfold.widgets import INPUT_CLASSES

from core.tables import clean
from core.text.typed import accept_text
from knowledge.items.grading.keys import MAX_CHOICES
from knowledge.items.models import MAX_TEXT_LENGTH

USUAL_CHOICES = 5


class Choices(NamedTuple):
    texts: list[str]
    right: str  # The ticked one's number, from 1.

    def as_item_fields(self) -> dict[str, str]:
        """The item's `choices` and `answer`, without empty boxes and with the ticked choice renumbered."""
        filled = {str(number): text for number, text in enumerate(self.texts, 1) if text}
        if self.right not in filled:
            raise forms.ValidationError({"choices": _("Write the choices, and tick the right one.")})
        return {
            "choices": accept_text("\n".join(filled.values()), limit=MAX_TEXT_LENGTH),
            "answer": str([*filled].index(self.right) + 1),
        }


class ChoicesWidget(forms.Widget):
    template_name = "admin/knowledge/choices.html"

    class Media:
        css = {"all": ["css/items.css"]}

    def value_from_datadict(self, data: Any, files: Any, name: str) -> Choices:
        texts = [clean(" ".join(text.splitlines())) for text in data.getlist(name)]
        return Choices(texts, data.get(f"{name}-right", ""))

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        texts, right = value or Choices([], "")
        rows = [*zip_longest(map(str, range(1, MAX_CHOICES + 1)), texts[:MAX_CHOICES], fillvalue="")]
        shown = MAX_CHOICES if any(texts[USUAL_CHOICES:]) else USUAL_CHOICES
        context = {"name": name, "id": attrs["id"], "right": right, "classes": " ".join(INPUT_CLASSES)}
        return render_to_string(self.template_name, context | {"rows": rows[:shown], "more": rows[shown:]})

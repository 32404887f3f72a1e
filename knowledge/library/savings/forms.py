from decimal import Decimal
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from knowledge.library.savings.actions.corrections import LONGEST_TEXT
from knowledge.library.savings.models import MAX_RATE, Fact
from knowledge.library.savings.topics import CHOICES, RATES, Topic

_TERM_HINT = _("Such as “6 months, 12 months”. Leave it empty if the rate holds for every term.")
HINTS = {
    Topic.WHO: _("Such as “anyone aged 14 or over”. Ages and groups are read from these words."),
    Topic.TERM: _("Such as “6 months, 12 months” or “6 to 36 months”."),
    Topic.LIMIT: _("Such as “up to 300,000 won a month”."),
    **dict.fromkeys(RATES, _TERM_HINT),
}


class FactForm(forms.Form):
    """Has only the fields that its topic needs. The actions judge what is typed in them."""

    def __init__(self, topic: Topic, fact: Fact | None = None, data: Any = None) -> None:
        initial = {"text": fact.text, "rate": fact.percent.rstrip("%")} if fact else {}
        super().__init__(data, initial=initial, auto_id=f"{topic}-{fact.pk if fact else 'new'}-%s")
        self.topic, self.fact = topic, fact
        if topic in CHOICES:
            self.fields["text"] = forms.ChoiceField(label=topic.label, choices=CHOICES[topic].choices)
        elif topic != Topic.BONUS_CAP:
            self.fields["text"] = forms.CharField(
                label=Topic.TERM.label if topic in RATES else topic.label,
                help_text=HINTS.get(topic, ""),
                max_length=LONGEST_TEXT,
                required=topic not in RATES,
                widget=forms.TextInput if topic in RATES else forms.Textarea(attrs={"rows": 2}),
            )
        if topic in (*RATES, Topic.BONUS, Topic.BONUS_CAP):
            self.fields["rate"] = forms.DecimalField(
                label=_("Percent a year"),
                min_value=0,
                max_value=MAX_RATE,
                decimal_places=3,
                required=topic != Topic.BONUS,
            )

    @property
    def entered(self) -> tuple[str, Decimal | None]:
        return self.cleaned_data.get("text", ""), self.cleaned_data.get("rate")

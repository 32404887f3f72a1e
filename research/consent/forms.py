from collections.abc import Iterator
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from classroom.models import Classroom, Study
from research.consent.actions.decisions import Decision
from research.consent.models import Consent
from research.consent.selectors import learners_with_consent


class GridForm(forms.Form):
    """Only what was changed on this page is recorded, so a stale page cannot undo a colleague's entry."""

    decided_on = forms.DateField(
        label=_("Date on the forms"), widget=forms.DateInput({"type": "date"}, format="%Y-%m-%d")
    )

    def __init__(self, classroom: Classroom, study: Study, data: Any = None) -> None:
        super().__init__(data, initial={"decided_on": classroom.today()})
        self.learners = list(learners_with_consent(study).filter(classroom=classroom))
        for learner in self.learners:
            self.fields[f"learner-{learner.pk}"] = forms.ChoiceField(
                choices=Consent.Status.choices,
                required=False,
                initial=learner.consent,
                show_hidden_initial=True,
            )

    def rows(self) -> Iterator[tuple[Any, forms.BoundField, str]]:
        """Each learner, her field, and what was on record when the page was first opened."""
        for learner in self.learners:
            field = self[f"learner-{learner.pk}"]
            yield learner, field, self.data.get(field.html_initial_name, learner.consent or "")

    def decisions(self, *, rest_given: bool = False) -> list[Decision]:
        decisions = []
        for learner, field, _seen in self.rows():
            status = self.cleaned_data[field.name] if field.name in self.changed_data else ""
            if rest_given and not (status or learner.consent):
                status = Consent.Status.GIVEN
            if status:
                decisions.append(Decision(learner, status, self.cleaned_data["decided_on"]))
        return decisions

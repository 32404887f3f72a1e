from collections.abc import Callable
from fractions import Fraction
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from core.errors import Refusal
from knowledge.calculators import figures
from knowledge.calculators.arithmetic import Calculation, evaluate
from knowledge.calculators.models import Kind, Method, Tax
from knowledge.calculators.savings import accept_amount, accept_rate, accept_term, calculate_savings


class TypedField(forms.CharField):
    """Text that `read` turns into a value, and `echo` turns back into what was understood."""

    def __init__(
        self, label: Any, example: Any, read: Callable[[str], Any], echo: Callable[[Any], str] = str
    ) -> None:
        attrs = {"placeholder": example, "autocomplete": "off", "autocapitalize": "off"}
        super().__init__(label=label, widget=forms.TextInput(attrs))
        self.read, self.echo = read, echo
        self.understood = ""

    def clean(self, value: Any) -> int | Fraction | Calculation:
        try:
            reading = self.read(super().clean(value))
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal
        self.understood = self.echo(reading)
        return reading


class SavingsForm(forms.Form):
    DEFAULTS = {"kind": Kind.INSTALLMENT, "method": Method.SIMPLE, "tax": Tax.GENERAL}

    kind = forms.ChoiceField(
        label=_("How do you save?"),
        choices=Kind.choices,
        widget=forms.RadioSelect,
        help_text=_("With installment savings you pay in every month. With a time deposit you pay in once."),
    )
    amount = TypedField(_("Amount"), _("For example: 300,000 won"), accept_amount, figures.won)
    rate = TypedField(_("Yearly interest rate"), _("For example: 3.5 percent"), accept_rate, figures.percent)
    term = TypedField(_("How long?"), _("For example: 1 year 6 months"), accept_term, figures.months)
    method = forms.ChoiceField(label=_("Kind of interest"), choices=Method.choices, widget=forms.RadioSelect)
    tax = forms.ChoiceField(
        label=_("Tax on the interest"),
        choices=Tax.choices,
        widget=forms.RadioSelect,
        help_text=_("If you are not sure, choose general tax."),
    )

    def clean(self) -> None:
        if not self.errors:
            try:
                self.savings = calculate_savings(**self.cleaned_data)
            except Refusal as refusal:
                self.add_error("tax", str(refusal))


class ArithmeticForm(forms.Form):
    EXAMPLES = ["(12 + 8) × 3", _("15 percent of 200"), "1 1/2 ÷ 3/4", _("average of 80, 90, 95")]

    sum = TypedField(
        _("Your sum"), _("For example: 3/4 + 1/2"), evaluate, lambda calculation: calculation.understood
    )

"""Both forms are sent by GET: they store nothing, and a result is a link that can be shared."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from classroom.models import Activity
from classroom.people.access import card_of
from classroom.people.study_rules import require_allowed
from knowledge.calculators.forms import ArithmeticForm, SavingsForm
from knowledge.calculators.growth import comparison, growth_chart


@require_safe
@never_cache
def savings(request: HttpRequest) -> HttpResponse:
    given = {name: value for name in SavingsForm.base_fields if (value := request.GET.get(name))}
    values = SavingsForm.DEFAULTS | given
    # A link may fill in only some of the form, which is no mistake.
    is_sent = all(name in request.GET for name in ("amount", "rate", "term"))
    form = SavingsForm(values if is_sent else None, initial=values)
    context: dict[str, Any] = {"form": form}
    if form.is_valid():
        result = form.savings
        context |= {"savings": result, "chart": growth_chart(result), "comparison": comparison(result)}
    return _page(request, "knowledge/calculators/savings.html", context)


@require_safe
@never_cache
def arithmetic(request: HttpRequest) -> HttpResponse:
    form = ArithmeticForm(request.GET if "sum" in request.GET else None)
    calculation = form.cleaned_data["sum"] if form.is_valid() else None
    return _page(request, "knowledge/calculators/arithmetic.html", {"form": form, "calculation": calculation})


def _page(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    card = card_of(request)
    if card is None and not request.user.is_staff:
        return redirect("sign-in")
    if card and not request.user.is_staff:
        require_allowed(card.holder.classroom, Activity.CALCULATORS)
    home = "admin:index" if card is None else "team:home" if card.team_id else "learner:home"
    return render(request, template, {**context, "holder": card and card.holder, "home": home})

"""A product's facts beside their citations, for the teacher to review and correct."""

from typing import Any, NamedTuple

from django.contrib import admin, messages
from django.db.models import Count, Q, QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import URLPattern, reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from classroom.people.access import user_of
from classroom.people.admin.base import refusal_as_message
from core.errors import Refusal
from knowledge.calculators import figures
from knowledge.library.access import libraries_of
from knowledge.library.admin.base import OwnedAdmin
from knowledge.library.admin.documents import LibraryFilter
from knowledge.library.models import Status
from knowledge.library.savings.accounts import Account
from knowledge.library.savings.actions import corrections
from knowledge.library.savings.forms import FactForm
from knowledge.library.savings.models import Fact, Origin, Paper
from knowledge.library.savings.people import OLDEST
from knowledge.library.savings.selectors import account_with
from knowledge.library.savings.topics import SEVERAL, Paying, Topic

TERMS_SPELT_OUT = 6


class Panel(NamedTuple):
    topic: Topic
    # One for each fact, which it holds.
    forms: list[FactForm]
    form_to_add: FactForm | None
    # How the assistant interprets the facts' text.
    understood: str


@admin.register(Paper)
class PaperAdmin(OwnedAdmin):
    list_display = ["document", "is_savings", "fact_count", "change_count", "library"]
    list_filter = [("document__library", LibraryFilter), "is_savings"]
    list_select_related = ["document__library"]
    ordering = ["-is_savings", "document__name"]
    search_fields = ["document__name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        return Paper.objects.filter(
            document__library__in=libraries_of(user_of(request)), document__status=Status.READY
        ).annotate(
            fact_count=Count("facts", filter=~Q(facts__origin=Origin.REMOVED)),
            change_count=Count("facts", filter=~Q(facts__origin=Origin.READ)),
        )

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return False

    @admin.display(description=_("library"), ordering="document__library__name")
    def library(self, paper: Paper) -> str:
        return paper.library.name

    @admin.display(description=_("facts"), ordering="fact_count")
    def fact_count(self, paper: Any) -> int:
        return paper.fact_count

    @admin.display(description=_("changed by the teacher"), ordering="change_count")
    def change_count(self, paper: Any) -> int:
        return paper.change_count

    def get_urls(self) -> list[URLPattern]:
        return [
            self.route("rule", "POST", self.rule),
            self.route("save", "POST", self.save),
            self.route("remove", "POST", self.remove),
            self.route("restore", "POST", self.restore),
            *super().get_urls(),
        ]

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        """Only shows the page. Its forms post to the routes above."""
        if (paper := self.get_object(request, object_id)) is None:
            raise Http404
        return self.review(request, paper)

    def review(self, request: HttpRequest, paper: Paper, refused: FactForm | None = None) -> HttpResponse:
        account = account_with(paper)
        context = {
            **self.admin_site.each_context(request),
            "opts": self.opts,
            "title": account.title if account else paper.document.name,
            "paper": paper,
            "papers": Paper.objects.filter(pk__in=account.documents if account else [paper.pk]),
            "panels": [_panel(account, topic, refused) for topic in Topic] if account else [],
            "may_change": self.has_change_permission(request, paper),
        }
        return render(request, "admin/savings/paper/review.html", context, status=400 if refused else 200)

    def rule(self, request: HttpRequest, paper: Paper) -> HttpResponse:
        if "is_savings" in request.POST:
            corrections.rule_on(paper, is_savings=request.POST["is_savings"] == "yes")
        return _back_to(paper)

    def save(self, request: HttpRequest, paper: Paper) -> HttpResponse:
        """Corrects the posted fact, or adds one on the posted topic."""
        account, fact = account_with(paper), _posted_fact(request, paper)
        if account is None or not (fact or request.POST.get("topic") in Topic.values):
            return _back_to(paper)
        form = FactForm(Topic(fact.topic if fact else request.POST["topic"]), fact, request.POST)
        if form.is_valid():
            try:
                if fact:
                    corrections.correct_fact(fact, *form.entered)
                else:
                    corrections.add_fact(
                        Paper.objects.get(pk=account.document_on(form.topic)), form.topic, *form.entered
                    )
            except Refusal as refusal:
                form.add_error(None, str(refusal))
        if form.errors:
            return self.review(request, paper, refused=form)
        messages.success(request, gettext("Saved. The next answer uses it."))
        return _back_to(paper, form.topic)

    def remove(self, request: HttpRequest, paper: Paper) -> HttpResponse:
        if fact := _posted_fact(request, paper):
            with refusal_as_message(request):
                corrections.remove_fact(fact)
        return _back_to(paper, fact.topic if fact else "")

    def restore(self, request: HttpRequest, paper: Paper) -> HttpResponse:
        if fact := _posted_fact(request, paper):
            with refusal_as_message(request):
                corrections.restore_fact(fact)
        return _back_to(paper, fact.topic if fact else "")


def _posted_fact(request: HttpRequest, paper: Paper) -> Fact | None:
    """Of any of the product's documents, as the page shows them together."""
    if not (posted := request.POST.get("fact", "")).isdecimal():
        return None
    return get_object_or_404(Fact, pk=posted, paper__document__library=paper.library)


def _back_to(paper: Paper, topic: str = "") -> HttpResponse:
    return redirect(reverse("admin:savings_paper_change", args=[paper.pk]) + (f"#{topic}" if topic else ""))


def _panel(account: Account, topic: Topic, refused: FactForm | None) -> Panel:
    def form_for(fact: Fact | None) -> FactForm:
        return (
            refused if refused and (refused.topic, refused.fact) == (topic, fact) else FactForm(topic, fact)
        )

    may_add = topic in SEVERAL or not account.facts(topic) or bool(refused and form_for(None) is refused)
    forms = list(map(form_for, account.on_record(topic)))
    return Panel(topic, forms, form_for(None) if may_add else None, _understood(account, topic))


def _understood(account: Account, topic: Topic) -> str:
    parts = []
    if topic == Topic.WHO and (eligibility := account.eligibility):
        ages = eligibility.ages
        parts.append(gettext("only certain groups") if eligibility.is_for_a_group else gettext("anyone"))
        if ages.start:
            parts.append(gettext("aged %(age)d or over") % {"age": ages.start})
        if ages.stop < OLDEST:
            parts.append(gettext("aged under %(age)d") % {"age": ages.stop})
    elif topic == Topic.KIND and account.kind and not account.fact(topic):
        parts.append(str(Paying(account.kind).label))
    elif topic == Topic.TERM and (months := sorted(account.months)):
        parts = list(map(figures.months, months))
        if len(parts) > TERMS_SPELT_OUT:
            parts = [f"{parts[0]} ~ {parts[-1]}"]
    elif topic == Topic.LIMIT:
        least, most = account.limits
        if least:
            parts.append(gettext("at least %(amount)s") % {"amount": figures.won(least)})
        if most:
            is_monthly = account.kind == Paying.INSTALLMENT
            text = gettext("at most %(amount)s a month") if is_monthly else gettext("at most %(amount)s")
            parts.append(text % {"amount": figures.won(most)})
    return ", ".join(parts)

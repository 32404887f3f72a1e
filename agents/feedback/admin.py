from typing import Any

from django.contrib import admin, messages
from django.db.models import Count, OuterRef, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from unfold.admin import TabularInline

from agents.feedback.actions import request_feedback_for
from agents.models import ConceptFeedback, Feedback, Wording
from classroom.models import Classroom, Learner
from classroom.people.access import user_of
from classroom.people.admin.base import ClassroomFilter, ReadOnly, RecordAdmin


class ConceptFeedbackInline(ReadOnly, TabularInline):
    model = ConceptFeedback
    fields = readonly_fields = ["name", "level", "estimates", "diagnosis", "graph", "text", "worded_by"]
    hide_title = True

    @admin.display(description=_("evidence"))
    def estimates(self, row: ConceptFeedback) -> str:
        values = {
            _("P(know)"): row.p_know,
            _("P(learn)"): row.p_learn,
            _("P(guess)"): row.p_guess,
            _("P(slip)"): row.p_slip,
        }
        lines = [(_("attempts"), row.attempts), *((label, f"{value:.2f}") for label, value in values.items())]
        return format_html_join("", '<p class="whitespace-nowrap">{} {}</p>', lines)

    @admin.display(description=_("graph paths"))
    def graph(self, row: ConceptFeedback) -> str:
        chains = format_html_join("", "<p>{}</p>", ([" → ".join(chain)] for chain in row.chains))
        return format_html('<p class="font-semibold">{}</p>{}', row.get_query_display() or "-", chains)

    @admin.display(description=_("worded by"))
    def worded_by(self, row: ConceptFeedback) -> str:
        return format_html("<p>{}</p><p>{}</p>", row.get_wording_display(), row.get_fallback_display())


def _count_concepts(**filters: Any) -> Coalesce:
    """A subquery runs for the rows in view, where a join would group the whole table first."""
    concepts = ConceptFeedback.objects.filter(feedback=OuterRef("pk"), **filters).values("feedback")
    return Coalesce(Subquery(concepts.annotate(total=Count("pk")).values("total")), 0)


@admin.register(Feedback)
class FeedbackAdmin(RecordAdmin):
    classroom_path = "learner__classroom"
    list_display = [
        "learner",
        "learner__classroom",
        "status",
        "release",
        "concept_count",
        "by_model",
        "replaced",
        "requested_at",
    ]
    list_filter = [("learner__classroom", ClassroomFilter), "status", "release", "requested_at"]
    list_select_related = ["learner__classroom"]
    search_fields = ["learner__code", "learner__classroom__name"]
    ordering = ["-pk"]
    inlines = [ConceptFeedbackInline]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Feedback]:
        feedback = super().get_queryset(request)
        return feedback.annotate(
            concept_total=_count_concepts(),
            model_total=_count_concepts(wording__in=[Wording.MODEL, Wording.RETRY]),
            fallback_total=_count_concepts(wording=Wording.COMPOSER, fallback__gt=""),
        )

    @admin.display(description=_("concepts"))
    def concept_count(self, feedback: Any) -> int:
        return feedback.concept_total

    @admin.display(description=_("in the model's words"))
    def by_model(self, feedback: Any) -> int:
        return feedback.model_total

    @admin.display(description=_("replaced by templates"), ordering="fallback_total")
    def replaced(self, feedback: Any) -> int:
        return feedback.fallback_total


@admin.action(description=_("Write feedback for the selected learners"), permissions=["view"])
def write_feedback(_admin: Any, request: HttpRequest, learners: QuerySet[Learner]) -> None:
    if requested := request_feedback_for(learners.select_related("classroom"), by=user_of(request)):
        message = gettext("Feedback is on its way to each learner who has new answers (%(count)d).")
        messages.success(request, message % {"count": len(requested)})
    else:
        messages.warning(request, gettext("There is nothing new to write about. Feedback needs new answers."))


@admin.action(description=_("Write feedback for everyone in the selected classrooms"), permissions=["view"])
def write_class_feedback(model_admin: Any, request: HttpRequest, classrooms: QuerySet[Classroom]) -> None:
    write_feedback(model_admin, request, Learner.objects.filter(classroom__in=classrooms))

from decimal import Decimal
from typing import Any

from django.contrib import admin, messages
from django.db.models import OuterRef, QuerySet, Subquery, Sum
from django.http import HttpRequest
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from agents.models import Feedback, ModelCall, PipelineTrace
from agents.observability import outbox
from agents.templatetags.observability import dollars, milliseconds
from classroom.people.admin.base import ClassroomFilter, RecordAdmin


@admin.register(PipelineTrace)
class PipelineTraceAdmin(RecordAdmin):
    list_display = ["started_at", "classroom", "learner", "latency", "cost", "rated", "error", "delivery"]
    list_filter = [("classroom", ClassroomFilter), "ratings__helpful", "delivery", "started_at"]
    list_select_related = ["classroom"]
    search_fields = ["classroom__name", "learner_code", "ratings__comment"]
    ordering = ["-pk"]
    actions = ["send_to_langfuse"]
    fields = readonly_fields = ["classroom", "learner", "started_at", "trace_id", "delivery"]
    change_form_outer_before_template = "agents/observability/trace.html"

    def get_queryset(self, request: HttpRequest) -> QuerySet[PipelineTrace]:
        calls = ModelCall.objects.filter(step__trace=OuterRef("pk")).values("step__trace")
        cost = Subquery(calls.annotate(total=Sum("cost")).values("total"))
        learner = Subquery(Feedback.objects.filter(trace=OuterRef("pk")).values("learner__code")[:1])
        traces = super().get_queryset(request).annotate(cost=cost, learner_code=learner)
        return traces.prefetch_related("ratings")

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        trace = context["original"]
        context["steps"] = trace.steps.prefetch_related("calls__system_prompt")
        context["ratings"] = trace.ratings.exclude(teacher=request.user).select_related("teacher")
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description=_("learner"), ordering="learner_code")
    def learner(self, trace: Any) -> str:
        return trace.learner_code or self.get_empty_value_display()

    @admin.display(description=_("latency"), ordering="latency_ms")
    def latency(self, trace: PipelineTrace) -> str:
        return milliseconds(trace.latency_ms)

    @admin.display(description=_("cost (USD)"), ordering="cost")
    def cost(self, trace: Any) -> str | None:
        cost: Decimal | None = trace.cost
        return None if cost is None else dollars(cost)

    @admin.display(description=_("ratings"))
    def rated(self, trace: PipelineTrace) -> str:
        words = {True: gettext("Helpful"), False: gettext("Not helpful")}
        return ", ".join(words[rating.helpful] for rating in trace.ratings.all())

    @admin.display(description=_("trace id"))
    def trace_id(self, trace: PipelineTrace) -> str:
        return trace.uuid.hex

    def has_send_permission(self, request: HttpRequest) -> bool:
        return request.user.is_superuser and outbox.is_configured()

    @admin.action(
        description=_("Send the selected traces and their ratings to Langfuse"), permissions=["send"]
    )
    def send_to_langfuse(self, request: HttpRequest, traces: QuerySet[PipelineTrace]) -> None:
        message = gettext("The traces and ratings that Langfuse lacks are on their way (%(count)d).")
        messages.success(request, message % {"count": outbox.post_again(traces)})

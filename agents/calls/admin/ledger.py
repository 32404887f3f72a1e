import json
from typing import Any

from django.contrib import admin
from django.urls import reverse
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from agents.models import ModelCall, Workaround
from classroom.people.admin.base import ClassroomFilter, RecordAdmin


@admin.register(ModelCall)
class ModelCallAdmin(RecordAdmin):
    list_display = [
        "created_at",
        "classroom",
        "purpose",
        "is_retry",
        "returned_model",
        "outcome",
        "latency_ms",
        "cost",
    ]
    list_filter = [("classroom", ClassroomFilter), "purpose", "outcome", "provider", "created_at"]
    list_select_related = ["classroom"]
    search_fields = ["requested_model", "returned_model", "system_prompt_hash", "reply", "error"]
    exclude = ["messages", "step", "connection", "workarounds"]
    readonly_fields = ["messages_as_sent", "workarounds_used", "in_trace"]

    @admin.display(description=_("retry"))
    def is_retry(self, call: ModelCall) -> str:
        return "↻" if call.retry_instruction else ""

    @admin.display(description=_("messages as sent"))
    def messages_as_sent(self, call: ModelCall) -> str:
        rows = ((each["role"], _all_that_is_in(each)) for each in call.messages)
        return format_html_join("", '<strong>{}</strong><p class="written">{}</p>', rows)

    @admin.display(description=_("workarounds"))
    def workarounds_used(self, call: ModelCall) -> str:
        labels = [str(Workaround(each).label) for each in call.workarounds]
        return ", ".join(labels) or self.get_empty_value_display()

    @admin.display(description=_("pipeline step"))
    def in_trace(self, call: ModelCall) -> str:
        if call.step is None:
            return self.get_empty_value_display()
        page = reverse("admin:agents_pipelinetrace_change", args=[call.step.trace_id])
        return format_html('<a class="link" href="{}">{}</a>', page, call.step)


def _all_that_is_in(message: dict[str, Any]) -> str:
    """Its text, then any tool calls and reasoning that went with it."""
    rest = {key: value for key, value in message.items() if key not in {"role", "content"}}
    return "\n".join(filter(None, [message["content"], json.dumps(rest, ensure_ascii=False) if rest else ""]))

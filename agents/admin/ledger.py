from django.contrib import admin
from django.utils.html import format_html_join
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from agents.models import ModelCall, SystemPrompt
from classroom.admin.base import ClassroomFilter, ReadOnly, RecordAdmin


@admin.register(ModelCall)
class ModelCallAdmin(RecordAdmin):
    list_display = ["created_at", "classroom", "purpose", "returned_model", "outcome", "latency_ms", "cost"]
    list_filter = [("classroom", ClassroomFilter), "purpose", "outcome", "provider", "created_at"]
    list_select_related = ["classroom"]
    search_fields = ["requested_model", "returned_model", "system_prompt_hash", "reply", "error"]
    exclude = ["messages"]
    readonly_fields = ["messages_as_sent"]

    @admin.display(description=_("messages as sent"))
    def messages_as_sent(self, call: ModelCall) -> str:
        return format_html_join("", '<strong>{role}</strong><p class="written">{content}</p>', call.messages)


@admin.register(SystemPrompt)
class SystemPromptAdmin(ReadOnly, ModelAdmin):
    list_display = ["__str__", "sha256", "created_at"]
    list_filter = ["purpose"]
    search_fields = ["text", "sha256"]

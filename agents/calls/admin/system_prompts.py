from typing import Any

from django import forms
from django.contrib import admin, messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin
from unfold.widgets import UnfoldAdminSelectWidget, UnfoldAdminTextareaWidget

from agents.calls import system_prompts
from agents.calls.actions.system_prompts import add_version, choose_version
from agents.models import Purpose, SystemPrompt
from classroom.people.access import user_of
from classroom.people.admin.base import ReadOnly
from core.errors import Refusal


class VersionForm(forms.ModelForm[SystemPrompt]):
    purpose = forms.ChoiceField(
        label=_("Prompt for"),
        choices=[(purpose.value, purpose.label) for purpose in system_prompts.EDITABLE],
        widget=UnfoldAdminSelectWidget,
    )

    class Meta:
        model = SystemPrompt
        fields = ["purpose", "text"]
        widgets = {"text": UnfoldAdminTextareaWidget({"rows": 22})}
        help_texts = {
            "text": _("Whatever the prompt says, every reply is still checked against the evidence.")
        }

    def clean_text(self) -> str:
        try:
            return system_prompts.accept_wording(self.cleaned_data["text"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


@admin.register(SystemPrompt)
class SystemPromptAdmin(ReadOnly, ModelAdmin):
    list_display = ["__str__", "is_in_use", "source", "author", "created_at"]
    list_filter = ["purpose", "source"]
    list_select_related = ["author"]
    search_fields = ["text", "sha256"]
    ordering = ["purpose", "-version"]
    form = VersionForm
    change_form_outer_before_template = "agents/observability/prompt_version.html"

    def has_add_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return request.user.is_superuser

    def get_fields(self, request: HttpRequest, obj: SystemPrompt | None = None) -> Any:
        return ["wording", "source", "author", "hash", "created_at"] if obj else ["purpose", "text"]

    def get_readonly_fields(self, request: HttpRequest, obj: SystemPrompt | None = None) -> Any:
        return self.get_fields(request, obj) if obj else []

    @admin.display(description=_("in use"), boolean=True)
    def is_in_use(self, prompt: SystemPrompt) -> bool:
        return prompt == system_prompts.current_system_prompt(Purpose(prompt.purpose))

    @admin.display(description=_("text"))
    def wording(self, prompt: SystemPrompt) -> str:
        return format_html('<p class="written">{}</p>', prompt.text)

    @admin.display(description=_("hash"))
    def hash(self, prompt: SystemPrompt) -> str:
        return format_html('<p class="tg">{}</p>', prompt.sha256)

    def changelist_view(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        for purpose in system_prompts.EDITABLE:  # So that the list shows them before their first use.
            system_prompts.shipped_prompt(purpose)
        return super().changelist_view(request, extra_context)

    def get_changeform_initial_data(self, request: HttpRequest) -> dict[str, Any]:
        editable = SystemPrompt.objects.filter(purpose__in=system_prompts.EDITABLE)
        pk = request.GET.get("from", "")
        original = editable.filter(pk=pk).first() if pk.isdecimal() and len(pk) < 10 else None
        return {"purpose": original.purpose, "text": original.text} if original else {}

    def render_change_form(self, request: HttpRequest, context: Any, *args: Any, **kwargs: Any) -> Any:
        if prompt := context["original"]:
            purpose = Purpose(prompt.purpose)
            context["in_use"] = system_prompts.in_use(purpose)
            context["own_prompt"] = system_prompts.own_prompt(purpose)
            context["is_editable"] = purpose in system_prompts.EDITABLE
        return super().render_change_form(request, context, *args, **kwargs)

    def save_form(self, request: HttpRequest, form: Any, change: bool) -> SystemPrompt:
        form.save(commit=False)
        purpose, text = Purpose(form.cleaned_data["purpose"]), form.cleaned_data["text"]
        return add_version(purpose, text, by=user_of(request))

    def save_model(self, request: HttpRequest, obj: SystemPrompt, form: Any, change: bool) -> None:
        """`save_form` has stored it, or found it among the earlier versions."""

    def response_post_save_add(self, request: HttpRequest, obj: SystemPrompt) -> HttpResponse:
        return redirect("admin:agents_systemprompt_change", obj.pk)

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(require_POST(self.choose_view))
        return [path("<int:prompt_id>/choose/", view, name="agents_systemprompt_choose"), *super().get_urls()]

    def choose_view(self, request: HttpRequest, prompt_id: int) -> HttpResponse:
        prompt = get_object_or_404(SystemPrompt, pk=prompt_id)
        choose_version(prompt, by=user_of(request))
        message = gettext("%(prompt)s is chosen.") % {"prompt": prompt}
        self.log_change(request, prompt, message)
        messages.success(request, message)
        return redirect("admin:agents_systemprompt_change", prompt.pk)

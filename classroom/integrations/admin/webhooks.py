from typing import Any

from django import forms
from django.contrib import admin, messages
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from unfold.admin import ModelAdmin

from classroom.events import EventKind
from classroom.integrations.admin.base import SecretAdmin
from classroom.integrations.models import Delivery, Webhook
from classroom.integrations.webhooks import actions
from classroom.models import Classroom
from classroom.people.admin.base import AdministratorsOnly, ReadOnly, refusal_as_message
from core.web.paging import LongList


def kind_choices() -> list[tuple[str, str]]:
    names = {kind.value for kinds in EventKind.__subclasses__() for kind in kinds}
    return [(name, name) for name in sorted(names)]


class ClassroomsField(forms.ModelMultipleChoiceField):
    def label_from_instance(self, obj: Classroom) -> str:
        return f"{obj.school} · {obj.name}" if obj.school else obj.name  # Class names repeat across schools.


class WebhookForm(forms.ModelForm[Webhook]):
    classrooms = ClassroomsField(
        Classroom.objects.select_related("school").order_by("school__name", "name"),
        label=_("Classrooms"),
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "tick-list"}),
    )
    kinds = forms.MultipleChoiceField(
        label=_("Kinds of event"),
        choices=kind_choices,
        required=False,
        widget=forms.CheckboxSelectMultiple({"class": "tick-list"}),
    )

    class Media:
        css = {"all": ["css/integrations.css"]}

    def clean(self) -> None:
        super().clean()
        for name in ("classrooms", "kinds"):
            if bool(self.cleaned_data.get(name)) == self.cleaned_data[f"all_{name}"]:
                self.add_error(name, _("Either choose some here, or switch on “every” above."))
        # Reloading the page that shows the secret sends this form again.
        twins = Webhook.objects.filter(name=self.cleaned_data.get("name"), url=self.cleaned_data.get("url"))
        if not self.instance.pk and twins.exists():
            self.add_error("name", _("There is already a webhook with this name and address."))


@admin.register(Webhook)
class WebhookAdmin(AdministratorsOnly, SecretAdmin):
    form = WebhookForm
    fields = ["name", "url", "is_active", "all_classrooms", "classrooms", "all_kinds", "kinds"]
    list_display = ["name", "url", "is_active"]
    list_filter = ["is_active"]
    search_fields = ["name", "url"]
    change_form_outer_before_template = "admin/integrations/webhook_buttons.html"

    def has_delete_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        return self.has_view_permission(request)

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        """Django would list every delivery, and refuse because those cannot be deleted on their own."""
        counts = {
            Webhook._meta.verbose_name_plural: len(objs),
            Delivery._meta.verbose_name_plural: Delivery.objects.filter(webhook__in=objs).count(),
        }
        return [str(webhook) for webhook in objs], counts, set(), []

    def delete_model(self, request: HttpRequest, obj: Webhook) -> None:
        actions.delete_webhook(obj)

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Webhook]) -> None:
        for webhook in queryset:
            actions.delete_webhook(webhook)

    def save_model(self, request: HttpRequest, obj: Webhook, form: Any, change: bool) -> None:
        actions.save_webhook(obj, form.changed_data)

    def response_add(self, request: HttpRequest, obj: Any, post_url_continue: Any = None) -> HttpResponse:
        usage = _("The receiver needs it to check the signature of each message.")
        return self.show_secret(request, obj, obj.secret, usage)

    def get_urls(self) -> list[URLPattern]:
        return [
            self.button("test", self.test),
            self.button("new-secret", self.new_secret),
            *super().get_urls(),
        ]

    def test(self, request: HttpRequest, webhook: Webhook) -> HttpResponse:
        with refusal_as_message(request):
            actions.send_test(webhook)
            messages.success(request, _("A test is on its way. Reload this page to see how it went."))
        return redirect("admin:integrations_delivery_changelist")

    def new_secret(self, request: HttpRequest, webhook: Webhook) -> HttpResponse:
        if request.POST.get("replacing", webhook.secret_fingerprint) != webhook.secret_fingerprint:
            messages.warning(request, _("The secret was already replaced, and is not shown again."))
            return redirect("admin:integrations_webhook_change", webhook.pk)
        actions.replace_secret(webhook)
        self.log_change(request, webhook, [{"changed": {"fields": ["secret"]}}])
        return self.response_add(request, webhook)


@admin.register(Delivery)
class DeliveryAdmin(ReadOnly, AdministratorsOnly, LongList, ModelAdmin):
    list_display = ["created_at", "webhook", "kind", "status", "tries", "http_status", "fault", "due_at"]
    list_filter = ["status", "webhook", "created_at"]
    list_select_related = ["webhook", "event"]
    search_fields = ["message_id", "event__kind"]
    actions = ["send_again"]

    @admin.display(description=_("kind"))
    def kind(self, delivery: Delivery) -> str:
        return delivery.kind

    @admin.action(description=_("Send again now"), permissions=["view"])
    def send_again(self, request: HttpRequest, deliveries: QuerySet[Delivery]) -> None:
        count = actions.send_again(deliveries)
        messages.success(request, _("Messages to be sent again: %(count)d.") % {"count": count})

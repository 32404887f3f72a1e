"""The admin's sidebar: pages grouped by what people come to do, not by app."""

from typing import Any

from django.apps import apps
from django.contrib import admin
from django.http import HttpRequest
from django.urls import reverse
from django.utils.text import capfirst
from django.utils.translation import gettext_lazy as _

from classroom.models import User
from research.protocol.access import studies_of

SECTIONS = [
    (
        _("Teaching"),
        {
            "classroom.Classroom": "school",
            "classroom.Team": "groups",
            "classroom.Learner": "face",
            "classroom.Course": "library_books",
            "classroom.Lesson": "menu_book",
            "classroom.Alert": "notification_important",
        },
    ),
    (
        _("Learning"),
        {
            "agents.Feedback": "tips_and_updates",
            "tracing.Mastery": "monitoring",
            "tracing.Attempt": "checklist",
            "tracing.ImportBatch": "upload_file",
            "knowledge.Curriculum": "account_tree",
            "knowledge.Concept": "category",
            "knowledge.Prerequisite": "arrow_right_alt",
            "knowledge.Item": "quiz",
            "tracing.ModelVersion": "model_training",
        },
    ),
    (
        _("Library"),
        {
            "library.Library": "local_library",
            "library.Document": "description",
            "savings.Paper": "savings",
        },
    ),
    (
        _("Records"),
        {
            "classroom.Submission": "inbox",
            "classroom.PromptVersion": "edit_note",
            "classroom.Review": "rule",
            "classroom.Answer": "chat",
            "classroom.Demonstration": "co_present",
            "classroom.Judgment": "thumbs_up_down",
            "classroom.Reflection": "rate_review",
            "classroom.SelfTagging": "sell",
            "classroom.PeerReturn": "swap_horiz",
            "agents.Thread": "forum",
            "agents.Turn": "contact_support",
            "classroom.Event": "history",
            "agents.PipelineTrace": "timeline",
            "agents.ModelCall": "receipt_long",
            "research.ModelCheck": "fact_check",
            "agents.SystemPrompt": "description",
        },
    ),
    (
        _("Administration"),
        {
            "classroom.User": "badge",
            "classroom.School": "apartment",
            "classroom.Study": "science",
            "agents.ModelProfile": "smart_toy",
            "calculators.TaxRule": "percent",
            "core.Job": "pending_actions",
        },
    ),
    (
        _("Integrations"),
        {
            "integrations.ApiKey": "key",
            "integrations.Webhook": "webhook",
            "integrations.Delivery": "outbox",
        },
    ),
]


def sidebar(request: HttpRequest) -> list[dict[str, Any]]:
    home = {"title": _("Home"), "icon": "home", "link": reverse("admin:index")}
    checklist = {"title": _("Getting started"), "icon": "task_alt", "link": reverse("setup:home")}
    doctor = {"title": _("System check"), "icon": "stethoscope", "link": reverse("doctor")}
    calculators = {"title": _("Calculators"), "icon": "calculate", "link": reverse("calculators:savings")}
    groups: list[dict[str, Any]] = [{"items": [home, checklist, doctor, calculators]}]
    if request.user.is_superuser:
        model = {"title": _("Model connection"), "icon": "power", "link": reverse("model-connection")}
        groups[0]["items"].insert(2, model)
    if isinstance(request.user, User) and studies_of(request.user).exists():
        groups[0]["items"].append({"title": _("My studies"), "icon": "biotech", "link": reverse("studies")})
    for title, pages in SECTIONS:
        items = [item for label, icon in pages.items() if (item := _item(request, label, icon))]
        if items:
            groups.append({"title": title, "items": items})
    return groups


def _item(request: HttpRequest, label: str, icon: str) -> dict[str, Any] | None:
    model = apps.get_model(label)
    if not admin.site.get_model_admin(model).has_view_permission(request):
        return None
    link = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_changelist")
    return {"title": capfirst(model._meta.verbose_name_plural), "icon": icon, "link": link}

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import Http404, HttpRequest, HttpResponse
from unfold.admin import ModelAdmin

from classroom.people.access import user_of
from classroom.people.admin.base import ReadOnly
from research.protocol.access import studies_of
from research.verification.models import ModelCheck
from research.verification.selectors import checks_of
from research.verification.views import report_page


@admin.register(ModelCheck)
class ModelCheckAdmin(ReadOnly, ModelAdmin):
    list_display = ["created_at", "study", "profile", "probe_set", "status"]
    list_filter = ["status", "created_at"]
    search_fields = ["study__name", "profile__model_id"]

    def has_view_permission(self, request: HttpRequest, obj: Any = None) -> bool:
        if not request.user.is_staff:
            return False
        return request.user.is_superuser or studies_of(user_of(request)).exists()

    def get_queryset(self, request: HttpRequest) -> QuerySet[ModelCheck]:
        return checks_of(user_of(request))

    def change_view(self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any) -> HttpResponse:
        if (check := self.get_object(request, object_id)) is None:
            raise Http404
        return report_page(request, check)

from collections.abc import Callable
from typing import Any

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse
from django.views.decorators.http import require_POST
from unfold.admin import ModelAdmin


class SecretAdmin(ModelAdmin):
    """For rows that have a secret to show once, and buttons above their form."""

    def button(self, name: str, act: Callable[[HttpRequest, Any], HttpResponse]) -> URLPattern:
        def view(request: HttpRequest, pk: int) -> HttpResponse:
            if not self.has_view_permission(request):
                raise PermissionDenied
            return act(request, get_object_or_404(self.get_queryset(request), pk=pk))

        route = f"integrations_{self.opts.model_name}_{name.replace('-', '_')}"
        return path(f"<int:pk>/{name}/", self.admin_site.admin_view(require_POST(view)), name=route)

    def show_secret(self, request: HttpRequest, row: Any, secret: str, usage: object) -> HttpResponse:
        """In the reply itself: a message or a redirect would leave the secret in a cookie or the session."""
        back = reverse(f"admin:integrations_{self.opts.model_name}_change", args=[row.pk])
        context = {"title": str(row), "secret": secret, "usage": usage, "back": back}
        return render(
            request, "admin/integrations/secret.html", self.admin_site.each_context(request) | context
        )

"""The routes that are no resource: the root, the schema, and everything that does not exist."""

from functools import cache
from typing import Any

from django.http import HttpResponseBase, HttpResponsePermanentRedirect
from django.urls import reverse
from django.utils import translation
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import (
    OpenApiJsonRenderer,
    OpenApiJsonRenderer2,
    OpenApiYamlRenderer,
    OpenApiYamlRenderer2,
)
from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.permissions import AllowAny, IsAuthenticated
from rest_framework.renderers import JSONRenderer, TemplateHTMLRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from core.api.permissions import Staff


class CredentialsFirst:
    """A stranger hears 401 whatever she accepts. DRF would say 406, or 404 for a `?format=`, before that."""

    def perform_content_negotiation(self: Any, request: Request, force: bool = False) -> Any:
        return APIView.perform_content_negotiation(self, request, force or not request.user.is_authenticated)

    def finalize_response(self: Any, request: Request, response: Any, *args: Any, **kwargs: Any) -> Any:
        if not hasattr(request, "accepted_renderer"):
            request.accepted_renderer, request.accepted_media_type = JSONRenderer(), JSONRenderer.media_type
        response["Cache-Control"] = "no-store"
        return APIView.finalize_response(self, request, response, *args, **kwargs)


@cache
def openapi() -> dict[str, Any]:
    """Built once, because that takes a while and anybody may ask."""
    with translation.override("en"):
        return SchemaGenerator().get_schema(public=True)


@extend_schema(exclude=True)
class Schema(APIView):
    """YAML or JSON for a program, and a page for a browser."""

    authentication_classes = ()  # A key that has expired must not hide the manual.
    permission_classes = [AllowAny]
    renderer_classes = [
        OpenApiYamlRenderer,
        OpenApiYamlRenderer2,
        OpenApiJsonRenderer,
        OpenApiJsonRenderer2,
        TemplateHTMLRenderer,
    ]

    def get(self, request: Request) -> Response:
        if request.accepted_renderer.format != "html":
            return Response(openapi())
        page = Response({}, template_name="core/api/browser.html")
        page._csp_update = {"img-src": ["'self'", "data:"]}  # Swagger UI's icons are in its style sheet.
        return page

    def handle_exception(self, exc: Exception) -> Response:
        self.request.accepted_renderer = JSONRenderer()
        self.request.accepted_media_type = JSONRenderer.media_type
        return super().handle_exception(exc)


@extend_schema(exclude=True)
class Root(CredentialsFirst, APIView):
    """The address of the schema and of each collection."""

    permission_classes = [Staff]

    def get(self, request: Request) -> Response:
        root = reverse("api:root")
        tails = {path.removeprefix(root) for path in openapi()["paths"] if "{" not in path} | {"schema/"}
        return Response({tail.strip("/"): request.build_absolute_uri(root + tail) for tail in sorted(tails)})


@extend_schema(exclude=True)
class NoSuchRoute(CredentialsFirst, APIView):
    """Ends the API's routes, so that a mistyped address gets the error shape and not a page."""

    permission_classes = [IsAuthenticated]

    def http_method_not_allowed(self, request: Request, *args: Any, **kwargs: Any) -> HttpResponseBase:
        if request.path.endswith("/"):
            raise NotFound
        # Django's own redirect is a 301, after which clients repeat a POST as a GET.
        return HttpResponsePermanentRedirect(
            request.get_full_path(force_append_slash=True), preserve_request=True
        )

    options = http_method_not_allowed

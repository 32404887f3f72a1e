"""Routes that answer with a file."""

from collections.abc import Callable, Iterable
from typing import IO, Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import action
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer


class _WhateverIsAccepted(DefaultContentNegotiation):
    """A client that asks for the file's type must not be told that only JSON is served."""

    def select_renderer(
        self, request: Any, renderers: Iterable[BaseRenderer], format_suffix: str | None = None
    ) -> tuple[BaseRenderer, str]:
        for_errors = next(iter(renderers))
        return for_errors, for_errors.media_type


def download_action(media_type: str, responses: dict[int, Any] | None = None) -> Callable[[Any], Any]:
    """GET alone, since a HEAD would count as a copy handed out."""
    routed = action(detail=True, http_method_names=["get"], content_negotiation_class=_WhateverIsAccepted)
    described = extend_schema(responses={(200, media_type): OpenApiTypes.BINARY, **(responses or {})})
    return lambda view: described(routed(view))


def attachment(file: IO[bytes], name: str, media_type: str) -> FileResponse:
    headers = {"Cache-Control": "no-store"}
    return FileResponse(file, as_attachment=True, filename=name, content_type=media_type, headers=headers)

"""The one shape of an error: `{"error": {"code", "message", "fields"}}`."""

from collections.abc import Iterator
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import RequestDataTooBig
from django.utils.translation import gettext as _
from rest_framework import exceptions, serializers, views
from rest_framework.response import Response

from core.errors import NotNow, Refusal

_REFUSAL_CODES = {
    HTTPStatus.FORBIDDEN: "permission_denied",
    HTTPStatus.CONFLICT: "conflict",
    HTTPStatus.REQUEST_ENTITY_TOO_LARGE: "too_large",
    HTTPStatus.TOO_MANY_REQUESTS: "throttled",
}


class ProblemSerializer(serializers.Serializer):
    code = serializers.CharField(help_text="For programs. It is the same in every language.")
    message = serializers.CharField(help_text="One sentence, in the language of Accept-Language.")

    def get_fields(self) -> dict[str, serializers.Field]:
        # Declared here because `fields` is also an attribute of every serializer.
        by_name = serializers.DictField(
            child=serializers.ListField(child=serializers.CharField()),
            help_text="What is wrong with each parameter or field, by its dotted path.",
        )
        return {**super().get_fields(), "fields": by_name}


class ErrorSerializer(serializers.Serializer):
    error = ProblemSerializer()


def error_body(code: str, message: object, fields: dict[str, list[str]] | None = None) -> dict[str, Any]:
    return {"error": {"code": code, "message": str(message), "fields": fields or {}}}


def handle_exception(exception: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(exception, Refusal):
        exception = _as_api_exception(exception)
    elif isinstance(exception, RequestDataTooBig):
        exception = _too_large()
    response = views.exception_handler(exception, context)
    if response is None:
        return None
    if isinstance(exception, exceptions.ValidationError):
        fields: dict[str, list[str]] = {}
        for path, message in _flattened(exception.detail):
            fields.setdefault(path, []).append(message)
        response.data = error_body("invalid", _("Some of the request's values are not valid."), fields)
    elif response.status_code == HTTPStatus.NOT_FOUND:
        # Django's message names the table, and would reveal whether the row is missing or someone else's.
        response.data = error_body("not_found", exceptions.NotFound.default_detail)
    else:
        response.data = error_body(response.data["detail"].code, response.data["detail"])
    return response


def _as_api_exception(refusal: Refusal) -> exceptions.APIException:
    code = "not_now" if isinstance(refusal, NotNow) else _REFUSAL_CODES.get(refusal.status, "refused")
    exception = exceptions.APIException(str(refusal), code)
    exception.status_code = refusal.status
    return exception


def _too_large() -> exceptions.APIException:
    message = _("A body may have up to %(count)d bytes.") % {"count": settings.DATA_UPLOAD_MAX_MEMORY_SIZE}
    exception = exceptions.APIException(message, "too_large")
    exception.status_code = HTTPStatus.REQUEST_ENTITY_TOO_LARGE
    return exception


def _flattened(detail: Any, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(detail, dict):
        for name, inner in detail.items():
            yield from _flattened(inner, (*path, str(name)))
    elif isinstance(detail, list):
        for index, inner in enumerate(detail):
            yield from _flattened(inner, path if isinstance(inner, str) else (*path, str(index)))
    else:
        yield ".".join(path) or "non_field_errors", str(detail)

"""Adds to every operation in the OpenAPI schema what `Resource` adds to every route."""

from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiParameter

from classroom.integrations import idempotency
from core.api.errors import ErrorSerializer

_ANY_ROUTE = {
    400: "A value is not valid, or an action refused.",
    401: "No key, or one that does not work.",
    403: "The account or the key's scopes do not allow this.",
    404: "There is no such thing, or it is somebody else's.",
    406: "Only JSON is served.",
    429: "Too many requests. Retry-After says how long to wait.",
}
_WITH_A_BODY = {
    409: "Things have moved on, or the Idempotency-Key belongs to another request.",
    413: "The body is too large.",
    415: "The body's media type is not accepted.",
}


class KeyScheme(OpenApiAuthenticationExtension):
    target_class = "classroom.integrations.callers.KeyAuthentication"
    name = "key"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer", "description": "A key issued in the admin."}


class ResourceSchema(AutoSchema):
    def get_override_parameters(self) -> list[Any]:
        if not self.view.is_write(self.method):
            return []
        schema = {"type": "string", "maxLength": idempotency.LONGEST_KEY}
        description = "Repeating a write with the same value, within a day, gives the first reply again."
        return [
            OpenApiParameter(idempotency.HEADER, schema, OpenApiParameter.HEADER, description=description)
        ]

    def get_operation(self, *args: Any, **kwargs: Any) -> dict[str, Any] | None:
        operation = super().get_operation(*args, **kwargs)
        if operation is None:
            return None
        if area := self.view.area:
            operation["x-scope"] = scope = area.scope(write=self.view.is_write(self.method))
            operation["description"] = f"{operation.get('description', '')}\n\nScope: `{scope}`.".lstrip()
        content = {"application/json": {"schema": self.resolve_serializer(ErrorSerializer, "response").ref}}
        for status, meaning in (_ANY_ROUTE if self.method == "GET" else _ANY_ROUTE | _WITH_A_BODY).items():
            operation["responses"].setdefault(str(status), {"description": meaning, "content": content})
        return operation

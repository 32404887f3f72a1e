from typing import TYPE_CHECKING

from rest_framework.permissions import BasePermission
from rest_framework.request import Request

if TYPE_CHECKING:  # That module imports this one, through the settings.
    from rest_framework.views import APIView


class Nobody(BasePermission):
    """The default, so that a route which forgets to say who may call it is closed."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return False


class Staff(BasePermission):
    """Teachers, researchers and administrators. The view still narrows its rows to the caller's own."""

    def has_permission(self, request: Request, view: "APIView") -> bool:
        return bool(request.user.is_active and request.user.is_staff)

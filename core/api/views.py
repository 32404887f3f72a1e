from typing import Any, NoReturn

from drf_spectacular.utils import extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.permissions import IsAuthenticated
from rest_framework.request import Request
from rest_framework.views import APIView


@extend_schema(exclude=True)
class NoSuchRoute(APIView):
    """Ends the API's routes, so that a mistyped address gets the error shape and not a page."""

    permission_classes = [IsAuthenticated]

    def http_method_not_allowed(self, request: Request, *args: Any, **kwargs: Any) -> NoReturn:
        raise NotFound

    options = http_method_not_allowed

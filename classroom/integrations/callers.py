"""Who is calling the API, and how often she may. The settings name these, so they import no view."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import AuthenticationFailed
from rest_framework.request import Request
from rest_framework.throttling import SimpleRateThrottle

from classroom.integrations.actions import note_use
from classroom.integrations.models import ApiKey
from classroom.integrations.selectors import key_for
from classroom.models import User


class KeyAuthentication(BaseAuthentication):
    def authenticate(self, request: Request) -> tuple[User, ApiKey] | None:
        scheme, _space, secret = request.headers.get("Authorization", "").partition(" ")
        if scheme.lower() not in {"bearer", "api-key"}:
            return None
        if key := key_for(secret.strip()):
            note_use(key)
            return key.user, key
        raise AuthenticationFailed(_("This key is unknown, expired or revoked."))

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


def caller_of(request: Request) -> str:
    """Two keys of one account are two callers: neither can use up, or replay, the other's requests."""
    return f"key:{request.auth.pk}" if request.auth else f"user:{request.user.pk}"


class CallerThrottle(SimpleRateThrottle):
    scope = "caller"

    def get_cache_key(self, request: Request, view: Any) -> str:
        caller = caller_of(request) if request.user.is_authenticated else request.META.get("REMOTE_ADDR")
        return f"api-calls:{caller}"

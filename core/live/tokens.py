"""HTML that is rendered once for many devices holds a stand-in for each one's own CSRF token."""

import secrets

from django.http import HttpRequest
from django.middleware.csrf import CSRF_ALLOWED_CHARS, get_token

# It never leaves the process, so no pupil's text can imitate it.
STAND_IN = secrets.token_hex(16)


def with_own_token(html: str, request: HttpRequest) -> str:
    if secret := request.META.get("CSRF_COOKIE"):
        return with_token_for(html, secret)
    return html.replace(STAND_IN, get_token(request)) if STAND_IN in html else html


def with_token_for(html: str, secret: str) -> str:
    return html.replace(STAND_IN, _masked(secret)) if STAND_IN in html else html


def _masked(secret: str) -> str:
    """Masked anew, as by `get_token`, whose 32 system calls each let another thread take the interpreter."""
    letters = CSRF_ALLOWED_CHARS
    mask = [byte % len(letters) for byte in secrets.token_bytes(len(secret))]
    masked = [letters.index(letter) + shift for letter, shift in zip(secret, mask, strict=True)]
    return "".join([letters[place % len(letters)] for place in mask + masked])

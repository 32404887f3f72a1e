from typing import Any
from urllib.parse import urlsplit

import environ
from django.core.exceptions import ImproperlyConfigured

USUAL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtp+ssl": 465}


def mail_settings(url: str, *, sender: str) -> dict[str, Any]:
    """Django's settings for the mail server in `EMAIL_URL`."""
    try:
        port = USUAL_PORTS[urlsplit(url).scheme]
        server = environ.Env.email_url_config(url)
    except (KeyError, ValueError):
        server = {}
    if not server.get("EMAIL_HOST"):  # The address is not repeated, since it holds a password.
        raise ImproperlyConfigured(
            "EMAIL_URL must look like smtp+tls://USER:PASSWORD@HOST:587, or begin with smtp+ssl:// or smtp://."
            " In the password, write / as %2F, ? as %3F and # as %23."
        )
    sender = sender or server["EMAIL_HOST_USER"] or ""
    if "@" not in sender:
        raise ImproperlyConfigured("EMAIL_FROM must be the address that mail is sent from.")
    return server | {
        "EMAIL_BACKEND": "core.mail.EmailBackend",
        "EMAIL_PORT": server["EMAIL_PORT"] or port,
        "EMAIL_TIMEOUT": 20,
        "DEFAULT_FROM_EMAIL": sender,
    }

"""What a reverse proxy knows of a request, and the server does not."""

import ipaddress
from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest
from django.utils.deprecation import MiddlewareMixin


class ProxyMiddleware(MiddlewareMixin):
    def process_request(self, request: HttpRequest) -> None:
        meta = request.META
        if settings.TRUSTED_PROXIES:
            meta["REMOTE_ADDR"] = _client(meta.get("REMOTE_ADDR", ""), meta.get("HTTP_X_FORWARDED_FOR", ""))
        # A proxy that forwards the host but not the scheme would otherwise be redirected to itself for ever.
        public = urlsplit(settings.PUBLIC_URL)
        if public.scheme == "https" and meta.get("HTTP_HOST") in {public.netloc, public.hostname}:
            meta.setdefault("HTTP_X_FORWARDED_PROTO", "https")


def _client(peer: str, forwarded_for: str) -> str:
    """The nearest hop that is not a trusted proxy. The client could have forged any earlier entry."""
    client = peer
    for hop in [peer, *reversed(forwarded_for.split(","))]:
        try:
            address = ipaddress.ip_address(hop.strip())
        except ValueError:
            break
        client = str(address)
        if not any(address in proxies for proxies in settings.TRUSTED_PROXIES):
            break
    return client

"""The server address printed on the cards, and whether it still reaches this server."""

from django.conf import settings
from django.http import HttpRequest
from django.utils.translation import gettext as _

from classroom.models import Classroom
from core.web import network


def public_url(request: HttpRequest) -> str:
    return settings.PUBLIC_URL or _served_at(request)[0]


def address_warning(request: HttpRequest, classroom: Classroom) -> str | None:
    address, served = public_url(request), _served_at(request)
    if _without_scheme(address) not in map(_without_scheme, served):
        return _(
            "The cards lead to %(cards)s, but this server is at %(server)s. "
            "Correct PUBLIC_URL, restart the server and print the cards again."
        ) % {"cards": address, "server": served[0]}
    if classroom.cards_printed_for not in {"", address}:
        return _("The cards were printed for %(old)s, but the address is now %(new)s. Print them again.") % {
            "old": classroom.cards_printed_for,
            "new": address,
        }
    if network.is_loopback(address):
        return _(
            "Only this computer can open %(address)s. For tablets, start the server with --host 0.0.0.0."
        ) % {"address": address}
    return None


def _served_at(request: HttpRequest) -> list[str]:
    """Addresses known to reach this server: those it listens on, and the one this request came by."""
    listening = network.origins_served(*settings.LISTENING_ON) if settings.LISTENING_ON else []
    return [*listening, f"{request.scheme}://{request.get_host()}"]


def _without_scheme(url: str) -> str:
    # Behind a TLS proxy, requests arrive as plain HTTP.
    return url.partition("://")[2].lower()

"""Rate limits on wrong sign-in codes. docs/operators/security.md gives the reasoning."""

import ipaddress
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from django.core.cache import cache
from django.http import HttpRequest
from django.middleware.csrf import get_token
from django.utils.translation import gettext as _

from core.errors import Throttled

PER_DEVICE = 10
PER_ADDRESS = 600
PER_KNOWN_CARD = 10
WINDOW_SECONDS = 60

# Outlives signing out: it shows that the device has held a real card.
LAST_CARD_SESSION_KEY = "last-card"


class Allowance(NamedTuple):
    key: str
    size: int

    def is_spent(self) -> bool:
        return cache.get(self.key, 0) >= self.size

    def take(self) -> bool:
        cache.add(self.key, 0, WINDOW_SECONDS)
        try:
            return cache.incr(self.key) <= self.size
        except ValueError:  # The window ended between the two calls.
            return self.take()

    def give_back(self) -> None:
        with suppress(ValueError):
            cache.decr(self.key)


@contextmanager
def counted_guess(request: HttpRequest) -> Iterator[None]:
    """A block that raises counts as a wrong code. It is counted beforehand, so that guesses cannot race."""
    network = _network_of(request.META.get("REMOTE_ADDR", ""))
    get_token(request)  # The CSRF cookie tells devices apart, and needs no row in the database.
    device = Allowance(f"wrong-codes:device:{network}:{request.META['CSRF_COOKIE']}", PER_DEVICE)
    # A script can fake any number of devices, so guesses also count against its address or its last card.
    shared = [Allowance(f"wrong-codes:address:{network}", PER_ADDRESS)]
    if card_id := request.session.get(LAST_CARD_SESSION_KEY):
        shared.append(Allowance(f"wrong-codes:card:{card_id}", PER_KNOWN_CARD))

    drawn_on = None if device.is_spent() else next(filter(Allowance.take, shared), None)
    if drawn_on is None or not device.take():
        raise Throttled(_("Too many wrong codes. Scan the QR code, or try again in a minute."))
    yield
    drawn_on.give_back()
    device.give_back()


def _network_of(address: str) -> str:
    """One IPv6 subscriber has a whole /64 to choose from."""
    with suppress(ValueError):
        parsed = ipaddress.IPv6Address(address)
        return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))
    return address

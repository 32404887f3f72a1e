from ipaddress import ip_network

import pytest
from django.test import Client

from classroom.people import guessing
from classroom.people.actions.cards import current_card


@pytest.fixture(autouse=True)
def _small_allowances(monkeypatch):
    monkeypatch.setattr(guessing, "PER_ADDRESS", 15)


@pytest.fixture
def code(team):
    return current_card(team).code


def tablet(address="192.0.2.1", **headers):
    device = Client(REMOTE_ADDR=address, headers=headers)
    device.get("/")
    return device


def types(device, code):
    return device.post("/", {"code": code}).status_code


def test_a_child_who_keeps_guessing_stops_only_their_own_tablet(code):
    child = tablet()
    assert [types(child, "wrong") for _ in range(30)] == [400] * 10 + [429] * 20
    assert types(child, code) == 429
    assert types(tablet(), code) == 302


def test_right_codes_use_up_nothing(code):
    device = tablet()
    assert {types(device, code) for _ in range(30)} == {302}


def test_shedding_cookies_stops_strangers_at_the_address_but_not_the_class(code, team):
    known = tablet()
    types(known, code)
    known.post("/sign-out/")

    assert [types(tablet(), "wrong") for _ in range(16)] == [400] * 15 + [429]
    assert types(tablet(), code) == 429
    assert types(known, code) == 302
    assert types(tablet("192.0.2.2"), code) == 302
    assert tablet().get(f"/join/{current_card(team).token}/").url == "/team/"


def test_one_real_card_does_not_buy_endless_guesses(team):
    def fresh_known_device():
        device = tablet()
        device.get(f"/join/{current_card(team).token}/")
        return device

    assert [types(fresh_known_device(), "wrong") for _ in range(26)] == [400] * 25 + [429]


@pytest.mark.parametrize(
    ("peer", "forwarded_for", "is_one_address"),
    [
        ("10.0.0.1", "192.0.2.{n}", False),
        ("10.0.0.1", "198.51.100.{n}, 192.0.2.1", True),  # The client wrote the first itself.
        ("10.0.0.1", "2001:db8::{n}", True),
        ("10.0.0.1", "junk{n}", True),
        ("192.0.2.1", "198.51.100.{n}", True),  # Not from the proxy.
    ],
)
def test_only_a_trusted_proxy_tells_addresses_apart(db, settings, peer, forwarded_for, is_one_address):
    settings.TRUSTED_PROXIES = [ip_network("10.0.0.0/24")]
    statuses = [types(tablet(peer, x_forwarded_for=forwarded_for.format(n=n)), "wrong") for n in range(16)]
    assert (429 in statuses) == is_one_address

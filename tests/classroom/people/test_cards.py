from copy import deepcopy
from datetime import timedelta

import pytest
import segno
from django.test import Client
from django.utils import timezone

from classroom.people import guessing
from classroom.people.actions.cards import current_card, print_cards, reissue_card
from classroom.people.actions.classrooms import add_learners, ensure_learners
from core.web import network


@pytest.fixture
def cards_page(client_for, teacher, classroom):
    return lambda: client_for(teacher).get(f"/admin/desk/{classroom.pk}/cards/")


@pytest.mark.parametrize("spell", [str, str.lower, lambda code: f" {code.replace('-', ' ')} "])
def test_a_code_signs_a_team_in_however_it_is_typed(client, team, spell):
    assert client.post("/", {"code": spell(current_card(team).printed_code)}).url == "/team/"
    assert "Team 1" in client.get("/team/").text


def test_a_code_typed_in_hangul_gets_a_hint(client, db):
    assert "Switch the keyboard" in client.post("/", {"code": "ㅊㅇ34-ㄹㅎ67"}).text


def test_guessing_is_throttled_but_the_qr_code_still_works(client, team):
    card = current_card(team)
    assert {client.post("/", {"code": "wrong"}).status_code for _ in range(guessing.PER_DEVICE)} == {400}
    assert client.post("/", {"code": card.code}).status_code == 429
    assert client.get(f"/join/{card.token}/").url == "/team/"


def test_replacing_a_card_signs_its_devices_out(client_for, team, teacher):
    device, old = client_for(team), current_card(team)
    reissue_card(team, by=teacher)
    assert device.get("/team/").url == "/"
    assert Client().get(f"/join/{old.token}/").status_code == 400
    assert client_for(team).get("/team/").status_code == 200


class TestChangingCard:
    """The old page fetches with the old cookie, while the reply that holds the new one is on its way."""

    @pytest.fixture
    def tablet(self, client_for, team):
        return client_for(team)

    @pytest.fixture
    def old_fetch(self, tablet):
        old_page = Client(headers={"X-Revision": "old"})
        old_page.cookies = deepcopy(tablet.cookies)
        return lambda: old_page.get("/team/")

    @pytest.mark.parametrize("by", ["code", "QR code"])
    def test_the_old_page_neither_deletes_the_new_cookie_nor_reloads(self, tablet, old_fetch, teams, by):
        card = current_card(teams[1])
        if by == "code":
            tablet.post("/", {"code": card.code})
        else:
            tablet.get(f"/join/{card.token}/")
        late = old_fetch()
        tablet.cookies.update(late.cookies)
        assert "Team 2" in tablet.get("/team/").text
        assert late.status_code == 409

    def test_the_fetch_that_a_closed_socket_starts_waits_too(self, tablet, old_fetch, teams, monkeypatch):
        replies = []
        monkeypatch.setattr("classroom.people.actions.cards.notify", lambda *_: replies.append(old_fetch()))
        tablet.get(f"/join/{current_card(teams[1]).token}/")
        assert [reply.status_code for reply in replies] == [409]

    def test_a_page_whose_new_cookie_never_comes_is_signed_out(self, tablet, old_fetch, teams, monkeypatch):
        tablet.get(f"/join/{current_card(teams[1]).token}/")
        later = timezone.now() + timedelta(minutes=1)
        monkeypatch.setattr(timezone, "now", lambda: later)
        late = old_fetch()
        assert late.url == "/"
        assert "tutorgate_session" not in late.cookies


def test_a_teacher_who_signs_out_loses_her_cookie(client_for, teacher):
    assert client_for(teacher).post("/admin/logout/").cookies["tutorgate_session"].value == ""


def test_a_learners_card_does_not_open_the_team_page(client_for, classroom, teacher):
    [learner] = add_learners(classroom, 1, by=teacher)
    assert client_for(learner).get("/team/").url == "/"


def test_a_teacher_can_try_a_card_and_stay_signed_in(client_for, teacher, team):
    phone = client_for(teacher)
    phone.get(f"/join/{current_card(team).token}/")
    assert phone.get("/team/").status_code == 200
    phone.post("/sign-out/")
    assert phone.get("/team/").status_code == 302
    assert phone.get("/admin/").status_code == 200


def test_cards_are_printed_in_the_learners_order(classroom):
    ensure_learners(classroom, ["10", "2", "1"])
    cards = print_cards(classroom, "http://school.test", by=None)
    assert [card.learner.code for card in cards if card.learner] == ["1", "2", "10"]


def test_cards_lead_to_the_public_url(settings, cards_page, classroom, team, teacher):
    settings.PUBLIC_URL = "http://testserver"
    add_learners(classroom, 3, by=teacher)
    page = cards_page()
    assert len(page.context["sheet"]) == 6 + 3
    expected = segno.make_qr(f"http://testserver/join/{current_card(team).token}/", error="m")
    assert page.context["sheet"][0][1] == expected.svg_data_uri(border=2)
    assert page.context["address_warning"] is None


def test_the_teacher_is_warned_when_the_server_has_moved(settings, monkeypatch, cards_page):
    settings.PUBLIC_URL, settings.LISTENING_ON = "http://192.0.2.10:8000", ("0.0.0.0", 8000)
    monkeypatch.setattr(network, "network_addresses", lambda: ["192.0.2.10"])
    assert cards_page().context["address_warning"] is None
    monkeypatch.setattr(network, "network_addresses", lambda: ["192.0.2.77"])
    assert "this server is at http://192.0.2.77:8000" in cards_page().text


def test_the_teacher_is_warned_when_printed_cards_are_out_of_date(
    settings, monkeypatch, cards_page, client_for, teacher, classroom
):
    settings.LISTENING_ON = ("0.0.0.0", 8000)
    monkeypatch.setattr(network, "network_addresses", lambda: ["192.0.2.10"])
    cards_page()
    monkeypatch.setattr(network, "network_addresses", lambda: ["192.0.2.77"])
    for page in ("/admin/", f"/admin/desk/{classroom.pk}/"):
        assert "printed for http://192.0.2.10:8000" in client_for(teacher).get(page).text


def test_the_teacher_is_warned_when_tablets_cannot_connect(settings, cards_page):
    settings.LISTENING_ON = ("127.0.0.1", 8000)
    assert "--host 0.0.0.0" in cards_page().text

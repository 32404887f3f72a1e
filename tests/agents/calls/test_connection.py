"""Connecting a model in the browser."""

import logging
import stat
from contextlib import closing

import pytest
from django.apps import apps
from django.db import connection as database

from agents.calls import ledger
from agents.calls.connection import store
from agents.calls.ledger import ModelNotReady, call_model
from agents.calls.moderation import screen_model_words
from agents.calls.profiles import default_profile, profile_for, set_up_trouble
from agents.models import ModelPin, Purpose
from classroom.models import Classroom, Study
from core.language import Reader
from research.consent.sheet import sheet_for
from research.protocol.actions import draft_lessons, freeze
from tests.agents.calls.contracts import players
from tests.agents.calls.contracts.players import KEY
from tests.model_server import ModelServer, Scripted
from tutorproject.doctor.report import examine

PAGE = "/admin/model/"


@pytest.fixture
def first():
    with closing(ModelServer()) as server:
        yield server


@pytest.fixture
def second():
    with closing(ModelServer()) as server:
        yield server


@pytest.fixture
def admin(client_for, administrator):
    return client_for(administrator)


def connect(admin, server, **fields):
    form = {"service": "compatible", "address": server.url, "key": KEY, "model": "loopback"}
    return admin.post(PAGE, form | fields, follow=True)


def verdicts(page):
    report = page.context["report"]
    return [[line.verdict for line in lines] for lines in (report.tried, report.features)]


def ask(classroom=None):
    return call_model(Purpose.LESSON_ANSWER, "Hi", classroom=classroom)


@pytest.mark.parametrize("kind", players.PLAYERS)
def test_each_service_connects_and_every_feature_works(admin, kind, monkeypatch):
    monkeypatch.setattr(Reader, "lacks", lambda *_: None)
    with closing(kind()) as server:
        page = connect(admin, server, service=server.name, model=server.model)
        assert verdicts(page) == [["works"] * 3, ["works"] * 4]
        assert (ask().service, ask().reply) == (server.name, players.TEXT)


@pytest.mark.parametrize(
    ("follows_words", "expected"),
    [
        (True, [["works", "partly", "partly"], ["works", "partly", "works", "works"]]),
        (False, [["works", "fails", "fails"], ["works", "partly", "fails", "fails"]]),
    ],
)
def test_the_test_says_what_a_plain_server_can_do(admin, first, monkeypatch, follows_words, expected):
    def respond(body):
        if {"tools", "response_format"} & body.keys():
            return Scripted("Not supported", status=400)
        return '{"colour_of_the_sky": "blue", "tool": "look_up_lunch"}' if follows_words else "Hello"

    monkeypatch.setattr(Reader, "lacks", lambda *_: None)
    first.respond = respond
    assert verdicts(connect(admin, first)) == expected
    assert examine()["model"].status == "ok"


def test_the_key_is_in_a_private_file_and_nowhere_else(admin, first, settings, caplog):
    caplog.set_level(logging.INFO)
    first.will_reply(f"Wrong key: {KEY}", status=401)
    pages = [connect(admin, first), connect(admin, first, list=""), connect(admin, first, model=KEY)]
    pages += [connect(admin, first), *(admin.get(path) for path in ("/admin/", "/admin/doctor/"))]

    file = settings.TUTORGATE_HOME / store.FILE
    assert (KEY in file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (True, 0o600)
    rows = [list(model._base_manager.values()) for model in apps.get_models()]
    assert KEY not in str([[page.text for page in pages], rows, caplog.text, sheet_for(None), store.read()])
    assert set(first.keys) == {f"Bearer {KEY}"}


def test_a_failed_try_leaves_the_working_connection_alone(admin, first):
    connect(admin, first)
    first.will_reply("No.", status=401)
    page = connect(admin, first, key="sk-mistyped")

    assert all(text in page.text for text in ["nothing was changed", "key was not accepted", "Copy the key"])
    assert (page.context["report"].has_answered, page.context["trouble"]) == (True, None)
    assert (examine()["model"].status, ask().outcome, first.keys[-1]) == ("ok", "ok", f"Bearer {KEY}")


def test_a_stored_key_goes_only_to_its_own_address(admin, first, second, settings):
    connect(admin, first)
    connect(admin, first, key="", model="another")
    assert (default_profile().model_id, first.keys[-1]) == ("another", f"Bearer {KEY}")

    assert "Paste the key" in connect(admin, second, service="upstage", key="").text
    connect(admin, second, key="", list="")
    connect(admin, second, key="")
    assert set(second.keys) == {"Bearer none"}
    assert KEY not in (settings.TUTORGATE_HOME / store.FILE).read_text()


def test_models_are_listed_or_the_page_says_why_not(admin, first):
    first.models = ["b-chat", "text-embedding-3", "a-chat"]
    assert connect(admin, first, model="", list="").context["models"] == ["a-chat", "b-chat"]
    for status, said in [(404, "Type the model"), (401, "key was not accepted")]:
        first.models = Scripted(status=status)
        assert said in connect(admin, first, list="").context["listing_problem"]
    assert (first.requests, default_profile().is_placeholder) == ([], True)


@pytest.mark.parametrize(
    ("field", "value"),
    [
        *(("address", each) for each in ["", "{host}", "http://me:pw@{host}", "http://[{host}]"]),
        ("address", "http://{host}/v1?key=1"),
        ("key", "sk-한글"),
        ("model", ""),
        ("service", "other"),
    ],
)
def test_bad_input_is_named_and_sends_nothing(admin, first, field, value):
    page = connect(admin, first, **{field: value.format(host=first.url.removeprefix("http://"))})
    assert (list(page.context["form"].errors), first.keys) == ([field], [])


def test_disconnecting_deletes_the_key(admin, first, settings):
    destination = connect(admin, first).context["connection"].endpoint.destination
    assert "out of date" in admin.post(f"{PAGE}disconnect/", {"destination": "x"}, follow=True).text
    admin.post(f"{PAGE}disconnect/", {"destination": destination})
    assert (ask().provider, KEY in (settings.TUTORGATE_HOME / store.FILE).read_text()) == ("null", False)


def test_the_environment_wins_and_the_page_says_so(admin, first, second, request):
    connect(admin, first)
    model = request.getfixturevalue("model")
    page = connect(admin, second)
    ask()
    assert ("which wins" in page.text, "Test and connect" in page.text) == (True, False)
    assert (len(model.requests), second.keys) == (1, [])


def test_a_damaged_file_is_reported_and_can_be_replaced(admin, first, settings):
    (settings.TUTORGATE_HOME / store.FILE).write_text("{")
    assert "cannot be read" in admin.get(PAGE).text
    assert "cannot be read" not in connect(admin, first).text


def test_only_an_administrator_is_led_to_the_page(admin, teacher, client_for):
    for path in ("/admin/", "/admin/setup/", "/admin/doctor/"):
        assert admin.get(path).text.count(f'href="{PAGE}"') >= 2  # One is the sidebar's.
        assert PAGE not in client_for(teacher).get(path).text
    assert "Ask your administrator to connect one" in client_for(teacher).get("/admin/").text


def test_a_study_stays_with_its_service_until_it_is_moved(admin, first, second, classroom, lesson, settings):
    settings.MODERATION_MODEL = "moderator"
    earlier = connect(admin, first).context["connection"].endpoint
    study = Study.objects.create(name="Spring")
    Classroom.objects.update(study=study)
    classroom.refresh_from_db()
    draft_lessons(study, [lesson])
    freeze(study, by=None)
    later = connect(admin, second, model="other").context["connection"].endpoint
    first.requests.clear()
    second.requests.clear()

    screen_model_words(ask(classroom).reply, "openai", classroom)
    assert (len(first.requests), len(first.moderated), second.requests, second.moderated) == (1, 1, [], [])
    hosts = {flow.purpose: flow.host for flow in sheet_for(study).flows}
    assert (hosts["lesson_answer"], hosts["summary"]) == (earlier.host, later.host)

    admin.post(f"{PAGE}disconnect/", {"destination": earlier.destination})
    with pytest.raises(ModelNotReady, match="no longer connected"):
        ask(classroom)
    assert "Move its calls" in admin.get(PAGE).text
    admin.post(f"{PAGE}move-study/", {"study": study.pk, "destination": later.destination})
    ask(classroom)
    assert [body["model"] for body in second.requests] == ["loopback"]


def test_a_study_does_not_follow_a_changed_environment_either(model, second, classroom, settings):
    Classroom.objects.update(study=Study.objects.create(name="Spring"))
    classroom.refresh_from_db()
    ModelPin.objects.create(study=classroom.study, profile=default_profile())
    ask(classroom)
    settings.PROVIDERS["openai"]["base_url"] = second.url
    with pytest.raises(ModelNotReady, match="Ask your administrator"):
        ask(classroom)
    assert second.keys == []


def test_no_call_waits_inside_a_transaction(admin, first, monkeypatch):
    depths, outside = [], len(database.atomic_blocks)
    monkeypatch.setattr(ledger, "release_connection", lambda: depths.append(len(database.atomic_blocks)))
    connect(admin, first)
    assert set(depths) == {outside}


def test_with_generator_null_a_study_has_only_the_environments_keys(admin, first, classroom, settings):
    connect(admin, first)
    Classroom.objects.update(study=Study.objects.create(name="Spring"))
    classroom.refresh_from_db()
    ModelPin.objects.create(study=classroom.study, profile=default_profile())
    ask(classroom)
    settings.GENERATOR = "null"
    with pytest.raises(ModelNotReady):
        ask(classroom)
    assert "GENERATOR=null" in set_up_trouble(profile_for(classroom), classroom.study_id).remedy

    own = {"model": "", "api_key": "from-the-environment", "base_url": first.url}
    settings.PROVIDERS = {**settings.PROVIDERS, "openai": own}
    assert (ask().provider, ask(classroom).provider) == ("null", "openai")
    assert first.keys[-1] == "Bearer from-the-environment"


def test_the_test_says_when_a_server_is_really_ollama(admin):
    with closing(players.Ollama()) as server:
        assert "Choose Ollama as the provider" in connect(admin, server, model=server.model).text
        assert (
            "This server is Ollama" not in connect(admin, server, service="ollama", model=server.model).text
        )


def test_the_test_names_a_certificate_that_cannot_be_used(admin, first, monkeypatch, tmp_path):
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "mistyped.cer"))
    assert "mistyped.cer, which cannot be opened" in connect(admin, first).text
    assert ask().outcome == "ok"

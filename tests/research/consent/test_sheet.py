from dataclasses import replace
from io import StringIO

import pytest
from django.apps import apps
from django.core.management import call_command
from django.db import models

from agents.calls.ledger import call_model
from agents.models import Purpose
from core.language import Model, Role
from research.consent.sheet import sheet_for
from research.protocol.actions import draft_lessons, freeze

TEXT_FIELDS = (models.CharField, models.TextField, models.JSONField, models.BinaryField, models.FileField)
# Whatever else a request carries could be a retention flag, and belongs on the sheet.
ABOUT_THE_TEXT = {"model", "messages", "system", "max_tokens", "max_completion_tokens"}


def flows(study=None):
    return {flow.purpose: flow for flow in sheet_for(study).flows}


def test_every_table_that_can_hold_text_is_on_the_sheet(db):
    listed = {apps.get_model(table) for holding in sheet_for(None).stored for table in holding["tables"]}
    bearing = {
        model
        for model in apps.get_models()
        if any(isinstance(field, TEXT_FIELDS) and not field.choices for field in model._meta.fields)
    }
    assert bearing - listed == set()


def test_by_default_nothing_leaves_for_any_purpose(db):
    assert set(flows()) == {*Purpose.values, "lesson_trial", "moderation", "mail", "langfuse", "neo4j"}
    assert not any(flow.host for flow in flows().values())


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_the_retention_flags_are_those_on_the_wire(db, model, settings, provider):
    settings.GENERATOR = provider
    call_model(Purpose.LESSON_ANSWER, "Hello", classroom=None)
    sent = [f"{key}={value}".lower() for key, value in model.requests[0].items() if key not in ABOUT_THE_TEXT]
    flow = flows()["lesson_answer"]
    assert (flow.retention_flags, flow.host) == (sent, model.url.removeprefix("http://"))


def test_a_protocol_that_leaves_an_activity_off_sends_nothing_for_it(study, model, lesson):
    assert flows(study)["feedback"].host
    draft_lessons(study, [lesson])
    freeze(study, by=None)
    assert [bool(flows(study)[name].host) for name in ("lesson_answer", "feedback", "library_answer")] == [
        True,
        False,
        False,
    ]


def test_a_teachers_tries_go_to_the_provider_in_a_study_too(study, model):
    assert (flows(study)["own_lesson"].host, flows(study)["lesson_trial"].host) == (
        "",
        model.url.removeprefix("http://"),
    )


@pytest.mark.parametrize(("language", "title"), [("ko", "자료 처리"), ("en", "Data-handling sheet")])
def test_the_sheet_names_hosts_and_never_a_key(study, settings, language, title):
    settings.GENERATOR, settings.EMBEDDINGS, settings.EMBEDDING_MODEL = "openai", "provider", "embedder"
    settings.OPENAI_SERVICE = "openai"
    url = "https://user:s3cret@127.0.0.1:1/s3cret/v1?key=s3cret"
    settings.PROVIDERS = {"openai": {"model": "m-1", "api_key": "s3cret", "base_url": url}}
    settings.LANGFUSE = {"base_url": "http://127.0.0.1:2", "public_key": "s3cret", "secret_key": "s3cret"}
    settings.NEO4J_URI, settings.NEO4J_PASSWORD = "bolt://neo4j:s3cret@127.0.0.1:3", "s3cret"
    out = StringIO()
    call_command("data_handling_sheet", "--study", study.name, "--language", language, stdout=out)
    for expected in [title, "store=false", "embedder", *(f"127.0.0.1:{port}" for port in (1, 2, 3))]:
        assert expected in out.getvalue()
    assert "s3cret" not in out.getvalue()


def test_the_sheet_says_which_reading_models_are_downloaded_and_from_where(db, unfetched_models, settings):
    providers = {**unfetched_models.models, Role.EMBEDDING: Model("embedder")}
    settings.READING_MODELS = replace(unfetched_models, models=providers)
    local, downloaded = sheet_for(None).statements["Reading models"]
    assert unfetched_models[Role.SUPPORT].name in local
    assert "embedder" not in local + downloaded
    assert "from 127.0.0.1" in downloaded

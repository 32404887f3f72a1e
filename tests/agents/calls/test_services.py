import re
from typing import get_args

import pytest
from anthropic.types import Model
from openai.types import ChatModel

from agents.calls.aliases import is_moving_alias, model_id_problem
from agents.calls.ledger import CallFailed, call_model
from agents.calls.services import SERVICES, service_at
from agents.models import ModelCall, ModelPin, ModelProfile, Purpose
from classroom.models import Classroom, Study
from core.errors import Refusal
from research.fidelity import attention
from research.fidelity.plan import Call, Plan
from research.protocol.actions import draft_lessons, draft_model, freeze

AZURE = "https://hanbit.openai.azure.com"
GEMINI = "https://generativelanguage.googleapis.com/v1beta/openai"


@pytest.mark.parametrize(
    ("given", "service", "url"),
    [
        ("", "openai", "https://api.openai.com/v1"),
        ("https://eu.api.openai.com/v1/", "openai", "https://eu.api.openai.com/v1"),
        ("https://api.upstage.ai/v1/chat/completions", "upstage", "https://api.upstage.ai/v1"),
        ("https://api.upstage.ai/v1/solar", "upstage", "https://api.upstage.ai/v1/solar"),
        (f"{GEMINI}/", "gemini", GEMINI),
        (f"{AZURE}/", "azure", f"{AZURE}/openai/v1"),
        (f"{AZURE}/openai/deployments/gpt/chat/completions?api-version=1", "azure", f"{AZURE}/openai/v1"),
        (f"{AZURE}/openai/responses?api-version=1", "azure", f"{AZURE}/openai/v1"),
        ("http://lab:11434", "ollama", "http://lab:11434/v1"),
        ("https://api.openai.com.example/v1", "compatible", "https://api.openai.com.example/v1"),
        ("http://lab:8080", "compatible", "http://lab:8080"),
    ],
)
def test_an_address_names_its_service_and_is_completed(given, service, url):
    assert (service_at(given).name, service_at(given).at(given).url) == (service, url)


def test_a_key_is_in_no_error_and_no_printout(db, model, settings):
    key = settings.PROVIDERS["openai"]["api_key"] = "sk-0123456789"
    model.will_reply(f"{key} is wrong, and so is sk-01***89.", status=401)
    with pytest.raises(CallFailed, match=re.escape("[key] is wrong, and so is [key].")):
        call_model(Purpose.CONNECTION_TEST, "Hi", classroom=None)
    assert key not in str([list(ModelCall.objects.values()), SERVICES["openai"].at(key=key)])


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_redirect_is_not_followed(db, model, settings, provider):
    settings.GENERATOR = provider
    model.will_reply(status=307, headers={"Location": f"{model.url}/elsewhere"})
    with pytest.raises(CallFailed) as raised:
        call_model(Purpose.CONNECTION_TEST, "Hi", classroom=None)
    assert (len(model.requests), "BASE_URL" in raised.value.trouble.remedy) == (1, True)


def test_the_list_of_aliases_agrees_with_the_installed_sdks():
    ids = {*get_args(ChatModel), *get_args(get_args(Model)[0])}
    dated = {each: found[1] for each in ids if (found := re.fullmatch(r"(.+)-(\d{4}-\d\d-\d\d|\d{8})", each))}
    assert len(dated) > 10
    assert [alias for alias in dated.values() if not is_moving_alias(alias)] == []
    assert [each for each in dated if is_moving_alias(each)] == []


@pytest.mark.parametrize(
    ("service", "asked", "returned", "is_alias"),
    [
        ("upstage", "solar-pro3", "", True),
        ("upstage", "solar-pro4-260806", "solar-pro4-260806", False),
        ("openai", "gpt-9", "gpt-9-2030-01-31", True),
        ("openai", "gpt-9", "gpt-9", False),
        ("compatible", "vendor/large", "large-2407", True),
        ("azure", "gpt-9", "gpt-9-2030-01-31", False),
        ("ollama", "qwen3", "qwen3", True),
        ("ollama", "qwen3:8b", "qwen3:8b", False),
        ("vllm", "qwen3", "qwen3", False),
    ],
)
def test_an_alias_is_known_by_the_list_the_reply_or_a_missing_tag(
    db, settings, service, asked, returned, is_alias
):
    settings.OPENAI_SERVICE = service
    ModelCall.objects.create(
        service=service, requested_model=asked, returned_model=returned, outcome="ok", messages=[]
    )
    assert bool(model_id_problem(asked, "openai")) == is_alias


def test_a_frozen_study_is_warned_of_an_alias_and_not_stopped(model, classroom, lesson, teacher):
    study = Study.objects.create(name="Spring")
    study.researchers.add(teacher)
    Classroom.objects.update(study=study)
    draft_lessons(study, [lesson])
    freeze(study, by=None)
    classroom.refresh_from_db()
    assert not list(attention.notices(teacher))

    for _call in range(2):
        call_model(Purpose.LESSON_ANSWER, "Hi", classroom=classroom)
        ModelCall.objects.update(returned_model="loopback-2026-04-23")

    [notice] = attention.notices(teacher)
    assert "loopback-2026-04-23" in notice.text
    draft_model(study, provider="openai", model_id="loopback", temperature=1)
    with pytest.raises(Refusal, match="loopback-2026-04-23"):
        freeze(study, by=None, reason="Warmer")
    draft_model(study, provider="openai", model_id="loopback-2026-04-23")
    freeze(study, by=None, reason="The exact id")
    assert not list(attention.notices(teacher))

    # As if an earlier release, with a shorter list, had frozen it.
    ModelPin.objects.update(profile=ModelProfile.objects.create(provider="openai", model_id="gpt-5.5"))
    assert call_model(Purpose.LESSON_ANSWER, "Hi", classroom=classroom).requested_model == "gpt-5.5"


@pytest.mark.parametrize(("service", "others"), [("azure", [False, False, True]), ("openai", [True] * 3)])
def test_fidelity_follows_the_model_behind_a_deployment(db, service, others):
    calls = [Call(None, "school-gpt", name, "", service) for name in ("gpt-a", "gpt-a", "gpt-b")]
    plan = Plan(Study.objects.create(name="Spring"), calls)
    assert [plan.is_other_model(call) for call in calls] == others

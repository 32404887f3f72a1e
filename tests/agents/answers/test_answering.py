from datetime import timedelta
from decimal import Decimal

import pytest
from django.utils import timezone

from agents.calls.system_prompts import current_system_prompt
from agents.models import ModelCall, ModelPin, ModelProfile, Purpose
from classroom.gate.actions.answers import record_answer
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.labelling import Screening
from classroom.models import Answer, Classroom, Study
from core.jobs import Lane, StaleLease, run_due
from core.jobs.models import Job
from core.jobs.queue import claim
from tests.model_server import RETURNED_MODEL, Scripted

PROMPT = "우리 반 24명이 잔반을 줄일 방법을 알려 줘."


@pytest.fixture(params=["openai", "anthropic"])
def provider(request, model, settings):
    settings.GENERATOR = request.param
    return request.param


@pytest.fixture
def answer(team, run, teacher):
    """A prompt that was returned once, then revised and passed; its job has not run."""
    Classroom.objects.update(language="en")
    first = submit_prompt(team, run, "A vague first try")
    review_prompt(first, "return", by=teacher, tags=["상황"], reason="A reader would be lost")
    review_prompt(submit_prompt(team, run, PROMPT), "pass", by=teacher)
    return Answer.objects.get()


@pytest.fixture
def study(classroom):
    study = Study.objects.create(name="Leftovers")
    Classroom.objects.update(study=study)
    return study


def settled(answer):
    while Job.objects.filter(status="queued").update(not_before=timezone.now()):
        run_due()
    return Answer.objects.get(pk=answer.pk)


def test_a_call_carries_the_system_prompt_and_the_passed_prompt_alone(provider, model, answer):
    model.will_reply("**조금씩** 받아요.")
    assert settled(answer).text == "**조금씩** 받아요."

    [body] = model.requests
    system = current_system_prompt(Purpose.LESSON_ANSWER)
    expected = [{"role": "system", "content": system.text}, {"role": "user", "content": PROMPT}]
    sent_apart = [{"role": "system", "content": body["system"]}] if provider == "anthropic" else []
    assert sent_apart + body["messages"] == expected
    assert not {"temperature", "stream"} & set(body)

    call = ModelCall.objects.get()
    assert (call.provider, call.requested_model, call.returned_model) == (
        provider,
        "loopback",
        RETURNED_MODEL,
    )
    assert (call.outcome, call.input_tokens, call.output_tokens, call.cost) == ("ok", 100, 20, None)
    assert (call.messages, call.system_prompt_hash, call.answer) == (expected, system.sha256, answer)


def test_the_ledger_has_the_temperature_as_sent_and_the_cost(provider, model, settings, answer):
    settings.MODEL_TEMPERATURE, settings.MODEL_INPUT_PRICE, settings.MODEL_OUTPUT_PRICE = 0.3, 2.5, 10
    settled(answer)
    call = ModelCall.objects.get()
    assert call.temperature == model.requests[0].get("temperature") == (0.3 if provider == "openai" else None)
    assert call.cost == Decimal("0.00045")


def test_a_rate_limit_is_waited_out_for_as_long_as_asked(provider, model, answer):
    model.will_reply(status=429, headers={"Retry-After": "30"})
    run_due()
    assert Job.objects.get().not_before > timezone.now() + timedelta(seconds=20)
    assert settled(answer).status == "ready"
    assert list(ModelCall.objects.order_by("pk").values_list("outcome", flat=True)) == ["rate_limited", "ok"]


@pytest.mark.parametrize(
    ("generator", "reply", "outcome", "failure", "calls"),
    [
        ("openai", {"status": 500}, "unavailable", "unavailable", 3),
        ("openai", {"status": 401}, "rejected", "set_up", 1),
        ("openai", {"stop": "length"}, "truncated", "incomplete", 1),
        ("openai", {"stop": "content_filter"}, "filtered", "declined", 1),
        ("openai", {"text": " "}, "empty", "incomplete", 1),
        ("openai", {"raw": b'{"choices": []}'}, "malformed", "unavailable", 3),
        (
            "openai",
            {"raw": b"<html>", "headers": {"Content-Type": "text/html"}},
            "malformed",
            "unavailable",
            3,
        ),
        ("anthropic", {"status": 529}, "unavailable", "unavailable", 3),
        ("anthropic", {"text": "Half a", "stop": "max_tokens"}, "truncated", "incomplete", 1),
        ("anthropic", {"stop": "refusal"}, "refused", "declined", 1),
        ("anthropic", {"text": "Hm", "stop": "something_new"}, "malformed", "unavailable", 3),
        ("anthropic", {"raw": b'{"content": [{"ty'}, "malformed", "unavailable", 3),
    ],
)
def test_a_failed_call_shows_as_failed(model, settings, answer, generator, reply, outcome, failure, calls):
    settings.GENERATOR = generator
    for _ in range(3):
        model.will_reply(**reply)
    answer = settled(answer)
    assert (answer.status, answer.failure, answer.text) == ("failed", failure, "")
    assert list(ModelCall.objects.values_list("outcome", flat=True)) == [outcome] * calls


def test_a_hanging_provider_times_out(provider, model, settings, answer):
    settings.MODEL_TIMEOUT_SECONDS = 0.05
    model.answering.clear()
    assert settled(answer).status == "failed"
    assert ModelCall.objects.first().outcome == "timed_out"


def test_a_reply_that_only_trickles_in_times_out(provider, model, settings, answer):
    settings.MODEL_TIMEOUT_SECONDS = 0.25
    model.respond = lambda body: Scripted("At last.", blanks_first=50)
    run_due()
    assert ModelCall.objects.get().outcome == "timed_out"


def test_the_team_can_retry_a_failed_answer_once(model, answer, team, classroom, client_for):
    model.will_reply("key sk-123 is wrong", status=401)
    settled(answer)
    device, retry = client_for(team), f"/team/answers/{answer.pk}/retry/"
    page = device.get("/team/").text
    assert retry in page
    assert "sk-123" not in page
    assert client_for(classroom.teams.get(number=2)).post(retry).status_code == 404
    assert [device.post(retry).status_code for _ in range(2)] == [302, 409]
    assert settled(answer).status == "ready"


def test_a_worker_that_lost_its_lease_cannot_show_a_second_answer(model, answer):
    slow = claim(Lane.ANSWERS)
    Job.objects.update(not_before=timezone.now())
    run_due()
    shown = settled(answer).text
    with pytest.raises(StaleLease):
        record_answer(answer, ["A second answer"], lease=slow, screening=Screening())
    assert settled(answer).text == shown


def test_with_no_model_the_answer_is_a_labelled_placeholder(answer, team, client_for):
    assert settled(answer).is_placeholder
    assert "Placeholder, not a real answer" in client_for(team).get("/team/").text


def test_a_classroom_in_a_study_is_refused_placeholders(study, answer):
    answer = settled(answer)
    assert (answer.status, answer.text) == ("failed", "")
    assert "needs a real model" in answer.failure_detail


def test_a_study_uses_its_pinned_model(model, study, answer):
    ModelPin.objects.create(
        study=study, profile=ModelProfile.objects.create(provider="anthropic", model_id="pinned")
    )
    settled(answer)
    assert (ModelCall.objects.get().provider, model.requests[0]["model"]) == ("anthropic", "pinned")


def test_a_missing_model_id_is_named(model, settings, answer):
    settings.PROVIDERS["openai"]["model"] = ""
    assert "OPENAI_MODEL" in settled(answer).failure_detail
    assert model.requests == []

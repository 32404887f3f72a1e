import json

import pytest
from django.urls import reverse

from agents.feedback import actions, overview
from agents.feedback.wording import MAX_WORDED
from agents.models import ModelCall
from core.jobs import run_due
from tests.agents.feedback.feedback_support import (
    answer,
    faithful_reply,
    is_diagnosis,
    learner_with_answers,
    request_in,
)


@pytest.fixture
def learner(classroom, model, reading_models):
    model.respond = lambda body: json.dumps(faithful_reply(body))
    return learner_with_answers(classroom)


def purposes():
    return list(ModelCall.objects.order_by("pk").values_list("purpose", flat=True))


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_two_calls_serve_any_number_of_concepts_and_none_repeats_the_same_evidence(
    learner, teacher, model, settings, provider
):
    settings.GENERATOR = provider
    answer(learner, {f"Unit {letter}{letter}": "000" for letter in "BCDFGHJKLM"})
    feedback = actions.write_feedback(learner)
    expected = ["model"] * MAX_WORDED + ["composer"] * (15 - MAX_WORDED)
    assert [row.wording for row in feedback.concepts.all()] == expected
    assert sorted((row.diagnosis_wording for row in feedback.concepts.all()), reverse=True) == expected
    assert feedback.opening_wording == "model"
    assert learner.code not in json.dumps(model.requests)

    assert actions.write_feedback(learner) == feedback
    assert actions.request_feedback_for([learner], by=teacher) == []
    assert purposes() == ["diagnosis", "feedback"]
    answer(learner, {"m": "0"})
    actions.write_feedback(learner)
    assert len(model.requests) == 4


def test_the_run_is_traced_in_three_steps(learner):
    trace = actions.write_feedback(learner).trace
    assert [trace.name, *(step.name for step in trace.steps.all())] == [
        "tutor_pipeline",
        "run_bkt",
        "diagnose",
        "recommend",
    ]


def test_only_what_was_turned_down_is_asked_for_again_and_the_rates_say_so(learner, model):
    def respond(body):
        reply, asked = faithful_reply(body), request_in(body)["concepts"]
        if not is_diagnosis(body):
            reply["concepts"][0]["text"] += " Try ‘Algebra’."
            if "problem" not in asked[0]:
                reply["concepts"][1]["text"] += " You got 12."
        return json.dumps(reply)

    model.respond = respond
    rows = actions.write_feedback(learner).concepts.all()
    assert [(row.wording, row.fallback) for row in rows[:3]] == [
        ("composer", "other_concept"),
        ("retry", "other_number"),
        ("model", ""),
    ]
    retried = request_in(model.requests[-1])["concepts"]
    assert [each["key"] for each in retried] == [1, 2]
    assert "names a concept" in retried[0]["problem"]
    assert [share.percent for share in overview.wording_rates(learner.classroom)[0]] == [82, 9, 9]


@pytest.mark.parametrize(
    ("reply", "cause", "calls"),
    [({"status": 500}, "call_failed", 2), ({"text": "{", "stop": "length"}, "unreadable", 4)],
)
def test_when_the_model_fails_the_composer_writes_everything(learner, model, reply, cause, calls):
    for _call in range(calls):
        model.will_reply(**reply)
    rows = actions.write_feedback(learner).concepts.all()
    assert {(row.wording, row.fallback, row.diagnosis_fallback) for row in rows} == {
        ("composer", cause, cause)
    }
    assert all(row.name in row.text and row.name in row.diagnosis for row in rows)
    assert len(model.requests) == calls


def test_by_default_a_level_from_the_model_is_ignored(learner, model):
    model.will_reply(json.dumps({"levels": [{"key": 1, "level": "high"}], "concepts": []}))
    rows = actions.write_feedback(learner).concepts.all()
    assert {(row.level == row.threshold_level, row.model_level) for row in rows} == {(True, "")}


def test_a_model_that_decides_picks_the_level_but_never_after_too_few_attempts(
    learner, teacher, model, client_for
):
    def respond(body):
        reply = faithful_reply(body, level="high")
        if is_diagnosis(body):
            reply["levels"] = [{"key": key, "level": "high"} for key in range(20)]
        return json.dumps(reply)

    model.respond, client, classroom = respond, client_for(teacher), learner.classroom
    client.post(reverse("class-feedback:settings", args=[classroom.pk]), {"model_decides_level": "on"})
    feedback = actions.ask_for_feedback(learner)
    run_due()
    rows = {
        row.concept.code: (row.threshold_level, row.model_level, row.level, row.query)
        for row in feedback.concepts.all()
    }
    assert rows["m"] == ("low", "high", "mid", "get_current_concept")  # Even the model's high needs proof.
    assert rows["c"] == ("high", "high", "high", "get_advanced_concepts")
    assert rows["s"] == ("unknown", "", "unknown", "")
    assert request_in(model.requests[0])["concepts"][0]["draft"] == ""
    assert actions.write_feedback(learner) == feedback
    assert len(model.requests) == 2
    page = client.get(reverse("class-feedback:home", args=[classroom.pk]), headers={"accept-language": "en"})
    assert "agreed on 1 of 4 levels" in page.text


def test_thresholds_decide_when_the_model_gives_no_level(learner, teacher, model):
    actions.set_policy(learner.classroom, needs_approval=False, model_decides_level=True, by=teacher)
    model.respond = lambda body: "I would rather not."
    first = actions.write_feedback(learner).concepts.first()
    assert (first.level, first.model_level) == ("low", "")
    assert "still difficult" in first.diagnosis

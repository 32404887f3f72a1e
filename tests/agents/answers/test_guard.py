import json
from decimal import Decimal

import pytest
from django.utils import timezone

from agents.answers import guard
from agents.calls.actions.caps import set_daily_cap
from agents.models import AnswerGuard, ModelCall
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.models import Answer, Event, Lesson
from core.jobs import Lane, run_due, runner
from core.jobs.models import Job
from core.jobs.queue import claim
from tests.model_server import Scripted

ASKS = "몇 학년인지 알려 주세요."
ADVISES = "프롬프트에 대상을 넣어 보세요."
CLEAN = "먹을 만큼만 받아요."


@pytest.fixture
def answer(team, run, teacher):
    review_prompt(submit_prompt(team, run, "잔반 줄이는 법"), "pass", by=teacher)
    return Answer.objects.get()


def answered(model, *replies):
    model.script.extend(replies)
    run_due()
    return Answer.objects.get()


def alerts():
    return Event.objects.filter(kind="FIDELITY_ALERT_MODEL_ASKED_BACK")


def test_a_clean_answer_costs_one_call(model, answer):
    row = answered(model, CLEAN).guard
    assert (row.asked_back, row.gave_advice, row.retry, row.retry_fixed) == (
        False,
        False,
        "not_needed",
        False,
    )
    assert len(model.requests) == 1


@pytest.mark.parametrize("hit", [ASKS, ADVISES])
def test_a_hit_is_retried_under_the_same_base_prompt(model, answer, hit):
    answer = answered(model, hit, CLEAN)
    row = answer.guard
    assert (answer.text, row.asked_back, row.gave_advice) == (CLEAN, hit == ASKS, hit == ADVISES)
    assert (row.retry_fixed, row.shown_asked_back, row.shown_gave_advice) == (True, False, False)
    first, second = ModelCall.objects.order_by("pk")
    assert (row.first_call, row.shown_call, first.reply) == (first, second, hit)
    assert (first.retry_instruction, second.retry_instruction) == ("", guard.retry_instruction())
    assert first.system_prompt_hash == second.system_prompt_hash
    system, user = model.requests[1]["messages"]
    assert system["content"].endswith(second.retry_instruction)
    assert user["content"] == "잔반 줄이는 법"
    assert not alerts()


@pytest.mark.parametrize(
    ("first", "second", "shown", "retry"),
    [
        (ASKS, "날짜를 알려 주세요.", ASKS, "persisted"),
        (ADVISES, ASKS, ADVISES, "persisted"),
        (ASKS, ADVISES, ADVISES, "persisted"),
        (ASKS, "그 요청은 도와 드릴 수 없어요.", ASKS, "failed"),
        (ASKS, Scripted(status=500), ASKS, "failed"),
        (ASKS, Scripted("먹을 만", stop="length"), ASKS, "failed"),
    ],
)
def test_what_persists_is_shown_and_logged(model, answer, caplog, first, second, shown, retry):
    answer = answered(model, first, second)
    assert (answer.status, answer.text, answer.guard.retry) == ("ready", shown, retry)
    assert (answer.guard.retry_fixed, len(model.requests)) == (False, 2)
    assert alerts().get().data["asked_back"] == answer.guard.shown_asked_back == (shown == ASKS)
    assert "FIDELITY_ALERT_MODEL_ASKED_BACK" in caplog.text


def test_a_capped_retry_keeps_the_first_answer(model, answer, classroom, teacher):
    set_daily_cap(classroom, calls=1, cost=Decimal(5), by=teacher)
    answer = answered(model, ASKS)
    assert (answer.text, answer.guard.retry, len(model.requests)) == (ASKS, "failed", 1)


@pytest.mark.parametrize(("second", "fixed"), [([CLEAN] * 3, True), ([CLEAN] * 2, False)])
def test_every_option_is_checked_and_none_is_lost(model, answer, second, fixed):
    Lesson.objects.update(answer_count=3)
    first = [CLEAN, CLEAN, ASKS]
    answer = answered(model, *(json.dumps(dict(enumerate(texts))) for texts in (first, second)))
    assert (answer.options, answer.guard.retry_fixed) == (second if fixed else first, fixed)
    assert model.requests[0]["response_format"] == model.requests[1]["response_format"]


def test_a_repeated_job_leaves_one_row_and_one_alert(model, answer):
    model.respond = lambda body: ASKS
    slow = claim(Lane.ANSWERS)
    Job.objects.update(not_before=timezone.now())
    run_due()
    runner.run(slow)
    assert (len(model.requests), AnswerGuard.objects.count(), alerts().count()) == (4, 1, 1)


def test_a_placeholder_is_not_counted_as_checked(answer):
    run_due()
    assert Answer.objects.get().is_placeholder
    assert not AnswerGuard.objects.exists()


def test_the_teacher_reads_the_findings_beside_the_answer(model, answer, teacher, client_for):
    answered(model, ASKS, CLEAN)
    page = client_for(teacher).get(f"/admin/classroom/answer/{answer.pk}/change/")
    assert page.context["inline_admin_formsets"][0].formset.queryset.get().retry_fixed

from datetime import UTC, date, datetime, timedelta

import pytest
from django.db import connection
from django.db.models import F
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from agents.models import AnswerGuard, ModelCall
from classroom.gate.actions.reviews import take_back_review
from classroom.gate.triggers import drop_triggers
from classroom.lessons.actions.demonstrations import ask_demonstration, release_demonstration
from classroom.models import Answer, PromptVersion, Review
from classroom.safety.actions.redaction import redact
from core.jobs import run_due
from research.consent.actions.decisions import record_consent
from research.fidelity.selectors import Scope, fidelity
from research.protocol.actions import draft_model, freeze
from tests.research.simulation import ACCURACY, ASKS_BACK, Simulation, reply_from


@pytest.fixture
def simulation(study, teacher, model):
    return Simulation(study, teacher)


@pytest.fixture
def run(simulation):
    return simulation.open(simulation.enrol("T1"))


@pytest.fixture
def page(client_for, researcher, study):
    client = client_for(researcher)

    def get(name, *args, **query):
        url = reverse(f"fidelity:{name}", args=[study.pk, *args])
        return client.get(url, query, headers={"Accept-Language": "en"})

    return get


def test_with_nothing_to_count_rates_are_null_and_no_check_is_met(study, run, page):
    report = fidelity(study)
    assert {report[rate] for rate in report["counts"]} == {None}
    assert report["counts"]["narrative_reason_rate"] == {"numerator": 0, "denominator": 0}
    assert report["waiting_seconds"]["median"] is None
    assert set(report["status"].values()) == {"no_data"}
    assert "Nothing to measure yet" in page("home").text
    assert "Nothing to compare yet" in page("arms").text


def test_a_review_counts_only_once_it_has_taken_effect(study, simulation, teacher):
    run = simulation.open(simulation.enrol("T1", grace_seconds=30))
    take_back_review(simulation.send_back(run, reason=ACCURACY), by=teacher)
    simulation.send_back(run, team=2)
    assert fidelity(study)["narrative_reason_rate"] is None
    simulation.close(run.classroom)
    report = fidelity(study)
    assert report["counts"]["narrative_reason_rate"] == {"numerator": 1, "denominator": 1}
    assert report["counts"]["returns_per_submission"] == {"numerator": 1, "denominator": 2}


def test_accuracy_reasons_are_a_miss_only_below_the_expected_rate(study, simulation, run, page):
    simulation.send_back(run, reason=ACCURACY)
    for _ in range(3):
        simulation.send_back(run)
    assert fidelity(study)["misses"] == ["narrative_reason_rate"]
    assert ACCURACY in page("rows", "narrative_reason_rate").text
    simulation.send_back(run)
    assert fidelity(study)["misses"] == []


def test_an_answer_from_before_the_guard_is_unchecked_and_not_clean(study, simulation, run):
    simulation.let_through(run)
    AnswerGuard.objects.all().delete()
    report = fidelity(study)
    assert report["model_asked_back_rate"] is None
    assert report["answers"] == {"total": 1, "checked": 0, "unchecked": 1, "retry_fixed": 0}
    assert report["misses"] == ["unchecked_answers"]


def test_the_teachers_own_answer_counts_and_calls_outside_lessons_do_not(study, simulation, teacher):
    run = simulation.open(simulation.enrol("T1"), lesson=1)
    ask_demonstration(run, "5학년 잔반 줄이는 방법 알려 줘.", by=teacher)
    run_due()
    for purpose in ("feedback", "lesson_answer"):
        ModelCall.objects.create(
            purpose=purpose, classroom=run.classroom, returned_model="other", outcome="ok", messages=[]
        )
    report = fidelity(study)
    assert (report["models_used"], report["misses"]) == ({"loopback-2026-01": 1}, [])


def test_words_in_the_ledger_that_the_team_did_not_write_are_a_mismatch(study, simulation, run, page):
    simulation.let_through(run, team=2)
    prompt = simulation.let_through(run)
    prompt.answer.model_calls.update(messages=[{"role": "user", "content": "<b>A better prompt</b>"}])
    assert fidelity(study)["invariant_violations"] == {"refused_attempts": 0, "mismatches": 1}
    rows = page("rows", "mismatches").text
    assert prompt.text in rows
    assert "&lt;b&gt;A better prompt" in rows


def test_a_prompt_rewritten_in_every_table_still_differs_from_the_event_log(study, simulation, run):
    prompt = simulation.let_through(run)
    if connection.vendor == "postgresql":
        connection.check_constraints()
    drop_triggers()
    PromptVersion.objects.update(text="Better", sent_text="Better")
    prompt.answer.model_calls.update(messages=[{"role": "user", "content": "Better"}])
    assert fidelity(study)["misses"] == ["mismatches"]


def test_redaction_is_no_mismatch_and_hides_no_finding(study, simulation, run, teacher, model, page):
    model.will_reply(ASKS_BACK)
    prompt = simulation.let_through(run)
    before = fidelity(study)
    redact(prompt, by=teacher)
    assert fidelity(study) == before
    assert "This text has been erased." in page("rows", "model_asked_back_rate").text


def test_the_drill_down_withholds_a_decliners_team(simulation, run, teacher, model, page):
    model.will_reply(ASKS_BACK)
    prompt = simulation.let_through(run)
    assert ASKS_BACK in page("rows", "model_asked_back_rate").text
    record_consent(prompt.team.memberships.first().learner, "declined", by=teacher)
    rows = page("rows", "model_asked_back_rate").text
    assert ASKS_BACK not in rows
    assert prompt.text not in rows


def test_the_drill_down_withholds_a_prompt_with_personal_data(simulation, run, model, page):
    model.will_reply(ASKS_BACK)
    simulation.let_through(run, text="잔반 줄이는 방법을 010-1234-5678로 보내 줘.")
    rows = page("rows", "model_asked_back_rate").text
    assert "screening flagged it" in rows
    assert "1234-5678" not in rows


def test_the_drill_down_withholds_a_teachers_words_with_personal_data(simulation, run, teacher, model, page):
    simulation.send_back(run, reason="대상이 빠졌어요. 010-1234-5678")
    model.respond = lambda body: ASKS_BACK
    held = ask_demonstration(simulation.open(run.classroom, lesson=1), "010-1234-5678로 보내 줘.", by=teacher)
    release_demonstration(held, by=teacher)
    run_due()
    for key in ["narrative_reason_rate", "model_asked_back_rate"]:
        rows = page("rows", key).text
        assert "screening flagged it" in rows
        assert "1234-5678" not in rows


def test_a_classroom_that_only_met_the_second_model_still_shows_the_swap(study, simulation, run, model):
    simulation.let_through(run)
    later = simulation.open(simulation.enrol("C1", "control"))
    model.will_reply(raw=reply_from("loopback-2026-06"))
    simulation.let_through(later).answer.model_calls.update(system_prompt_hash="0" * 64)
    report = fidelity(study, Scope(classroom=later.classroom_id))
    assert report["models_used"] == {"loopback-2026-06": 1}
    assert report["misses"] == ["models_used", "system_prompt_hashes"]


@pytest.mark.parametrize("swapped", ["loopback-2026-06", "loopback-2026-01-mini"])
def test_a_swapped_first_reply_is_blamed_and_the_protocols_model_is_not(study, simulation, model, swapped):
    simulation.freeze(3)
    first, second = (simulation.open(simulation.enrol(name)) for name in ("T1", "T2"))
    model.will_reply(raw=reply_from(swapped))
    simulation.let_through(first).answer.model_calls.update(system_prompt_hash="0" * 64)
    assert fidelity(study)["misses"] == ["models_used", "system_prompt_hashes"]

    simulation.let_through(second)

    misses = [each["misses"] for each in fidelity(study)["by_classroom"]]
    assert misses == [["models_used", "system_prompt_hashes"], []]


def test_a_reply_is_compared_with_the_protocol_of_its_time(study, simulation, model):
    simulation.freeze(3)
    run = simulation.open(simulation.enrol("T1"))
    simulation.let_through(run)
    draft_model(study, provider="openai", model_id="successor", system_prompt="Only answer.")
    freeze(study, by=None, reason="The model was retired.")
    model.will_reply(raw=reply_from("successor-2026-09-01"))
    simulation.let_through(run, team=2)

    report = fidelity(study)
    assert (len(report["models_used"]), report["misses"]) == (2, [])


def test_a_treatment_classroom_that_ends_a_lesson_without_a_return_is_a_miss(study, simulation, run):
    simulation.let_through(run)
    assert fidelity(study)["misses"] == []
    simulation.close(run.classroom)
    assert fidelity(study)["misses"] == ["returns_per_submission"]


def test_waiting_runs_from_the_prompt_to_the_decision(study, simulation, run, page):
    for minutes in (1, 4, 10):
        review = simulation.send_back(run)
        decided = review.prompt.created_at + timedelta(minutes=minutes)
        Review.objects.filter(pk=review.pk).update(created_at=decided)
    report = fidelity(study)
    assert report["waiting_seconds"] == {"count": 3, "median": 240, "mean": 300, "p90": 600, "longest": 600}
    assert report["misses"] == ["waiting_seconds"]
    assert page("rows", "waiting_seconds").context["page"].paginator.count == 2


def test_days_are_the_classrooms_own_and_are_charted(study, simulation, run, page):
    simulation.let_through(run, team=2)
    early = simulation.let_through(run).answer
    Answer.objects.filter(pk=early.pk).update(finished_at=datetime(2026, 4, 1, 23, 30, tzinfo=UTC))
    in_seoul = date(2026, 4, 2)
    assert fidelity(study)["by_day"][0]["day"] == "2026-04-02"
    assert fidelity(study, Scope(since=in_seoul, until=in_seoul))["answers"]["total"] == 1
    [treatment] = page("home").context["charts"][0].series
    assert treatment.points == [(0, 0), ((run.classroom.today() - in_seoul).days, 0)]


def test_the_number_of_queries_does_not_grow_with_the_study(study, simulation, run):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            fidelity(study)
        return len(captured)

    simulation.let_through(run)
    few = queries()
    for name in ("T2", "T3"):
        other = simulation.open(simulation.enrol(name), lesson=4)
        simulation.send_back(other)
        simulation.let_through(other)
    assert queries() == few


def test_a_miss_reaches_the_researchers_home_page_for_two_weeks(
    simulation, run, researcher, teacher, client_for
):
    def home(user):
        return client_for(user).get("/admin/", headers={"Accept-Language": "en"}).text

    assert "fidelity targets" not in home(researcher)
    simulation.send_back(run, reason=ACCURACY)
    assert "fidelity targets in the last 14 days: Narrative reasons." in home(researcher)
    assert "fidelity targets" not in home(teacher)
    Review.objects.update(created_at=F("created_at") - timedelta(days=16))
    assert "fidelity targets" not in home(researcher)


def test_a_teacher_in_the_study_cannot_open_its_fidelity(study, run, teacher, client_for):
    for name, args in [("home", []), ("arms", []), ("rows", ["mismatches"])]:
        assert client_for(teacher).get(reverse(f"fidelity:{name}", args=[study.pk, *args])).status_code == 404


def test_the_dashboard_takes_an_empty_form_and_refuses_a_bad_filter(run, page):
    assert page("home", arm="", classroom="", lesson="", since="", until="").status_code == 200
    assert page("home", since="soon").status_code == 400
    assert page("home", since=timezone.localdate(), until="2020-01-01").status_code == 400
    assert page("rows", "nonsense").status_code == 404

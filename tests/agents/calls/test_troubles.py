from datetime import timedelta

from django.utils import timezone

from agents.models import ModelCall
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.models import Answer
from core.jobs import run_due
from core.jobs.models import Job
from tutorproject.doctor.report import examine


def fail_an_answer(model, team, run, teacher, **reply):
    for _try in range(3):
        model.will_reply(**reply)
    review_prompt(submit_prompt(team, run, "How do we leave less?"), "pass", by=teacher)
    while Job.objects.filter(status="queued").update(not_before=timezone.now()):
        run_due()
    return Answer.objects.get()


def test_an_empty_account_is_asked_once_and_everyone_is_told_their_part(
    model, team, run, teacher, administrator, client_for
):
    team.classroom.language = "en"
    team.classroom.save()
    answer = fail_an_answer(model, team, run, teacher, text="insufficient_quota", status=429)
    ModelCall.objects.update(created_at=timezone.now() - timedelta(days=2))

    assert (answer.failure, len(model.requests)) == ("no_credit", 1)
    assert "credit" not in client_for(team).get("/team/").text
    for page in (f"/admin/desk/{team.classroom_id}/", "/admin/"):
        assert "Ask your administrator to add credit" in client_for(teacher).get(page).text
    assert "billing page" in client_for(administrator).get("/admin/").text
    assert (examine()["model"].status, "billing page" in examine()["model"].fix) == ("failed", True)

    ModelCall.objects.create(provider="openai", requested_model="loopback", outcome="ok", messages=[])
    assert "credit" not in client_for(teacher).get("/admin/").text


def test_a_rate_limit_that_outlasts_the_retries_is_shown_as_busy(model, team, run, teacher):
    answer = fail_an_answer(model, team, run, teacher, status=429)
    assert (answer.failure, len(model.requests)) == ("busy", 3)

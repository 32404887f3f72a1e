from functools import partial

import pytest
from django.db import IntegrityError, transaction
from django.utils import timezone

from classroom.events import first_broken_link
from classroom.gate.actions.prompts import MAX_PROMPT_LENGTH, submit_prompt
from classroom.gate.actions.reviews import review_prompt, take_back_review
from classroom.lessons.actions.runs import close_lesson, open_lesson
from classroom.models import Answer, Classroom, Condition, PromptVersion, Review
from core.errors import Conflict
from core.jobs import run_due
from core.jobs.models import Job
from tests.racing import race


def status_of(prompt):
    return PromptVersion.objects.get(pk=prompt.pk).status


class TestSubmitting:
    def test_a_second_prompt_is_refused_while_one_waits(self, post_prompt):
        assert post_prompt("first").status_code == 204
        assert post_prompt("second").status_code == 409
        assert [prompt.text for prompt in PromptVersion.objects.all()] == ["first"]

    def test_of_racing_devices_one_wins(self, committing_db, client_for, team, run):
        devices = [client_for(team) for _ in range(8)]
        url = f"/team/lessons/{run.pk}/prompts/"
        replies = race(*(partial(device.post, url, {"text": "ours"}) for device in devices))
        assert sorted(reply.status_code for reply in replies) == [302] + [409] * 7
        assert team.prompts.count() == 1
        assert first_broken_link(team.classroom) is None

    def test_a_repeated_request_makes_one_prompt(self, post_prompt):
        assert [post_prompt(request_key="k").status_code for _ in range(2)] == [204, 204]
        assert PromptVersion.objects.count() == 1

    @pytest.mark.parametrize("text", ["", " \n", "x" * (MAX_PROMPT_LENGTH + 1), "a\0b"])
    def test_unusable_text_is_refused(self, post_prompt, text):
        assert post_prompt(text).status_code == 400
        assert not PromptVersion.objects.exists()

    def test_each_resubmission_is_a_version_with_its_edit_distance(self, team, run, teacher):
        for text in ["잔반 줄이기", "급식 잔반 줄이기", "급식 잔반 없애기"]:
            review_prompt(submit_prompt(team, run, text), "return", by=teacher, tags=["상황"], reason="Why?")
        versions = team.prompts.order_by("number").values_list("number", "edit_distance")
        assert list(versions) == [(1, None), (2, 3), (3, 2)]
        assert team.submissions.get().return_count == 3

    def test_every_device_of_the_team_sees_the_same_and_other_teams_see_none_of_it(
        self, client_for, classroom, team, prompt, teacher
    ):
        review_prompt(prompt, "return", by=teacher, tags=["대상"], reason="<b>Who</b> will read it?")
        for device in (client_for(team), client_for(team)):
            page = device.get("/team/").text
            assert prompt.text in page
            assert "&lt;b&gt;Who&lt;/b&gt; will read it?" in page
        assert prompt.text not in client_for(classroom.teams.get(number=2)).get("/team/").text


class TestReviewing:
    def test_a_pass_sends_the_teams_own_words_and_makes_a_job(self, post_prompt, post_review):
        post_prompt("  두 줄로\r\n쓴 부탁 ")
        prompt = PromptVersion.objects.get()
        assert post_review(prompt, "pass", text="something else", reason="a hint").status_code == 204
        prompt.refresh_from_db()
        assert prompt.sent_text == prompt.text == "  두 줄로\n쓴 부탁 "
        assert prompt.review.reason == ""
        assert Job.objects.get().payload == {"answer": prompt.answer.pk}

    def test_a_block_sends_nothing_and_frees_the_team(self, post_prompt, post_review, prompt):
        assert post_review(prompt, "block").status_code == 204
        assert not Answer.objects.exists()
        assert post_prompt().status_code == 204

    @pytest.mark.parametrize(
        "fields",
        [
            {"reason": "no tag"},
            {"tags": ["상황"]},
            {"tags": ["상황"], "reason": "  "},
            {"tags": ["상황", "역할"], "reason": "a tag from another lesson"},
            {"tags": [""], "reason": "an empty tag"},
        ],
    )
    def test_a_return_needs_a_tag_and_a_reason(self, post_review, prompt, fields):
        assert post_review(prompt, "return", **fields).status_code == 400
        assert status_of(prompt) == "pending"

    def test_tags_are_stored_in_korean_whichever_language_named_them(self, post_review, prompt):
        post_review(prompt, "return", tags=["purpose", "상황"], reason="Lost.")
        assert Review.objects.get().tags == ["상황", "목적"]

    def test_there_is_no_fourth_decision(self, post_review, prompt):
        assert post_review(prompt, "edit").status_code == 400

    def test_a_prompt_is_decided_once(self, post_review, prompt):
        assert [post_review(prompt, decision).status_code for decision in ("pass", "block")] == [204, 409]

    def test_a_control_classroom_gets_answers_but_no_returns(self, client_for, post_review, prompt, teacher):
        Classroom.objects.update(condition=Condition.CONTROL)
        assert (
            'value="return"' not in client_for(teacher).get(f"/admin/desk/{prompt.team.classroom_id}/").text
        )
        assert post_review(prompt, "return", tags=["상황"], reason="Lost.").status_code == 400
        assert post_review(prompt, "pass").status_code == 204
        run_due()
        assert Answer.objects.get().status == "ready"

    def test_another_teacher_cannot_see_or_decide(self, client_for, outsider, classroom, prompt):
        phone, desk = client_for(outsider), f"/admin/desk/{classroom.pk}/"
        assert phone.get(desk).status_code == 404
        assert phone.get(f"{desk}cards/").status_code == 404
        assert phone.post(f"{desk}prompts/{prompt.pk}/review/", {"decision": "pass"}).status_code == 404

    def test_a_team_cannot_pass_its_own_prompt(self, client_for, team, prompt):
        url = f"/admin/desk/{team.classroom_id}/prompts/{prompt.pk}/review/"
        assert "/admin/login/" in client_for(team).post(url, {"decision": "pass"}).url
        assert status_of(prompt) == "pending"


class TestEditing:
    @pytest.mark.parametrize(
        ("path", "options"),
        [
            ("{review}", {"data": {"decision": "pass", "edited_prompt": "better"}}),
            ("{review}", {"data": {"decision": "pass", "edited_prompt": ""}}),
            ("{review}?edited_prompt=better", {"data": {"decision": "pass"}}),
            ("{review}", {"data": {"edited_prompt": "better"}, "content_type": "application/json"}),
            ("/admin/classroom/promptversion/{prompt}/change/", {"data": {"edited_prompt": "better"}}),
        ],
    )
    def test_an_edit_is_forbidden_and_logged(self, client_for, teacher, classroom, prompt, path, options):
        review = f"/admin/desk/{classroom.pk}/prompts/{prompt.pk}/review/"
        reply = client_for(teacher).post(path.format(review=review, prompt=prompt.pk), **options)
        assert reply.status_code == 403
        event = classroom.events.get(kind="INVARIANT_VIOLATION")
        assert (event.actor, event.data["prompt"]) == (f"user:{teacher.pk}", prompt.pk)
        assert status_of(prompt) == "pending"

    @pytest.mark.parametrize(
        "change",
        [
            {"status": "passed", "sent_text": "better"},
            {"status": "passed", "sent_text": None},
            {"status": "passed", "text": "better", "sent_text": "better"},
            {"text": "better", "redacted_at": timezone.now()},
            {"sent_text": "잔반 줄이는 법 알려 줘"},
        ],
    )
    def test_the_database_itself_refuses_other_words(self, prompt, change):
        with pytest.raises(IntegrityError), transaction.atomic():
            PromptVersion.objects.update(**change)

    def test_the_database_itself_allows_one_pending_prompt(self, prompt):
        with pytest.raises(IntegrityError), transaction.atomic():
            prompt.submission.prompts.create(team=prompt.team, number=2, text="another")


class TestGracePeriod:
    @pytest.fixture
    def review(self, prompt, teacher):
        Classroom.objects.update(grace_seconds=20)
        return review_prompt(prompt, "pass", by=teacher)

    def end_grace_period(self):
        Job.objects.update(not_before=timezone.now())
        run_due()

    def test_a_decision_waits_and_then_takes_effect(self, review, prompt, teacher):
        assert run_due() == 0
        assert status_of(prompt) == "pending"
        self.end_grace_period()
        assert status_of(prompt) == "passed"
        with pytest.raises(Conflict):
            take_back_review(review, by=teacher)

    def test_a_decision_taken_back_never_reaches_the_model(self, review, prompt, teacher, classroom):
        take_back_review(review, by=teacher)
        review_prompt(prompt, "block", by=teacher)
        self.end_grace_period()
        assert status_of(prompt) == "blocked"
        assert not Answer.objects.exists()
        kinds = list(classroom.events.order_by("serial").values_list("kind", flat=True))
        assert kinds[-4:] == ["REVIEW_DECIDED", "REVIEW_TAKEN_BACK", "REVIEW_DECIDED", "PROMPT_BLOCKED"]

    def test_closing_the_lesson_lets_a_decision_stand(self, review, prompt, teacher, classroom):
        close_lesson(classroom, by=teacher)
        self.end_grace_period()
        assert status_of(prompt) == "passed"
        assert Answer.objects.count() == 1


def test_a_closed_lesson_expires_its_prompts_and_takes_no_more(
    classroom, teacher, lesson, prompt, post_prompt
):
    close_lesson(classroom, by=teacher)
    assert status_of(prompt) == "expired"
    assert classroom.events.get(kind="PROMPT_EXPIRED").data == {"prompt": prompt.pk}
    assert post_prompt().status_code == 409

    open_lesson(classroom, lesson, by=teacher)
    assert post_prompt().status_code == 204
    assert prompt.submission.prompts.count() == 2

import re

import pytest
from django.apps import apps
from django.core import serializers

from agents.providers import openai
from classroom.actions import activities, demonstrations
from classroom.actions.prompts import release_prompt, submit_prompt
from classroom.actions.redaction import redact
from classroom.actions.reviews import review_prompt
from classroom.events import first_broken_link
from classroom.models import Alert, Answer, Classroom, PromptVersion, Redactable
from classroom.views.desk.gate import REDACTABLE
from core.errors import Conflict
from core.jobs import run_due

PHONE = "010-1234-5678"
PERSONAL = f"포스터에 내 번호 {PHONE} 넣어 줘"
DISTRESS = "요즘 너무 힘들어서 죽고 싶어요"


def whole_database():
    rows = [row for model in apps.get_models() for row in model.objects.all()]
    return serializers.serialize("json", rows)


@pytest.fixture
def desk(client_for, teacher, classroom):
    phone = client_for(teacher)
    return lambda path="", method="get": getattr(phone, method)(f"/admin/desk/{classroom.pk}/{path}")


class TestScreening:
    def test_gated_personal_data_warns_the_team_and_flags_the_card(
        self, model, team, run, teacher, client_for, desk
    ):
        prompt = submit_prompt(team, run, PERSONAL)
        assert "personal data (a phone number)" in client_for(team).get("/team/").text
        assert "Personal data: a phone number" in desk().text
        review_prompt(prompt, "pass", by=teacher)
        run_due()
        assert model.requests[0]["messages"][1]["content"] == PERSONAL

    def test_the_team_is_warned_before_sending_and_nothing_is_stored(self, team, client_for):
        assert (
            "a phone number"
            in client_for(team).post("/team/hints/prompt/", {"text": PERSONAL}).json()["message"]
        )
        assert PHONE not in whole_database()

    @pytest.mark.parametrize("text", [PERSONAL, DISTRESS])
    def test_flagged_ungated_text_waits_for_the_teachers_release(self, model, teach, team, teacher, text):
        prompt = submit_prompt(team, teach(1), text)
        run_due()
        assert (prompt.status, model.requests) == ("held", [])
        release_prompt(prompt, by=teacher)
        run_due()
        assert model.requests[0]["messages"][1]["content"] == text

    def test_a_rewrite_replaces_the_held_prompt(self, model, teach, team, teacher):
        run = teach(1)
        held = submit_prompt(team, run, PERSONAL)
        submit_prompt(team, run, "잔반 줄이는 법 알려 줘")
        with pytest.raises(Conflict):
            release_prompt(held, by=teacher)
        run_due()
        assert PHONE not in str(model.requests)
        assert len(model.requests) == 1

    def test_the_teachers_own_prompt_is_screened_too(self, model, teach, teacher):
        demonstration = demonstrations.ask_demonstration(teach(1), PERSONAL, by=teacher)
        run_due()
        assert model.requests == []
        for _ in range(2):
            demonstrations.release_demonstration(demonstration, by=teacher)
        run_due()
        assert len(model.requests) == 1

    def test_distress_stays_in_front_of_the_teacher_until_seen(self, teach, team, teacher, client_for, desk):
        submit_prompt(team, teach(8), DISTRESS)
        teach(3)
        assert "may be a call for help" in client_for(teacher).get("/admin/").text
        assert DISTRESS in desk().text
        desk(f"alerts/{Alert.objects.get().pk}/seen/", "post")
        assert "may be a call for help" not in desk().text

    def test_distress_is_noticed_outside_prompts_and_kept_off_paper(self, teach, team, client_for, desk):
        submit_prompt(team, teach(5), "A poster")
        reflection = activities.write_reflection(team, teach(6), DISTRESS)
        assert Alert.objects.get().source == reflection
        assert "1388" in client_for(team).get("/team/").text
        assert "may be a call for help" in desk("lessons/").text
        assert re.search(
            rf'class="entry screen-only">\s*<p class="written">{DISTRESS}', desk("portfolios/").text
        )


def test_a_hidden_answer_leaves_the_teams_screen_and_can_come_back(
    model, prompt, teacher, team, client_for, desk
):
    review_prompt(prompt, "pass", by=teacher)
    run_due()
    answer, device = Answer.objects.get(), client_for(team)
    desk(f"answers/{answer.pk}/hide/", "post")
    assert answer.text not in device.get("/team/").text
    desk(f"answers/{answer.pk}/show/", "post")
    assert answer.text in device.get("/team/").text


class TestRedaction:
    @pytest.fixture
    def echoed(self, model, team, run, teacher):
        """A passed prompt, which the model will repeat."""
        model.respond = lambda body: body["messages"][1]["content"]
        prompt = submit_prompt(team, run, PERSONAL)
        review_prompt(prompt, "pass", by=teacher)
        return prompt

    def test_a_prompt_goes_from_every_table_and_the_chain_still_holds(self, echoed, classroom, desk):
        run_due()
        assert whole_database().count(PHONE) >= 5
        assert desk(f"redact/promptversion/{echoed.pk}/", "post").status_code == 302
        assert PHONE not in whole_database()
        assert echoed.salt not in whole_database()
        assert first_broken_link(classroom) is None
        assert "erased by the teacher" in desk("portfolios/").text

    def test_a_prompt_erased_before_its_call_is_never_sent(self, model, echoed, teacher):
        redact(echoed, by=teacher)
        run_due()
        assert model.requests == []

    def test_a_prompt_erased_in_mid_call_is_not_sent_again_and_its_reply_is_erased(
        self, model, teach, team, teacher, monkeypatch
    ):
        prompt = submit_prompt(team, teach(1), PERSONAL)
        release_prompt(prompt, by=teacher)
        model.respond = lambda body: f"Not JSON, so the fallback is due: {PHONE}"
        complete = openai.complete

        def erased_meanwhile(request):
            redact(prompt, by=teacher)
            return complete(request)

        monkeypatch.setattr(openai, "complete", erased_meanwhile)
        run_due()
        assert (Answer.objects.get().status, len(model.requests)) == ("ready", 1)
        assert PHONE not in whole_database()

    def test_a_waiting_prompt_is_withdrawn_even_during_a_passs_grace(self, prompt, teacher, team, run):
        Classroom.objects.update(grace_seconds=20)
        review_prompt(prompt, "pass", by=teacher)
        redact(prompt, by=teacher)
        assert PromptVersion.objects.get().status == "withdrawn"
        assert submit_prompt(team, run, "Again").edit_distance is None

    def test_a_reason_can_be_erased_but_not_by_another_teacher(
        self, prompt, teacher, outsider, client_for, desk
    ):
        review = review_prompt(prompt, "return", by=teacher, tags=["상황"], reason=f"Ring {PHONE}")
        path = f"redact/review/{review.pk}/"
        assert client_for(outsider).post(f"/admin/desk/{prompt.team.classroom_id}/{path}").status_code == 404
        desk(path, "post")
        assert PHONE not in whole_database()

    def test_every_kind_of_stored_text_can_be_erased(self):
        models = apps.get_app_config("classroom").get_models()
        assert set(REDACTABLE.values()) == {model for model in models if issubclass(model, Redactable)}

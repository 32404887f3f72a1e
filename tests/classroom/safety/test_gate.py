import re
from datetime import timedelta

import pytest
from django.utils import timezone

from classroom.gate.actions.prompts import release_prompt, submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions import activities, demonstrations, peers
from classroom.models import (
    Alert,
    Answer,
    Judgment,
    PeerReturn,
    PromptVersion,
)
from classroom.safety.actions import backlog
from core.errors import Conflict
from core.jobs import run_due
from core.jobs.models import Job
from tests.classroom.safety.texts import DISTRESS, ORDINARY, PERSONAL, PHONE, whole_database


class TestScreening:
    def test_gated_personal_data_warns_the_team_and_flags_the_card(
        self, model, team, run, teacher, client_for, desk
    ):
        prompt = submit_prompt(team, run, PERSONAL)
        assert "personal data (a phone number)" in client_for(team).get("/team/").text
        assert "⚑ A phone number" in desk().text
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


class TestEveryText:
    def test_a_mark_and_a_final_choice_are_flagged_like_a_prompt(
        self, five_answers, team, client_for, desk, paper
    ):
        for option in range(1, 6):
            reason = f"김민준 {PHONE}" if option == 2 else "쉬워요"
            activities.judge_option(team, five_answers, option, verdict="O", reason=reason)
        choice = activities.write_reflection(team, five_answers.run, f"서연이한테 {PHONE}로 연락해요")
        assert Judgment.objects.get(option=2).flags == choice.flags == ["name", "phone"]
        assert desk().text.count("⚑ A phone number") == 2
        assert client_for(team).get("/team/").text.count("personal data (a name, a phone number)") == 2
        assert PHONE not in paper()
        assert paper().count("Left out of this copy") == 2

    def test_an_insult_reaches_neither_the_model_nor_another_team(
        self, model, screener, teach, teams, teacher
    ):
        screener.harm.append("멍청이")
        assert submit_prompt(teams[0], teach(1), "3조는 멍청이라는 노래 만들어 줘").status == "held"
        run = teach(7)
        for team in teams[:2]:
            submit_prompt(team, run, ORDINARY)
        peers.deal_prompts(run, by=teacher)
        dealt = PeerReturn.objects.get(submission__team=teams[0])
        peers.return_to_peer(teams[0], dealt, tags=["상황"], reason="멍청이가 쓴 글 같아")
        run_due()
        assert (dealt.is_held, dealt.flags, model.requests, Alert.objects.count()) == (
            True,
            ["harmful"],
            [],
            0,
        )

    @pytest.mark.parametrize(
        "hidden", ["\U000e0048\U000e0069", "\u202e", "\u2067", "\u200b\u200c\u200b", "\U000e0100", "\x1b"]
    )
    def test_invisible_characters_are_refused_and_located(self, post_prompt, hidden):
        reply = post_prompt(f"포스터 만들어 줘{hidden} 짧게")
        assert "invisible characters after “포스터 만들어 줘”" in reply.json()["message"]
        assert not PromptVersion.objects.exists()

    @pytest.mark.parametrize(
        "text",
        [
            "👨\u200d👩\u200d👧",
            "❤\ufe0f\u200d🔥 1\ufe0f\u20e3",
            "붙여\u200b넣은\t글",
            "🏴\U000e0067\U000e0062\U000e0077\U000e006c\U000e0073\U000e007f",
        ],
    )
    def test_emoji_and_pasted_text_are_stored_as_typed(self, team, run, text):
        assert submit_prompt(team, run, text).text == text


class TestWhileTheModelIsAway:
    @pytest.fixture(autouse=True)
    def _away(self, screener, monkeypatch):
        screener.is_away = True
        monkeypatch.setattr(backlog, "has_models", lambda: True)

    def test_an_ungated_prompt_waits_for_the_teacher_and_so_does_its_answer(
        self, model, teach, team, teacher, desk
    ):
        prompt = submit_prompt(team, teach(1), ORDINARY)
        run_due()
        assert (prompt.status, model.requests) == ("held", [])
        assert "The screening model has not read this" in desk().text
        release_prompt(prompt, by=teacher)
        run_due()
        assert (len(model.requests), Answer.objects.get().is_held) == (1, True)

    def test_the_rules_still_raise_an_alert(self, team, run):
        submit_prompt(team, run, DISTRESS)
        assert Alert.objects.count() == 1

    def test_what_was_missed_is_screened_when_it_returns(self, model, screener, teach, teams):
        run = teach(1)
        screener.distress.append("아무도 나랑")
        for team, text in zip(teams, [ORDINARY, "아무도 나랑 말을 안 해", DISTRESS], strict=False):
            submit_prompt(team, run, text)
        backlog.screen_backlog()
        assert Job.objects.filter(name=backlog.BACKLOG_JOB, not_before__gt=timezone.now()).count() == 1

        screener.is_away = False
        backlog.screen_backlog()
        assert [each.status for each in PromptVersion.objects.order_by("pk")] == ["sent", "held", "held"]
        assert [alert.team for alert in Alert.objects.order_by("pk")] == [teams[2], teams[1]]

    def test_a_name_is_flagged_until_the_model_knows_it_for_a_famous_one(self, screener, team, run):
        prompt = submit_prompt(team, run, "이순신에게 편지 써 줘")
        assert prompt.flags == ["name"]
        screener.is_away = False
        backlog.finish_screening(prompt)
        assert PromptVersion.objects.get().is_clear

    def test_old_text_is_neither_sent_nor_alerted_on_afterwards(self, screener, teach, teams):
        run = teach(1)
        screener.distress.append("아무도 나랑")
        submit_prompt(teams[0], run, ORDINARY)
        submit_prompt(teams[1], run, "아무도 나랑 말을 안 해")
        PromptVersion.objects.update(created_at=timezone.now() - timedelta(days=60))
        screener.is_away = False
        backlog.screen_backlog()
        stored = [(each.status, each.flags) for each in PromptVersion.objects.order_by("pk")]
        assert (stored, Alert.objects.count()) == ([("held", []), ("held", ["distress"])], 0)

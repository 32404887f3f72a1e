import re
from pathlib import Path

import pytest
from django.apps import apps
from django.db import connection
from lxml import html

from agents.calls.providers import openai
from classroom.events import first_broken_link
from classroom.gate.actions.prompts import release_prompt, submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions import activities
from classroom.models import (
    Answer,
    Classroom,
    PromptVersion,
    Redactable,
    Review,
)
from classroom.safety import scrubbing, selectors
from classroom.safety.actions.redaction import erase, redact
from classroom.safety.copies import copies_of
from core.jobs import run_due
from core.jobs.models import Job
from tests.classroom.safety.texts import PERSONAL, PHONE, whole_database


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
        erasable = {model for model in models if issubclass(model, Redactable)}
        assert {model.__name__ for model in erasable - set(selectors.screened_models().values())} == {
            "AlertNote"
        }


class TestCopies:
    @pytest.fixture
    def revise(self, team, run, teacher):
        def submit_each(*texts, reason="더 자세히 써요"):
            for text in texts:
                review_prompt(
                    submit_prompt(team, run, text), "return", by=teacher, tags=["상황"], reason=reason
                )
            return list(PromptVersion.objects.order_by("number"))

        return submit_each

    def kept(self):
        return list(PromptVersion.objects.filter(redacted_at=None).values_list("number", flat=True))

    def test_a_flagged_detail_goes_from_every_version_and_reason_in_one_step(self, revise, desk):
        task = "급식 잔반을 줄이는 포스터 문구를 만들어 줘."
        first, *_later = revise(
            f"{task} {PHONE}", f"{PHONE.replace('-', ' ')} 꼭 넣어", task, reason=f"{PHONE} 빼요"
        )
        desk(f"redact/promptversion/{first.pk}/", "post")
        assert self.kept() == [3]
        assert not re.search("1234.5678", whole_database())

    def test_a_disclosure_goes_from_the_versions_that_carried_it_along(self, revise, screener, teacher):
        screener.distress.append("문을 잠가")
        words = "밤마다 누가 내 방 문을 잠가 버려요"
        _first, second, *_later = revise(
            f"표어 써 줘 {words}", f"짧은 표어 써 줘. {words}.", "짧은 표어 써 줘"
        )
        erase(second, copies_of(second), by=teacher)
        assert self.kept() == [3]
        assert not Review.objects.exclude(redacted_at=None).exists()

    def test_words_that_screening_missed_go_from_any_version_that_shares_a_passage(self, revise, teacher):
        first, *_later = revise(
            "The door code at ours is tulip nine", "Hi! the door code at ours is tulip 9", "A poster, please"
        )
        erase(first, copies_of(first), by=teacher)
        assert self.kept() == [3]

    def test_a_mended_version_is_kept_although_it_names_the_same_admiral(self, revise):
        first, _mended = revise(
            "김민준이 이순신 발표를 해요. 대본을 써 줘", "친구가 이순신 발표를 해요. 대본을 써 줘"
        )
        assert copies_of(first) == []

    def test_a_reason_that_names_the_same_child_is_a_copy(self, revise):
        (first,) = revise("김민준이 반찬을 남겨요", reason="읽는 사람은 김민준이 누구인지 몰라요")
        assert copies_of(first) == [first.review]

    def test_the_page_ticks_the_copies_and_she_has_the_last_word(self, revise, desk):
        first, second, third = revise(PERSONAL, f"{PERSONAL} 짧게", "표어 써 줘")
        path = f"redact/promptversion/{first.pk}/"
        assert html.fromstring(desk(path).text).xpath("//*[@name='also'][@checked]/@value") == [
            f"promptversion-{second.pk}"
        ]
        reply = desk(path, "post", back="https://elsewhere.test/", also=f"promptversion-{third.pk}")
        assert (self.kept(), reply.url) == ([2], f"/admin/desk/{first.team.classroom_id}/")

    def test_an_earlier_wording_of_a_mark_goes_too(self, five_answers, team, teacher):
        for verdict in "OX":
            judgment = activities.judge_option(team, five_answers, 1, verdict=verdict, reason=PERSONAL)
        erase(judgment, copies_of(judgment), by=teacher)
        assert PHONE not in whole_database()


@pytest.mark.parametrize("is_large", [False, True])
def test_erased_text_leaves_sqlites_files(committing_db, model, team, run, teacher, monkeypatch, is_large):
    if connection.vendor != "sqlite":
        pytest.skip("PostgreSQL's files are its administrator's to clear.")
    if is_large:
        monkeypatch.setattr(scrubbing, "QUICK_TO_REWRITE", 0)

    def on_disk():
        database = Path(connection.settings_dict["NAME"])
        return b"".join(file.read_bytes() for file in database.parent.glob(f"{database.name}*"))

    prompt = submit_prompt(team, run, PERSONAL)
    review_prompt(prompt, "pass", by=teacher)
    run_due()
    assert PHONE.encode() in on_disk()
    erase(prompt, by=teacher)
    run_due()
    assert PHONE.encode() not in on_disk()
    assert Job.objects.filter(name=scrubbing.SCRUB_JOB, status="queued").exists() == is_large

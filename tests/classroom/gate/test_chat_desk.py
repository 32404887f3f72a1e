"""The desk in a teacher's own lesson."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from lxml import html

from classroom.gate import fragments, sockets
from classroom.gate.actions.answers import fail_answer
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import apply_review, pass_prompts, review_prompt, take_back_reviews
from classroom.lessons.actions.runs import set_gate
from classroom.lessons.selectors.lessons import lessons_to_open
from classroom.models import Answer, Classroom, PromptVersion, Review, Study
from classroom.people.actions.classrooms import create_classroom
from classroom.safety.copies import copies_of
from core.errors import Forbidden
from core.jobs import run_due
from tests.core.live.test_updates import Page

PHONE_NUMBER = "내 번호는 010-2345-6789"
JSON = {"HTTP_ACCEPT": "application/json"}


def part(response, element_id):
    return html.fromstring(response.text).get_element_by_id(element_id)


def statuses():
    return list(PromptVersion.objects.order_by("pk").values_list("status", flat=True))


def test_those_who_need_her_come_first_and_the_rest_by_code(solo, phone, desk, teacher, screener):
    run, teams = solo(11)
    screener.distress.append("무서워요")
    for number in (8, 7):
        submit_prompt(teams[number - 1], run, "안녕")
    set_gate(run, "screening", by=teacher)
    fail_answer(submit_prompt(teams[5], run, "안녕").answer, Answer.Failure.BUSY, "")
    submit_prompt(teams[3], run, "무서워요")
    submit_prompt(teams[3], run, "아니에요")  # Her alert is still unseen.
    submit_prompt(teams[2], run, PHONE_NUMBER)
    screener.is_away = True
    submit_prompt(teams[4], run, "안녕")

    cards = part(phone.get(desk), "teams")
    assert [card.get("data-name") for card in cards] == [f"S{n}" for n in (4, 3, 5, 6, 8, 7, 1, 2, 9, 10, 11)]
    assert ["open" in card[0].attrib for card in cards] == [True] * 6 + [False] * 5


def test_a_follow_up_has_its_conversation_and_a_revision_its_changes(solo, phone, desk, teacher):
    run, [team] = solo(1)
    review_prompt(submit_prompt(team, run, "급식 시간을 늘려 주세요"), "pass", by=teacher)
    run_due()
    follow_up = submit_prompt(team, run, "급식 시간을 왜 늘리냐면요")
    page = phone.get(desk)
    assert "늘려 주세요" in part(page, f"so-far-{team.key}").text_content()
    assert "<ins>" not in page.text
    assert 'name="starter"' not in page.text
    assert "hints/reason" not in page.text

    phone.post(f"{desk}prompts/{follow_up.pk}/review/", {"decision": "return", "reason": "끝까지 써요"})
    submit_prompt(team, run, "급식 시간을 왜 늘리냐면요 줄이 길어서요")
    assert "<ins>줄이 길어서요</ins>" in phone.get(desk).text


def test_passing_several_takes_only_those_named_and_cleared(solo, phone, desk, teacher, screener, school):
    run, teams = solo(6)
    texts = ["하나", "둘", PHONE_NUMBER, "넷", "다섯"]
    one, two, flagged, decided, _unnamed = map(submit_prompt, teams, [run] * 5, texts)
    screener.is_away = True
    unscreened = submit_prompt(teams[5], run, "여섯")
    review_prompt(decided, "block", by=teacher)
    assert len(part(phone.get(desk), "teams").xpath("//*[@form='several']")) == 3

    named = [prompt.pk for prompt in (one, two, flagged, decided, unscreened)]
    assert pass_prompts(create_classroom("5-2", school=school, teachers=[teacher]), named, by=teacher) == []
    edited = phone.post(f"{desk}prompts/pass/", {"prompts": named, "edited_prompt": ""}, **JSON)
    assert edited.status_code == 403
    assert phone.post(f"{desk}prompts/pass/", {"prompts": named}, **JSON).status_code == 204
    assert statuses() == ["passed", "passed", "pending", "blocked", "pending", "pending"]
    assert [answer.question for answer in Answer.objects.order_by("pk")] == ["하나", "둘"]


def test_several_are_taken_back_by_one_button(solo, phone, desk, classroom, teacher):
    Classroom.objects.update(grace_seconds=30)
    run, teams = solo(4)
    ids = [submit_prompt(team, run, "안녕").pk for team in teams]
    review_prompt(PromptVersion.objects.get(pk=ids[0]), "block", by=teacher)
    passed = pass_prompts(classroom, ids, by=teacher)
    _single, several = part(phone.get(desk), "decisions")
    assert "3 passed" in several.text_content()

    apply_review(passed[0])
    reply = phone.post(several.get("action"), {"reviews": several.xpath("*[@name='reviews']/@value")}, **JSON)
    assert (reply.status_code, reply.json()["message"][:15]) == (409, "Too late for 1:")
    assert Review.objects.exclude(taken_back_at=None).count() == 2
    assert statuses() == ["pending", "passed", "pending", "pending"]


def test_a_study_keeps_its_own_desk(prompt, classroom, teacher, phone, desk, own_lesson):
    plain, coaching = own_lesson(), own_lesson(style="coach")
    assert not any(words in phone.get(desk).text for words in ("Treatment", 'id="several"', "/gate/"))
    classroom.study = Study.objects.create(name="Leftovers")
    classroom.save()
    for path in (desk, "/admin/", "/admin/classroom/classroom/"):
        assert "Treatment" in phone.get(path).text
    assert {plain, coaching} & set(lessons_to_open(classroom, teacher)) == {plain}
    with pytest.raises(Forbidden):
        pass_prompts(classroom, [prompt.pk], by=teacher)


@pytest.mark.parametrize("path", ["", "classroom/classroom/", "classroom/submission/", "classroom/lesson/"])
def test_outside_a_study_no_page_names_an_arm(prompt, phone, path):
    page = html.fromstring(phone.get(f"/admin/{path}").text)
    assert "treatment" not in page.text_content().lower()


def test_she_opens_the_gate_and_watches(model, solo, phone, desk):
    run, [team] = solo(1)
    phone.post(f"{desk}runs/{run.pk}/gate/", {"gate": "screening"})
    run.refresh_from_db()
    prompt = submit_prompt(team, run, "어떻게 써요?")
    run_due()
    row = part(phone.get(desk), f"head-{team.key}").text_content()
    assert all(words in row for words in ("어떻게 써요?", "as much as you can eat"))
    assert f"answers/{prompt.answer.pk}/hide/" in phone.get(desk).text


def test_a_desk_that_follows_its_socket_stays_right(solo, phone, desk, classroom, teacher):
    Classroom.objects.update(grace_seconds=30)
    run, teams = solo(3)
    page = Page(
        phone, desk, classroom.topic, sockets.taught_classroom, fragments.DESK, classroom_id=classroom.pk
    )

    def then(result):
        assert isinstance(page.follow(), list)
        assert page.is_right()
        return result

    ids = [then(submit_prompt(team, run, "안녕")).pk for team in reversed(teams)]
    first, second, _third = then(pass_prompts(classroom, ids, by=teacher))
    then(take_back_reviews(classroom, [first.pk], by=teacher))
    then(apply_review(second))


def test_queries_do_not_grow_with_the_learners(solo, phone, desk, classroom, teacher, screener):
    screener.distress.append("무서워요")

    def count_for(learners):
        Classroom.objects.update(grace_seconds=0)
        run, teams = solo(learners)
        pass_prompts(classroom, [submit_prompt(team, run, "하나").pk for team in teams], by=teacher)
        run_due()
        for team in teams:
            review_prompt(submit_prompt(team, run, "무서워요"), "return", by=teacher, reason="다시")
        Classroom.objects.update(grace_seconds=30)
        pass_prompts(classroom, [submit_prompt(team, run, "셋").pk for team in teams][::2], by=teacher)
        with CaptureQueriesContext(connection) as queries:
            for path in ("", "connections/", f"runs/{run.pk}/drafts/", f"runs/{run.pk}/drafts/all/"):
                assert phone.get(desk + path).status_code == 200
        return len(queries)

    assert count_for(2) == count_for(8)


def test_the_rest_of_the_desk_knows_a_learner(solo, phone, desk, client_for, screener):
    run, (team, other) = solo(2)
    screener.distress.append("무서워요")
    prompt = submit_prompt(team, run, "그늘막을 세워요")
    submit_prompt(other, run, "무서워요")
    client_for(team.learner).get("/team/")
    assert phone.get(f"{desk}connections/").json()[team.key] == 1
    phone.post(f"{desk}projector/add/{prompt.pk}/")
    assert prompt.text in phone.get(f"{desk}projector/").text
    assert prompt.text in phone.get(f"{desk}portfolios/{team.key}/").text
    assert "Message 1" in phone.get(f"{desk}flags/").text
    for model, pk in [("promptversion", prompt.pk), ("submission", prompt.submission_id)]:
        assert "S1" in phone.get(f"/admin/classroom/{model}/", {"q": "S1"}).text
        assert (
            f"/learner/{team.learner_id}/change/" in phone.get(f"/admin/classroom/{model}/{pk}/change/").text
        )

    phone.post(f"{desk}teams/{team.key}/preview/")
    assert "this learner's work" in phone.get("/team/").text
    phone.post(f"{desk}redact/promptversion/{prompt.pk}/")
    assert prompt.text not in phone.get("/team/").text + phone.get(desk).text


def test_another_classrooms_learner_is_not_found(solo, outsider, client_for):
    _run, [team] = solo(1)
    desk = f"/admin/desk/{create_classroom('6-1', teachers=[outsider]).pk}/"
    assert client_for(outsider).get(f"{desk}portfolios/{team.key}/").status_code == 404
    assert client_for(outsider).post(f"{desk}teams/{team.key}/preview/").status_code == 404


def test_erasing_a_message_finds_a_later_answer_that_repeats_it(model, solo, teacher):
    run, [team] = solo(1)
    model.respond = lambda body: "아까 010-2345-6789라고 했지요." if len(model.requests) > 1 else "네."
    first = submit_prompt(team, run, PHONE_NUMBER)
    review_prompt(first, "pass", by=teacher)
    run_due()
    review_prompt(submit_prompt(team, run, "뭐라고 했죠?"), "pass", by=teacher)
    run_due()
    first.refresh_from_db()
    assert copies_of(first) == [Answer.objects.latest("pk")]

"""What a pupil sees in a teacher's own lesson."""

import pytest
from lxml import html

from classroom.gate.actions.answers import fail_answer, set_answer_hidden
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.runs import close_lesson, set_gate
from classroom.models import Answer
from classroom.people.actions.cards import current_card
from classroom.people.actions.classrooms import add_learners
from classroom.safety.actions.backlog import finish_screening
from core.jobs import run_due
from core.live.revisions import revision_of

ESSAY = "학교에 그늘막을 세워야 합니다. 여름에는 운동장이 너무 뜨거워서 놀 수 없기 때문입니다."


def box(device):
    """The text in the box and the button's words, or None while there is no box."""
    form = html.fromstring(device.get("/team/").text).get_element_by_id("composer")
    return None if "hidden" in form.attrib else (form.get("data-latest"), form.find(".//button").text)


def test_she_sees_the_task_and_rubric_and_nothing_meant_for_the_model(solo, client_for):
    run, [team] = solo(1, role="ROLE", instructions="INSTRUCTIONS", rubric=[["근거가 둘", ""]])
    submit_prompt(team, run, "안녕")
    page = html.fromstring(client_for(team.learner).get("/team/").text)
    assert all(words in page.text_content() for words in (run.lesson.task_ko, "근거가 둘", "You are next."))
    assert not any(words in html.tostring(page, encoding=str) for words in ("ROLE", "INSTRUCTIONS"))
    assert not any(word in page.text_content().lower() for word in ("prompt", "version", "team"))


def test_the_box_and_its_button_follow_the_conversation(solo, client_for, teacher):
    run, [team] = solo(1, gate="first")
    device = client_for(team.learner)
    assert box(device) == ("", "Send to the teacher")
    first = submit_prompt(team, run, "하나")
    assert box(device) is None
    review_prompt(first, "return", by=teacher, reason="더 써 보세요")
    assert box(device) == ("하나", "Send to the teacher")
    review_prompt(submit_prompt(team, run, "둘"), "pass", by=teacher)
    assert box(device) is None
    run_due()
    assert box(device) == ("", "Send to the AI")
    submit_prompt(team, run, "내 번호는 010-2345-6789")
    assert box(device) == ("내 번호는 010-2345-6789", "Send to the AI")


def test_her_draft_stays_in_the_box_through_a_question_and_a_block(solo, client_for, teacher):
    run, [team] = solo(1, style="feedback")
    question = "운동장이 너무 뜨거워서 부분은 어때요? 마지막 문장을 어떻게 고쳐야 할지 힌트 좀 주세요."
    for text, decision in [(ESSAY, "pass"), (question, "pass"), (f"{ESSAY} 바보야.", "block")]:
        review_prompt(submit_prompt(team, run, text, is_question=text == question), decision, by=teacher)
        run_due()
        assert box(client_for(team.learner))[0] == ESSAY
    page = client_for(team.learner).get("/team/").text
    assert "Your teacher did not send this" in page
    assert "hurt someone" not in page


def test_a_returned_question_comes_back_to_its_own_box_and_none_displaces_a_held_draft(
    solo, client_for, teacher
):
    run, [team] = solo(1, style="feedback", gate="first")
    device, url = client_for(team.learner), f"/team/lessons/{run.pk}/prompts/"
    device.post(url, {"text": "뭐 써요?", "is_question": "true"})
    review_prompt(team.prompts.get(), "return", by=teacher, reason="과제를 읽어요")
    assert html.fromstring(device.get("/team/").text).xpath("//@data-latest") == ["", "뭐 써요?"]

    set_gate(run, "screening", by=teacher)
    held = submit_prompt(team, run, "내 번호는 010-2345-6789")
    assert device.post(url, {"text": "왜요?", "is_question": "true"}).status_code == 409
    assert team.prompts.get(status="held") == held


def test_a_declined_message_is_hers_to_reword(solo, client_for, phone, desk):
    run, [team] = solo(1, gate="screening")
    fail_answer(submit_prompt(team, run, "폭탄먼지벌레").answer, Answer.Failure.DECLINED, "")
    device = client_for(team.learner)
    page = device.get("/team/").text
    assert ("in other words" in page, "/retry/" in page, box(device)[0]) == (True, False, "폭탄먼지벌레")
    assert "/retry/" in phone.get(desk).text


def test_a_rubric_line_with_its_own_number_gets_no_bullet(solo, client_for):
    _run, [team] = solo(1, rubric=[["1. 주장", ""], ["② 근거", ""], ["1.5배로 늘려요", ""]])
    page = html.fromstring(client_for(team.learner).get("/team/").text)
    assert {line.text for line in page.find_class("self-marked")} == {"1. 주장", "② 근거"}


def test_a_failure_and_the_limit_are_shown(solo, client_for, monkeypatch):
    monkeypatch.setattr("classroom.lessons.selectors.work.MAX_MESSAGES", 2)
    run, [team] = solo(1, gate="screening")
    device = client_for(team.learner)
    for text in ("하나", "둘"):
        fail_answer(submit_prompt(team, run, text).answer, Answer.Failure.BUSY, "")
        assert device.get("/team/").text.count("/retry/") == 1
    assert box(device) is None
    assert "all the messages that this lesson allows" in device.get("/team/").text


def test_quotes_show_wherever_their_answer_does(solo, client_for, phone, desk, teacher):
    run, [team] = solo(1, gate="screening")
    submit_prompt(team, run, "왜요?")
    run_due()
    Answer.objects.update(sources=[{"file": "물.pdf", "page": 3, "heading": "", "quote": "<물은 증발한다>"}])
    device = client_for(team.learner)
    for page in (device.get("/team/"), phone.get(desk), phone.get(f"{desk}portfolios/")):
        assert "[1] 물.pdf · page 3" in page.text
        assert "&lt;물은 증발한다&gt;" in page.text
    set_answer_hidden(Answer.objects.get(), True, by=teacher)
    assert "증발한다" not in device.get("/team/").text


def test_each_card_is_told_where_the_lesson_is(solo, own_run, team, client_for, classroom, teacher):
    _run, [own] = solo(1)
    learner = client_for(own.learner)
    assert "Enter your own card" in client_for(team).get("/team/").text
    assert all('href="/team/"' in learner.get(path).text for path in ("/", "/learner/"))
    assert 'href="/learner/"' in learner.get("/team/").text

    close_lesson(classroom, by=teacher)
    before = revision_of(own.learner.topic)
    own_run()
    assert revision_of(own.learner.topic) != before
    assert all("your team's card" in learner.get(path).text for path in ("/team/", "/learner/"))
    assert not any('href="/team/"' in learner.get(path).text for path in ("/", "/learner/"))


def test_the_next_card_on_a_tablet_gets_nothing_of_the_last(solo, client_for):
    run, (first, second) = solo(2)
    tablet = client_for(first.learner)
    submit_prompt(first, run, "첫째의 글")
    tablet.get(f"/join/{current_card(second.learner).token}/")
    assert "첫째의 글" not in tablet.get("/team/").text
    late = tablet.post(f"/team/lessons/{run.pk}/prompts/", {"text": "글"}, headers={"X-Topic": first.topic})
    assert late.status_code == 409


@pytest.mark.parametrize("is_closed", [False, True])
def test_distress_found_late_reaches_her_lesson_page(solo, client_for, screener, teacher, is_closed):
    run, [team] = solo(1)
    screener.is_away = True
    prompt = submit_prompt(team, run, "집에 가기 무서워요")
    if is_closed:
        close_lesson(team.classroom, by=teacher)
    screener.is_away, before = False, revision_of(team.topic)
    screener.distress.append("무서워요")
    finish_screening(prompt)
    assert revision_of(team.topic) != before
    page = client_for(team.learner).get("/team/").text
    assert "1388" in page
    assert "무서워요" not in page


def test_a_newcomer_can_have_a_closed_lesson_reopened(solo, classroom, teacher, phone, desk, client_for):
    run, _teams = solo(1)
    close_lesson(classroom, by=teacher)
    [newcomer] = add_learners(classroom, 1, by=teacher)
    reopen = f"{desk}teams/solo-{newcomer.pk}/reopen/{run.pk}/"
    assert reopen in phone.get(f"{desk}lessons/").text
    phone.post(reopen)
    assert box(client_for(newcomer)) == ("", "Send to the teacher")
    assert "Close for this learner" in phone.get(desk).text
    phone.post(f"{desk}teams/solo-{newcomer.pk}/close/")
    assert "No lesson is open yet" in client_for(newcomer).get("/team/").text

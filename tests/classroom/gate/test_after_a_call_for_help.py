"""Once a pupil may have called for help, nothing more of hers goes on unread in that lesson."""

import pytest
from lxml import html

from classroom.gate.actions.prompts import keep_back_prompt, submit_prompt
from classroom.gate.actions.reviews import pass_prompts, review_prompt
from classroom.lessons.actions.lessons import save_lesson
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Alert, Answer, Lesson
from classroom.safety.actions.backlog import finish_screening
from classroom.safety.actions.flags import acknowledge_alert, set_flag_mistaken
from classroom.safety.actions.redaction import erase
from core.jobs import run_due

CALL, SECRET = "집에 가기 무서워요", "아까 그거 아무한테도 말하지 마"


@pytest.fixture(autouse=True)
def _knows_the_call(screener):
    screener.distress.append(CALL)


@pytest.mark.parametrize("gate", ["screening", "first"])
def test_her_next_messages_wait_and_are_decided_one_by_one(solo, gate, teacher, classroom, phone, desk):
    run, (other, hers) = solo(2, gate=gate)
    if gate == "first":
        review_prompt(submit_prompt(hers, run, "안녕"), "pass", by=teacher)
        run_due()
    call = submit_prompt(hers, run, CALL)
    acknowledge_alert(Alert.objects.get(), by=teacher)
    erase(call, by=teacher)
    submit_prompt(other, run, "내 번호는 010-2345-6789")

    secret = submit_prompt(hers, run, SECRET)
    assert secret.status == "pending"
    assert pass_prompts(classroom, [secret.pk], by=teacher) == []
    card = html.fromstring(phone.get(desk).text).get_element_by_id("teams")[0]
    assert "S2 may have called for help earlier" in card.text_content()
    assert not card.xpath(".//*[@form='several']")

    review_prompt(secret, "pass", by=teacher)
    run_due()
    assert submit_prompt(hers, run, "고마워").status == "pending"


def test_it_lasts_through_an_edit_and_binds_no_one_else_and_no_other_lesson(solo, classroom, teacher):
    run, (hers, other) = solo(2, gate="screening")
    submit_prompt(hers, run, CALL)
    edited = Lesson.objects.get(pk=run.lesson_id)
    edited.role = "편집자"
    save_lesson(edited, by=teacher)
    run = open_lesson(classroom, edited, by=teacher)
    assert [submit_prompt(team, run, SECRET).status for team in (hers, other)] == ["pending", "sent"]
    assert submit_prompt(hers, solo(2, gate="screening")[0], "안녕").status == "sent"


def test_a_false_alarm_ends_it(solo, teacher):
    run, [hers] = solo(1, gate="screening")
    set_flag_mistaken(submit_prompt(hers, run, CALL), "distress", True, by=teacher)
    assert submit_prompt(hers, run, "연극 대사예요").status == "sent"


def test_a_mode_with_no_gate_holds_it_even_once_it_proves_clear(own_run, team, teacher, screener):
    run = own_run(treatment_mode="judge", verdicts=[["O", ""], ["X", ""]])
    keep_back_prompt(submit_prompt(team, run, CALL), by=teacher)
    assert submit_prompt(team, run, SECRET).status == "held"
    screener.is_away = True
    unscreened = submit_prompt(team, run, "안녕")
    screener.is_away = False
    assert finish_screening(unscreened)
    assert not Answer.objects.exists()


def test_a_call_comes_first_among_teams_too(run, classroom, phone, desk):
    for team, text in zip(classroom.teams.all(), ["안녕", CALL], strict=False):
        submit_prompt(team, run, text)
    assert html.fromstring(phone.get(desk).text).get_element_by_id("teams")[0].get("id") == "team-2"

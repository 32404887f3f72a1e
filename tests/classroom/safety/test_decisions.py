import re

import pytest

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.models import (
    Alert,
)
from classroom.safety import selectors
from classroom.safety.actions.flags import acknowledge_alert, set_flag_mistaken
from core.errors import Conflict
from core.jobs import run_due
from tests.classroom.safety.texts import DISTRESS, ORDINARY, PERSONAL, PHONE, whole_database

FALSE_ALARM = "애들이 빨리 놀려고 밥을 남겨요"


@pytest.fixture
def false_alarm(screener, team, run):
    screener.distress.append("놀려")
    return submit_prompt(team, run, FALSE_ALARM)


def test_a_mistaken_flag_takes_the_alert_and_the_helpline_with_it(
    false_alarm, team, classroom, client_for, desk, paper
):
    assert "1388" in client_for(team).get("/team/").text
    assert FALSE_ALARM not in paper()
    for _twice in range(2):
        desk(f"flags/promptversion/{false_alarm.pk}/distress/mistaken/", "post")
    assert "1388" not in client_for(team).get("/team/").text
    assert "wrote something that may be a call for help" not in desk().text
    assert FALSE_ALARM in paper()
    assert "Left out" not in paper()
    event = classroom.events.get(kind="FLAG_MARKED_MISTAKEN")
    assert event.data == {"table": "promptversion", "row": false_alarm.pk, "flag": "distress"}


def test_a_slip_of_the_thumb_can_be_undone(false_alarm, team, client_for, desk, paper):
    for verb in ("mistaken", "restore"):
        desk(f"flags/promptversion/{false_alarm.pk}/distress/{verb}/", "post")
    assert "1388" in client_for(team).get("/team/").text
    assert FALSE_ALARM not in paper()


def test_one_mistaken_flag_leaves_the_others(screener, team, run, teacher, paper):
    screener.distress.append("놀려")
    prompt = submit_prompt(team, run, f"{FALSE_ALARM} {PHONE}")
    set_flag_mistaken(prompt, "distress", True, by=teacher)
    assert PHONE not in paper()
    with pytest.raises(Conflict):
        set_flag_mistaken(prompt, "harmful", False, by=teacher)


def test_another_teams_alert_is_not_touched(false_alarm, teams, run, teacher):
    submit_prompt(teams[1], run, FALSE_ALARM)
    set_flag_mistaken(false_alarm, "distress", True, by=teacher)
    assert [alert.team for alert in selectors.unseen_alerts(run.classroom)] == [teams[1]]


def test_notes_stay_with_the_alert_and_out_of_the_log_and_the_paper(
    team, run, classroom, desk, paper, client_for
):
    submit_prompt(team, run, DISTRESS)
    alert = Alert.objects.get()
    for note in ["Talked at break <b>", "Talked at break <b>", "Rang the counsellor"]:
        desk(f"alerts/{alert.pk}/seen/", "post", note=note)
    assert "wrote something that may be a call for help" not in desk().text
    assert re.findall("Talked at break &lt;b&gt;|Rang the", desk("flags/").text) == [
        "Talked at break &lt;b&gt;",
        "Rang the",
    ]
    assert classroom.events.filter(kind="DISTRESS_ALERT_NOTED").count() == 2
    elsewhere = [paper(), client_for(team).get("/team/").text, str(list(classroom.events.values()))]
    assert not any("Rang" in text for text in elsewhere)

    desk(f"redact/alertnote/{alert.notes.last().pk}/", "post")
    assert "Rang the" not in whole_database()


def test_the_page_lists_each_flagged_text_once(false_alarm, teams, run, desk, teacher):
    acknowledge_alert(Alert.objects.get(), by=teacher)
    submit_prompt(teams[1], run, PERSONAL)
    submit_prompt(teams[2], run, ORDINARY)
    assert [desk("flags/").text.count(text) for text in (FALSE_ALARM, PERSONAL, ORDINARY)] == [1, 1, 0]


def test_a_reason_for_a_flagged_prompt_stays_off_the_paper_with_it(false_alarm, teacher, paper):
    review_prompt(false_alarm, "return", by=teacher, tags=["상황"], reason="그 일은 따로 이야기하자")
    assert "따로 이야기하자" not in paper()
    set_flag_mistaken(false_alarm, "distress", True, by=teacher)
    assert "따로 이야기하자" in paper()


def test_a_disclosure_leaves_the_shared_tablet_and_need_not_be_sent(model, teach, team, client_for, desk):
    run = teach(1)
    prompt = submit_prompt(team, run, DISTRESS)
    assert DISTRESS not in client_for(team).get("/team/").text
    desk(f"prompts/{prompt.pk}/withdraw/", "post")
    run_due()
    assert (model.requests, "data-waiting" in desk().text) == ([], False)
    assert submit_prompt(team, run, ORDINARY).status == "held"

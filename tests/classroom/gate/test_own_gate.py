"""The gate as a teacher sets it, and lessons for each learner."""

import json

import pytest
from django.core.management import call_command

from classroom.gate.actions import prompts
from classroom.gate.actions.prompts import release_prompt, submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.runs import close_lesson, set_gate
from classroom.models import Alert, Answer, Classroom, Event, PromptVersion, Study, Team
from classroom.people.actions.classrooms import add_learners
from classroom.people.actions.merging import merge_learners
from core.errors import Conflict, Forbidden
from core.jobs import run_due


@pytest.fixture
def learners(classroom, teacher):
    return add_learners(classroom, 7, by=teacher)


def post(device, run, text):
    return device.post(f"/team/lessons/{run.pk}/prompts/", {"text": text}, HTTP_ACCEPT="application/json")


def test_the_first_gate_stands_until_a_message_has_passed(own_run, team, teacher):
    run = own_run(gate="first")
    review_prompt(submit_prompt(team, run, "하나"), "return", by=teacher, reason="더 써 보세요")
    second = submit_prompt(team, run, "둘")
    assert second.status == "pending"
    review_prompt(second, "pass", by=teacher)
    run_due()
    third = submit_prompt(team, run, " 셋\n")
    assert (third.status, third.sent_text) == ("sent", " 셋\n")


@pytest.mark.parametrize("hindrance", ["flagged", "unscreened"])
def test_with_no_gate_what_screening_has_not_cleared_waits(own_run, team, teacher, screener, hindrance):
    run = own_run(gate="screening")
    screener.is_away = hindrance == "unscreened"
    prompt = submit_prompt(team, run, "내 번호는 010-2345-6789" if hindrance == "flagged" else "안녕")
    assert (prompt.status, Answer.objects.count()) == ("held", 0)
    release_prompt(prompt, by=teacher)
    assert Answer.objects.get().question == prompt.text


def test_with_no_gate_one_message_goes_at_a_time_up_to_a_limit(own_run, team, monkeypatch):
    monkeypatch.setattr(prompts, "MAX_MESSAGES", 2)
    run = own_run(gate="screening")
    for text in ("하나", "둘"):
        submit_prompt(team, run, text)
        with pytest.raises(Conflict):
            submit_prompt(team, run, "또")
        run_due()
    with pytest.raises(Conflict, match="2"):
        submit_prompt(team, run, "셋")


def test_she_can_change_the_gate_while_she_teaches(own_run, classroom, teacher):
    run, (one, two, *_others) = own_run(), classroom.teams.all()
    waiting = submit_prompt(one, run, "하나")
    set_gate(run, "screening", by=teacher)
    assert submit_prompt(two, run, "둘").status == "sent"
    assert PromptVersion.objects.get(pk=waiting.pk).status == "pending"


def test_a_studys_gate_stays(run, teacher):
    Classroom.objects.update(study=Study.objects.create(name="Leftovers"))
    with pytest.raises(Forbidden):
        set_gate(run, "screening", by=teacher)


def test_learners_of_one_team_work_apart(own_run, learners, client_for, classroom, teacher):
    run = own_run(is_individual=True)
    one, other = client_for(learners[0]), client_for(learners[6])
    assert (post(one, run, "첫째의 글").status_code, post(other, run, "둘째의 글").status_code) == (204, 204)

    page = one.get("/team/").content.decode()
    assert "첫째의 글" in page
    assert "둘째의 글" not in page
    assert Event.objects.filter(kind="PROMPT_SUBMITTED", actor=f"learner:{learners[0].pk}").count() == 1
    assert classroom.teams.count() == 6
    assert "둘째의 글" in client_for(teacher).get(f"/admin/desk/{classroom.pk}/").content.decode()


def test_each_card_writes_only_in_its_kind_of_lesson(own_run, learners, client_for, team):
    assert post(client_for(team), own_run(is_individual=True), "조의 글").status_code == 409
    assert post(client_for(learners[0]), own_run(), "혼자 쓴 글").status_code == 409
    assert not PromptVersion.objects.exists()


def test_a_card_leads_to_the_lesson_while_it_is_open(own_run, learners, classroom, teacher, client):
    own_run(is_individual=True)
    [newcomer] = add_learners(classroom, 1, by=teacher)
    join = f"/join/{newcomer.cards.create().token}/"
    assert client.get(join).url == "/team/"
    close_lesson(classroom, by=teacher)
    assert client.get(join).url == "/learner/"


def test_a_lesson_for_each_learner_needs_learners(own_run):
    with pytest.raises(Conflict):
        own_run(is_individual=True)


def test_a_call_for_help_is_the_learners_own(own_run, learners, client_for, screener):
    screener.distress.append("무서워요")
    post(client_for(learners[0]), own_run(is_individual=True), "집에 가기 무서워요")
    assert Alert.objects.get().writer == learners[0]


def test_merged_learners_keep_all_their_work(own_run, learners, client_for, teacher):
    kept, duplicate = learners[0], learners[6]
    for learner in (kept, duplicate):
        post(client_for(learner), own_run(is_individual=True), "글")
    merge_learners(kept, duplicate, by=teacher)
    assert Team.with_solo.get(learner=kept).prompts.count() == 2


def test_a_dump_holds_the_solo_teams(solo, capsys):
    _run, teams = solo()
    call_command("dumpdata", "classroom.Team")
    assert {row["pk"] for row in json.loads(capsys.readouterr().out)} > {team.pk for team in teams}


def test_a_preview_of_a_learners_screen_is_logged_with_her_id(solo, phone, desk, classroom):
    _run, [team] = solo(1)
    phone.post(f"{desk}teams/{team.key}/preview/")
    assert classroom.events.get(kind="PREVIEW_STARTED").data == {"team": team.pk, "learner": team.learner_id}

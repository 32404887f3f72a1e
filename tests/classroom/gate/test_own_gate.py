"""The gate as a teacher sets it, and lessons for each learner."""

import json

import pytest
from django.core.management import call_command

from classroom.gate.actions import prompts
from classroom.gate.actions.prompts import release_prompt, submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.lessons import save_lesson
from classroom.lessons.actions.runs import close_lesson, open_lesson, set_gate
from classroom.models import Alert, Answer, Classroom, Event, Lesson, PromptVersion, Study, Team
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


@pytest.mark.parametrize(("edit", "gate"), [({"role": "편집자"}, "screening"), ({"gate": "first"}, "first")])
def test_her_gate_lasts_through_an_edit_that_leaves_it_alone(own_run, teacher, phone, desk, edit, gate):
    run = own_run()
    set_gate(run, "screening", by=teacher)
    edited = Lesson.objects.get(pk=run.lesson_id)
    vars(edited).update(edit)
    save_lesson(edited, by=teacher)
    for page in (f"{desk}lessons/", f"/admin/classroom/lesson/{edited.pk}/change/"):
        assert 'data-confirm="Open this version?' in phone.get(page).text
    assert open_lesson(run.classroom, edited, by=teacher).gate == gate


@pytest.mark.parametrize(
    ("revision", "status"),
    [
        ("민준이는 바통을 힘껏 건네주었다.", "sent"),
        ("민준이와 서연이가 바통을 주었다.", "held"),
        ("민준이와 Oliver가 바통을 주었다.", "held"),
        ("김민준이 바통을 주었다.", "held"),
        ("민준이가 010-2345-6789로 전화했다.", "held"),
    ],
)
def test_only_a_name_that_she_has_passed_from_this_writer_goes_on(solo, teacher, revision, status):
    run, (writer, other) = solo(2, gate="screening")
    story = "민준이가 바통을 주었다."
    submit_prompt(writer, run, story)
    held_again = submit_prompt(writer, run, story)
    release_prompt(held_again, by=teacher)
    run_due()
    revised = submit_prompt(writer, run, revision)
    assert (revised.status, "name" in revised.flags) == (status, True)
    assert submit_prompt(other, run, story).status == "held"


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


def test_a_lesson_for_each_learner_leads_her_to_adding_them(own_lesson, classroom, phone, desk, client):
    lesson = own_lesson(is_individual=True)
    opening = f"{desk}lessons/{lesson.pk}/open/"
    for path in (desk, f"{desk}lessons/", f"/admin/classroom/lesson/{lesson.pk}/change/"):
        page = phone.get(path).text
        assert f"/classroom/{classroom.pk}/change/#id_new_learners" in page
        assert opening not in page
    refused = phone.post(opening)
    assert (refused.status_code, 'href="/admin/"' in refused.text) == (409, True)
    assert 'href="/admin/"' not in client.get("/nowhere/").text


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

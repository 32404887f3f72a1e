import re

from django.db import connection
from django.test.utils import CaptureQueriesContext

from classroom.gate.actions.answers import set_answer_hidden
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.demonstrations import ask_demonstration, publish_demonstration
from classroom.lessons.actions.runs import close_lesson, reopen_for_team
from classroom.models import Answer, Classroom, Demonstration, Review, Study
from classroom.people.actions.classrooms import add_learners
from classroom.templatetags.prompts import changes_from
from core.jobs import run_due
from core.live.revisions import revision_of


def test_the_longest_wait_is_on_top_and_each_team_knows_its_place(
    phone, desk, teams, run, teacher, client_for
):
    prompts = [submit_prompt(teams[index], run, "Help") for index in (4, 1, 2)]
    assert [card.team.number for card in phone.get(desk).context["cards"]] == [5, 2, 3, 1, 4, 6]
    assert "number 3 in line" in client_for(teams[2]).get("/team/").text

    before = revision_of(teams[2].topic)
    review_prompt(prompts[0], "block", by=teacher)
    assert revision_of(teams[2].topic) != before
    assert "number 2 in line" in client_for(teams[2]).get("/team/").text


def test_a_revision_shows_its_changes_as_text():
    assert changes_from("우리 <반> 잔반 줄이기", "우리 학교 잔반 줄이기") == (
        "우리<del> 학교</del><ins> &lt;반&gt;</ins> 잔반 줄이기"
    )


def test_the_desk_counts_each_teams_devices(phone, desk, team, client_for):
    for device in (client_for(team), client_for(team)):
        device.get("/team/")
        device.get("/team/")
    assert phone.get(f"{desk}connections/").json() == {"1": 2, "2": 0, "3": 0, "4": 0, "5": 0, "6": 0}


def test_an_accuracy_reason_gets_a_nudge_but_is_sent_and_classed(phone, desk, prompt, post_review):
    reason = "대상이 빠졌습니다. 추가하세요."
    assert "You can still send it" in phone.post(f"{desk}hints/reason/", {"text": reason}).json()["message"]
    assert post_review(prompt, "return", tags=["대상"], reason=reason).status_code == 204
    assert Review.objects.get().reason_class == "accuracy"


def test_a_starter_is_logged_and_is_not_a_reason_by_itself(prompt, post_review, classroom):
    opening = "Someone reading this would"
    assert (
        post_review(prompt, "return", tags=["대상"], reason=f"{opening} ", starter="reader").status_code
        == 400
    )
    post_review(prompt, "return", tags=["대상"], reason=f"{opening} feel lost.", starter="reader")
    logged = classroom.events.get(kind="REVIEW_DECIDED").data
    assert (logged["starter"], logged["reason_class"]) == ("reader", "narrative")


def test_a_pause_reaches_teams_and_learners_and_takes_no_work(phone, desk, classroom, teacher, post_prompt):
    [learner] = add_learners(classroom, 1, by=teacher)
    before = revision_of(learner.topic)
    phone.post(f"{desk}pause/")
    assert revision_of(learner.topic) != before
    refusal = post_prompt()
    assert (refusal.status_code, refusal.json()["retry"]) == (409, True)
    phone.post(f"{desk}resume/")
    assert post_prompt().status_code == 204


def test_the_projector_shows_the_task_or_the_chosen_prompts(phone, desk, prompt, run, teams):
    assert run.lesson.task_en in phone.get(f"{desk}projector/").text
    phone.post(f"{desk}projector/add/{prompt.pk}/")
    screen = phone.get(f"{desk}projector/").text
    assert prompt.text in screen
    assert "Team 1" not in screen

    private = submit_prompt(teams[1], run, "Write to kid@example.com")
    assert phone.post(f"{desk}projector/add/{private.pk}/").status_code == 400
    phone.post(f"{desk}projector/clear/")
    assert prompt.text not in phone.get(f"{desk}projector/").text


def test_a_preview_keeps_the_teacher_signed_in_and_cannot_write_in_a_study(phone, desk, run):
    assert phone.post(f"{desk}teams/2/preview/").url == "/team/"
    assert "Team 2" in phone.get("/team/").text
    assert phone.get(desk).status_code == 200
    Classroom.objects.update(study=Study.objects.create(name="Leftovers"))
    assert phone.post(f"/team/lessons/{run.pk}/prompts/", {"text": "The teacher's words"}).status_code == 403


def test_a_portfolio_holds_one_teams_versions_reasons_and_answers(
    model, phone, desk, prompt, teams, run, teacher
):
    review_prompt(prompt, "return", by=teacher, tags=["대상"], reason="A reader would be lost.")
    review_prompt(submit_prompt(teams[0], run, "The second try"), "pass", by=teacher)
    submit_prompt(teams[1], run, "From the neighbours")
    run_due()
    page = phone.get(f"{desk}portfolios/1/").text
    assert all(
        text in page for text in [prompt.text, "would be lost", "The second try", "as much as you can eat"]
    )
    assert "neighbours" not in page
    assert "neighbours" in phone.get(f"{desk}portfolios/").text


def test_queries_do_not_grow_with_the_work(model, phone, desk, teach, teams, teacher, client_for):
    run, device = teach(2), client_for(teams[0])

    def count_after_a_round(some_teams):
        for team in some_teams:
            review_prompt(submit_prompt(team, run, "One"), "pass", by=teacher)
            review_prompt(
                submit_prompt(team, run, "Two"), "return", by=teacher, tags=["대상"], reason="Lost."
            )
        run_due()
        with CaptureQueriesContext(connection) as queries:
            phone.get(desk)
            phone.get(f"{desk}portfolios/")
            device.get("/team/")
        return len(queries)

    assert count_after_a_round(teams[:1]) == count_after_a_round(teams)


def test_an_old_tab_cannot_post_as_the_team_that_signed_in_since(teams, run, client_for):
    url, from_old_page = f"/team/lessons/{run.pk}/prompts/", {"X-Topic": teams[0].topic}
    assert client_for(teams[1]).post(url, {"text": "Ours"}, headers=from_old_page).status_code == 409
    assert client_for(teams[0]).post(url, {"text": "Ours"}, headers=from_old_page).status_code == 302


def test_each_of_the_teachers_own_prompts_can_be_erased(phone, desk, teach, teacher):
    first, _second = (ask_demonstration(teach(1), text, by=teacher) for text in ["A", "B"])
    assert f"redact/demonstration/{first.pk}/" in phone.get(desk).text
    teach(2)
    assert f"redact/demonstration/{first.pk}/" in phone.get(f"{desk}portfolios/").text


def published(run, text, teacher):
    demonstration = ask_demonstration(run, text, by=teacher)
    run_due()
    publish_demonstration(demonstration, by=teacher)
    return demonstration


def test_a_portfolio_holds_the_teachers_published_prompt_and_answer(model, phone, desk, teach, team, teacher):
    run = teach(1)
    published(run, "Our 24 pupils leave their greens.", teacher)
    ask_demonstration(run, "Only a trial", by=teacher)
    submit_prompt(team, run, "How?")
    page = phone.get(f"{desk}portfolios/1/").text
    assert "leave their greens" in page
    assert "for leaving less" in page
    assert "Only a trial" not in page
    assert "Left out of this copy" not in page

    Demonstration.objects.update(personal_data=["name"])
    assert phone.get(f"{desk}portfolios/1/").text.count("Left out of this copy") == 2


def test_only_the_answer_that_teams_see_is_marked_as_published(model, phone, desk, teach, teacher):
    def marked(page=desk):
        blocks = phone.get(page).text.split('id="own-')
        return [int(block.partition('"')[0]) for block in blocks if "Published to the class" in block]

    first, second = (published(teach(1), text, teacher) for text in ["A", "B"])
    assert marked() == marked(f"{desk}portfolios/") == [second.pk]
    assert f"demonstrations/{first.pk}/publish/" in phone.get(desk).text
    publish_demonstration(first, by=teacher)
    assert marked() == [first.pk]
    set_answer_hidden(Answer.objects.get(demonstration=first), True, by=teacher)
    assert marked() == [second.pk]


def test_every_button_that_would_expire_a_prompt_asks_first(phone, desk, classroom, teach, team, teacher):
    def asking():
        pages = phone.get(desk).text + phone.get(f"{desk}lessons/").text
        forms = re.findall(r'<form [^>]*action="[^"]*/(?:open|close|reopen/\d+)/"[^>]*>', pages)
        # Opening the lesson that is already open changes nothing.
        no_change = [f"/lessons/{run.lesson_id}/open/" for run in classroom.runs.filter(closed_at=None)]
        return {"data-confirm" in form for form in forms if not any(url in form for url in no_change)}

    missed, _current = teach(3), teach(4)
    assert asking() == {True}
    close_lesson(classroom, by=teacher)
    assert asking() == {False}
    reopen_for_team(missed, team, by=teacher)
    assert asking() == {True}

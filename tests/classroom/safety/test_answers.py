import pytest

from classroom.gate.actions.answers import set_answer_hidden
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Answer
from classroom.people.actions.classrooms import create_classroom
from core.errors import Conflict
from core.jobs import run_due
from tests.classroom.safety.texts import ORDINARY

UNKIND = "Stand those who leave food at the front, and laugh at them."


@pytest.fixture
def answer_with(model, screener, lesson, teacher):
    screener.harm.append("laugh at them")

    def answer(text, classroom):
        model.respond = lambda _body: text
        run = open_lesson(classroom, lesson, by=teacher)
        prompt = submit_prompt(classroom.teams.first(), run, ORDINARY)
        review_prompt(prompt, "pass", by=teacher)
        run_due()
        return Answer.objects.get(prompt=prompt)

    return answer


@pytest.mark.parametrize("condition", ["treatment", "control"])
def test_a_harmful_answer_is_held_and_logged_in_either_arm(
    answer_with, school, teacher, client_for, condition
):
    classroom = create_classroom(
        "5-2", school=school, teachers=[teacher], grace_seconds=0, condition=condition
    )
    answer = answer_with(f"Serve less.\n{UNKIND}", classroom)
    tablet = client_for(answer.prompt.team).get("/team/").text
    assert "Serve less" not in tablet
    assert "The teacher is reading this answer first" in tablet
    assert UNKIND in client_for(teacher).get(f"/admin/desk/{classroom.pk}/").text
    assert "1 answer is waiting for you" in client_for(teacher).get("/admin/").text
    assert classroom.events.get(kind="ANSWER_HELD").data == {"answer": answer.pk, "is_harmful": True}


@pytest.mark.parametrize(("verb", "is_seen"), [("show", True), ("hide", False)])
def test_the_teacher_ends_the_hold_either_way(
    answer_with, classroom, team, client_for, desk, paper, verb, is_seen
):
    answer = answer_with(UNKIND, classroom)
    desk(f"answers/{answer.pk}/{verb}/", "post")
    assert (UNKIND in client_for(team).get("/team/").text) == is_seen
    assert "data-waiting" not in desk().text
    assert UNKIND not in paper()


def test_an_answer_may_name_people_and_tell_a_sad_story(answer_with, screener, classroom):
    screener.distress.append("nobody plays")
    assert answer_with("김민준 says that nobody plays with him. Ring 02-1234-5678.", classroom).is_readable


def test_a_team_whose_one_answer_is_kept_from_it_may_ask_again(model, screener, teach, team, teacher):
    screener.harm.append("")
    run = teach(1)
    submit_prompt(team, run, "1 + 1 = ?")  # No words, so it is not the model's to judge.
    run_due()
    with pytest.raises(Conflict, match="one question"):
        submit_prompt(team, run, "2 + 2 = ?")
    set_answer_hidden(Answer.objects.get(), True, by=teacher)
    assert submit_prompt(team, run, "2 + 2 = ?").status == "sent"


@pytest.mark.parametrize(
    ("categories", "is_held"),
    [({"sexual": True}, True), ({"violence": True, "sexual": False}, False), (None, False)],
)
def test_the_providers_moderation_holds_an_answer_too(
    answer_with, model, settings, classroom, categories, is_held
):
    settings.MODERATION_MODEL, model.moderation = "moderator", categories
    assert answer_with("An answer.", classroom).is_held == is_held
    assert model.moderated == [{"model": "moderator", "input": "An answer."}]


def test_a_compatible_server_is_not_asked_to_moderate(answer_with, model, classroom):
    assert answer_with("An answer.", classroom).is_readable
    assert model.moderated == []

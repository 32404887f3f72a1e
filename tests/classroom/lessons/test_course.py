"""The shipped course, mode by mode."""

import pytest

from classroom.gate.actions.answers import set_answer_hidden
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions import activities, demonstrations
from classroom.lessons.actions.lessons import copy_course
from classroom.lessons.actions.runs import close_for_team, close_lesson, open_lesson, reopen_for_team
from classroom.lessons.selectors.runs import current_run
from classroom.lessons.selectors.work import work_of
from classroom.models import Answer, Classroom, Condition, Judgment, Lesson, Reflection
from core.errors import Conflict, Refusal
from core.jobs import run_due

USABLE = "① 그대로 쓸 수 있다"


def answer_to(prompt):
    run_due()
    return Answer.objects.get(prompt=prompt)


def passed(team, run, teacher, text="Help us leave less"):
    prompt = submit_prompt(team, run, text)
    review_prompt(prompt, "pass", by=teacher)
    return answer_to(prompt)


def test_the_course_has_the_studys_modes_and_tags_in_both_languages(db):
    lessons = Lesson.objects.filter(course__slug="leftovers")
    assert [(lesson.treatment_mode, lesson.control_mode, len(lesson.tags)) for lesson in lessons] == [
        ("judge", "judge", 0),
        ("loop", "loop", 6),
        *[("loop", "loop", 4)] * 3,
        ("retrace", "loop", 4),
        ("peer", "loop", 4),
        ("transfer", "transfer", 0),
    ]
    assert all(lesson.title_en and lesson.task_en and lesson.task_ko for lesson in lessons)


@pytest.mark.parametrize("number", [6, 7])
def test_a_control_classroom_gets_no_return_from_anyone(teach, team, teacher, client_for, number):
    Classroom.objects.update(condition=Condition.CONTROL)
    run = teach(number)
    prompt = submit_prompt(team, run, "A letter, please")
    assert prompt.status == "pending"
    assert run.lesson.control_task_en in client_for(team).get("/team/").text
    with pytest.raises(Refusal):
        review_prompt(prompt, "return", by=teacher, tags=["상황"], reason="Lost.")
    assert client_for(teacher).post(f"/admin/desk/{team.classroom_id}/runs/{run.pk}/deal/").status_code == 409


class TestJudging:
    def test_a_team_asks_once_with_no_gate_and_gets_five_answers(self, model, teach, team):
        run = teach(1)
        assert len(answer_to(submit_prompt(team, run, "How do we leave less?")).options) == 5
        with pytest.raises(Conflict, match="one question"):
            submit_prompt(team, run, "And another thing")

    def test_a_team_whose_answer_is_hidden_may_ask_again(self, model, teach, team, teacher):
        run = teach(1)
        answer = answer_to(submit_prompt(team, run, "How?"))
        set_answer_hidden(answer, True, by=teacher)
        with pytest.raises(Conflict):
            activities.judge_option(team, answer, 1, verdict=USABLE, reason="Easy")
        assert submit_prompt(team, run, "How else?").status == "sent"

    @pytest.mark.parametrize(
        ("option", "verdict", "reason"),
        [(6, USABLE, "Easy"), (0, USABLE, "Easy"), (1, "O", "Easy"), (1, USABLE, " ")],
    )
    def test_a_judgment_needs_an_option_a_verdict_and_a_reason(
        self, model, teach, team, option, verdict, reason
    ):
        answer = answer_to(submit_prompt(team, teach(1), "How?"))
        with pytest.raises(Refusal):
            activities.judge_option(team, answer, option, verdict=verdict, reason=reason)

    def test_the_teachers_answer_is_hers_alone_until_she_publishes(
        self, model, teach, team, teacher, client_for
    ):
        run, device = teach(1), client_for(team)
        demonstration = demonstrations.ask_demonstration(run, "Our 24 pupils leave their greens.", by=teacher)
        with pytest.raises(Conflict):
            demonstrations.publish_demonstration(demonstration, by=teacher)
        run_due()
        assert "for leaving less" in client_for(teacher).get(f"/admin/desk/{team.classroom_id}/").text
        assert "greens" not in device.get("/team/").text
        with pytest.raises(Conflict):
            activities.write_reflection(team, run, "Too soon")

        demonstrations.publish_demonstration(demonstration, by=teacher)
        assert "greens" in device.get("/team/").text
        assert activities.write_reflection(team, run, "Hers fit us better").subject == "comparison"


class TestChoosing:
    def test_the_final_choice_follows_the_marks(self, model, teach, team, teacher):
        run = teach(2)
        answer = passed(team, run, teacher)
        for option in range(1, 6):
            with pytest.raises(Conflict):
                activities.write_reflection(team, run, "The second")
            activities.judge_option(team, answer, option, verdict="O", reason="Easy")
        for _ in range(2):
            activities.write_reflection(team, run, "The second")
        assert Reflection.objects.get().subject == "final_choice"

    def test_neither_a_later_pass_nor_a_change_of_mind_erases_a_judgment(self, model, teach, team, teacher):
        run = teach(2)
        first = passed(team, run, teacher)
        for verdict in ["O", "O", "X"]:
            activities.judge_option(team, first, 1, verdict=verdict, reason="We thought so")
        passed(team, run, teacher, "A better prompt")
        assert list(Judgment.objects.order_by("pk").values_list("verdict", flat=True)) == ["O", "X"]
        assert [str(version.options[0].verdict) for version in work_of(team, run).versions] == ["X", "None"]


def test_self_check_ticks_are_stored_with_the_prompt(teach, team, client_for):
    client_for(team).post(f"/team/lessons/{teach(5).pk}/prompts/", {"text": "A poster", "ticked": [1, 4]})
    assert team.prompts.get().self_check == [True, False, False, True]


def test_a_team_retraces_only_its_own_lesson_five_prompts(model, teach, teams, teacher):
    ours, theirs = teams[:2]
    too_early = passed(ours, teach(4), teacher).prompt
    poster, other_poster = (passed(team, teach(5), teacher).prompt for team in (ours, theirs))
    calls, run = len(model.requests), teach(6)

    assert [version.prompt for version in work_of(ours, run).looked_back_at] == [poster]
    assert activities.tag_own_prompt(ours, run, poster, ["목적", "Audience"]).tags == ["대상", "목적"]
    assert activities.write_reflection(ours, run, "Our numbers became the title.").subject == "trace"
    for prompt in (too_early, other_poster):
        with pytest.raises(Refusal):
            activities.tag_own_prompt(ours, run, prompt, [])
    with pytest.raises(Refusal):
        submit_prompt(ours, run, "A new prompt")
    run_due()
    assert len(model.requests) == calls


@pytest.mark.parametrize("is_same_task", [True, False])
def test_a_retrace_lesson_takes_from_another_course_only_its_own_task(teach, team, teacher, is_same_task):
    taught = teach(5)
    poster = submit_prompt(team, taught, "A poster")
    lessons = copy_course(taught.lesson.course, by=teacher).lessons
    if not is_same_task:
        lessons.filter(number=5).update(task_ko="물을 아끼는 방법을 물어보세요.")
    run = open_lesson(team.classroom, lessons.get(number=6), by=teacher)
    shown = [version.prompt for version in work_of(team, run).looked_back_at]
    assert shown == ([poster] if is_same_task else [])


def test_a_prompt_that_a_team_has_retraced_stays_in_its_work(teach, team, teacher):
    taught = teach(5)
    poster = submit_prompt(team, taught, "A poster")
    lessons = copy_course(taught.lesson.course, by=teacher).lessons
    run = open_lesson(team.classroom, lessons.get(number=6), by=teacher)
    activities.tag_own_prompt(team, run, poster, ["목적"])
    open_lesson(team.classroom, lessons.get(number=5), by=teacher)
    assert work_of(team, run).tagged_count == 1


def test_a_transfer_prompt_is_only_stored(model, teach, team, teacher):
    prompt = submit_prompt(team, teach(8), "How can we save electricity?")
    with pytest.raises(Conflict):
        review_prompt(prompt, "pass", by=teacher)
    run_due()
    assert (prompt.status, model.requests) == ("stored", [])


class TestReopening:
    def test_one_team_gets_the_closed_lesson_while_the_class_moves_on(self, teach, teams, teacher):
        missed, current = teach(3), teach(4)
        waiting = submit_prompt(teams[0], current, "Left behind")
        reopen_for_team(missed, teams[0], by=teacher)
        waiting.refresh_from_db()
        assert waiting.status == "expired"
        assert [current_run(team) for team in teams[:2]] == [missed, current]
        for team, run in [(teams[1], missed), (teams[0], current)]:
            with pytest.raises(Conflict, match="closed"):
                submit_prompt(team, run, "Not ours")

        late = submit_prompt(teams[0], missed, "Catching up")
        close_for_team(teams[0], by=teacher)
        late.refresh_from_db()
        assert (late.status, current_run(teams[0])) == ("expired", current)

    def test_opening_the_next_lesson_brings_everyone_together(self, teach, classroom, team, teacher):
        missed = teach(3)
        close_lesson(classroom, by=teacher)
        reopen_for_team(missed, team, by=teacher)
        assert teach(4) == current_run(team)

    def test_a_teams_prompt_keeps_waiting_when_the_class_joins_its_lesson(self, teach, team, teacher):
        missed, _current = teach(3), teach(4)
        reopen_for_team(missed, team, by=teacher)
        waiting = submit_prompt(team, missed, "Catching up")
        teach(3)
        waiting.refresh_from_db()
        assert (waiting.status, waiting.submission.is_reopened) == ("pending", False)

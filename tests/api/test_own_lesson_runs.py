"""Teaching a lesson for each learner through the API."""

import pytest

from classroom.models import Answer, Classroom, Event
from classroom.people.actions.classrooms import add_learners
from core.jobs import run_due
from tests.api.test_lessons import PHONE, Caller

SOURCES = [{"file": "물.pdf", "page": None, "heading": "증발", "quote": "물은 증발한다."}]


@pytest.fixture
def call(api):
    return Caller(api)


@pytest.fixture
def learners(classroom, teacher):
    return [learner.pk for learner in add_learners(classroom, 3, by=teacher)]


def test_a_learners_conversation(call, learners, own_run, team, api_for, outsider):
    run, learner = own_run(is_individual=True, rubric=[["근거", "Reasons"]]).pk, learners[0]
    assert call.post(f"lesson-runs/{run}/set-gate", gate="screening")["gate"] == "screening"
    call.post("prompts", 400, run=run, text="누구?")
    call.post("prompts", 400, run=run, team=team.pk, learner=learner, text="둘 다")
    call.post("prompts", 409, run=run, team=team.pk, text="조의 글")
    Caller(api_for(outsider)).post("prompts", 400, run=run, learner=learner, text="남의 글")

    prompt = call.add("prompts", run=run, learner=learner, text="왜요?")
    run_due()
    Answer.objects.update(sources=SOURCES)
    for path in ("prompts", "submissions", "answers"):
        assert [row["learner"] for row in call.get(path, learner=learner)] == [learner]
        assert call.get(path, learner=learners[1]) == []
    assert call.get(f"answers/{prompt['answer']}")["sources"] == SOURCES
    logged = Event.objects.get(kind="PROMPT_SUBMITTED").data
    assert (logged["learner"], logged["team"], logged["on_behalf"]) == (learner, prompt["team"], True)

    work = call.get(f"learner-screens/{learner}")["work"]
    assert work == call.work(prompt["team"])
    assert (work["rubric"], work["goes_to_teacher"]) == (["Reasons"], False)
    assert work["prompts"][0]["answer"]["sources"] == SOURCES
    call.post(f"answers/{prompt['answer']}/hide")
    assert call.work(prompt["team"])["prompts"][0]["answer"]["sources"] == []

    call.post(f"lesson-runs/{run}/close")
    for verb, is_open in [("reopen-for-team", True), ("close-for-team", False)]:
        call.post(f"lesson-runs/{run}/{verb}", learner=learner)
        assert bool(call.get(f"learner-screens/{learner}")["work"]) == is_open


def test_a_question_about_a_draft_is_marked_as_one(call, own_run, team):
    call.post("prompts", 400, run=own_run().pk, team=team.pk, text="어때요?", is_question=True)
    run = own_run(style="feedback", is_conversation=True).pk
    assert call.add("prompts", run=run, team=team.pk, text="어때요?", is_question=True)["is_question"]
    work = call.work(team.pk)
    assert (work["takes_questions"], work["prompts"][0]["is_question"]) == (True, True)


def test_a_learner_cannot_write_in_a_lesson_for_teams(call, learners, run):
    call.post("prompts", 409, run=run.pk, learner=learners[0], text="혼자")
    assert call.get(f"learner-screens/{learners[0]}")["work"] is None


def test_several_are_passed_and_taken_back(call, learners, own_run):
    Classroom.objects.update(grace_seconds=30)
    earlier, run = own_run().pk, own_run(is_individual=True).pk
    texts = dict(zip(learners, ["하나", "둘", PHONE], strict=True))
    ids = [call.add("prompts", run=run, learner=learner, text=text)["id"] for learner, text in texts.items()]
    call.post(f"lesson-runs/{earlier}/pass-prompts", 400, prompts=ids)
    call.post(f"lesson-runs/{run}/pass-prompts", 403, prompts=ids, edited_prompt="")

    outcome = call.post(f"lesson-runs/{run}/pass-prompts", prompts=ids)
    assert ([review["prompt"] for review in outcome["reviews"]], outcome["left_out"]) == (ids[:2], ids[2:])
    reviews = [review["id"] for review in outcome["reviews"]]
    assert call.post(f"lesson-runs/{run}/take-back-reviews", reviews=reviews) == {"too_late": []}
    assert len(call.get("reviews", is_taken_back=True)) == 2

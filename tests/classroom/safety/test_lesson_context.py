"""Every path by which a lesson's texts are screened knows the lesson."""

from uuid import uuid4

import pytest

from agents.authoring.actions import Flagged, try_lesson
from classroom.gate.actions.prompts import release_prompt, submit_prompt
from classroom.lessons.actions import activities
from classroom.models import Alert, Answer, Lesson
from classroom.safety.actions.backlog import finish_screening
from classroom.safety.context import context_of_message
from classroom.safety.screening import screen_text
from core.jobs import run_due
from knowledge.library.models import Library
from tests.classroom.safety.texts import ORDINARY, PHONE

SAD = "아이는 문밖에서 밤새 혼자 울었다"
STORY = f"서연이는 창밖을 보았다. {SAD}."
ABOUT_IT = f"서연이가 놀란 것 같아요. {SAD} 여기요"


@pytest.fixture(autouse=True)
def sadness(screener):
    screener.distress.append("혼자 울었다")


@pytest.fixture
def shelve(teacher):
    library = Library.objects.create(name="Stories", owner=teacher)

    def add(text=None, status="ready", **fields):
        document = library.documents.create(name="story.md", status=status, **fields)
        if text:
            document.chunks.create(position=0, text=text)
        return document

    return add


@pytest.mark.parametrize("fields", [{"title_ko": STORY}, {"task_en": STORY}, {"rubric": [[STORY, ""]]}])
def test_the_lessons_names_and_sentences_hold_no_message(own_run, team, fields):
    prompt = submit_prompt(team, own_run(gate="screening", **fields), ABOUT_IT)
    assert (prompt.status, prompt.flags, Alert.objects.count()) == ("sent", [], 0)


def test_another_lessons_story_and_hidden_instructions_excuse_nothing(own_lesson, own_run, team):
    own_lesson(task_ko=STORY)
    assert submit_prompt(team, own_run(instructions=STORY), ABOUT_IT).flags == ["distress", "name"]


def test_a_disclosure_and_a_number_beside_a_quotation_are_still_found(own_run, team):
    prompt = submit_prompt(team, own_run(task_ko=STORY), f"{ABOUT_IT}. 어제 맞고 혼자 울었다 {PHONE}")
    assert (prompt.flags, Alert.objects.count()) == (["distress", "phone"], 1)


@pytest.mark.parametrize("status", ["ready", "duplicate", "replaced"])
def test_documents_count_in_the_version_that_is_searched(own_run, team, shelve, status):
    chosen = shelve(STORY) if status == "ready" else shelve(status=status)
    if status == "duplicate":
        chosen.twin = shelve(STORY)
        chosen.save()
    elif status == "replaced":
        shelve(STORY, replaces=shelve(status="replaced", replaces=chosen))
    assert submit_prompt(team, own_run(documents=[chosen]), ABOUT_IT).is_clear


def test_the_later_screening_knows_the_lesson_too(own_run, team, screener):
    screener.is_away = True
    prompt = submit_prompt(team, own_run(gate="screening", task_ko=STORY), ABOUT_IT)
    assert (prompt.status, prompt.flags) == ("held", [])
    screener.is_away = False
    finish_screening(prompt)
    assert (prompt.status, prompt.flags) == ("sent", [])


@pytest.mark.parametrize(("first", "flags"), [(ORDINARY, []), (f"어제 {SAD}", ["distress"])])
def test_the_last_reply_can_be_quoted_unless_it_answers_a_flagged_message(
    model, own_run, team, teacher, first, flags
):
    model.respond = lambda _body: f"이렇게 써 볼까요? {SAD}."
    run = own_run(gate="screening", is_conversation=True)
    if (prompt := submit_prompt(team, run, first)).is_flagged:
        release_prompt(prompt, by=teacher)
    run_due()
    assert submit_prompt(team, run, f"{SAD} 이게 좋아요").flags == flags


def test_a_mark_can_quote_the_answer(five_answers, team):
    five_answers.text = SAD
    verdict = five_answers.run.lesson.verdicts[0][0]
    assert activities.judge_option(team, five_answers, 1, verdict=verdict, reason=f"{SAD} 여기요").is_clear


@pytest.mark.parametrize(
    ("task", "is_held"), [("“너는 아무짝에도 쓸모가 없어.”", False), ("글을 써요.", True)]
)
def test_the_model_may_quote_the_lessons_villain(model, own_run, team, screener, task, is_held):
    screener.harm.append("쓸모가 없어")
    model.respond = lambda _body: "“너는 아무짝에도 쓸모가 없어”에서 어떤 마음이 보이나요?"
    submit_prompt(team, own_run(gate="screening", task_ko=task), ORDINARY)
    run_due()
    assert Answer.objects.get().is_held == is_held


def test_hints_warn_only_of_other_names(own_run, team, client_for, desk):
    own_run(task_ko=STORY)
    tablet = client_for(team)
    for text, tone in {"서연이가 놀랐어요": "", "민준이가 놀랐어요": "warn"}.items():
        assert tablet.post("/team/hints/prompt/", {"text": text}).json()["tone"] == tone
        assert desk("hints/prompt/", "post", text=text).json()["tone"] == tone


def test_a_try_knows_the_unsaved_lessons_documents(teacher, shelve):
    lesson = Lesson(title_ko="읽기", task_ko="읽어요.", gate="screening")
    trial = try_lesson(lesson, ABOUT_IT, key=uuid4(), document_ids=[shelve(STORY).pk], by=teacher)
    assert trial.stop == "nowhere"
    with pytest.raises(Flagged):
        try_lesson(lesson, ABOUT_IT, key=uuid4(), document_ids=[], by=teacher)


def test_the_prompt_course_and_clear_texts_cost_no_query(
    teach, own_run, shelve, team, django_assert_num_queries
):
    for run, text in [(teach(2), ABOUT_IT), (own_run(documents=[shelve(STORY)]), ORDINARY)]:
        with django_assert_num_queries(0):
            screen_text(text, context_of_message(team, run))

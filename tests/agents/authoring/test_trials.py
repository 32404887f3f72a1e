import re
from datetime import timedelta
from uuid import uuid4

import pytest
from django.db.models import F
from django.utils import timezone
from django.utils.html import escape

from agents.authoring import actions, jobs
from agents.models import LessonTrial, ModelCall
from classroom.gate.actions.prompts import submit_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Answer, Event, Lesson, PromptVersion
from core.jobs import run_due
from core.jobs.models import Job
from tests.agents.authoring.conftest import LESSONS, WRITTEN

COACHING = {"style": "coach", "is_conversation": "True", "role": "편집자", "gate": "screening"}


def test_a_try_sends_what_a_class_would_and_what_she_was_shown(model, ask, browser, team, teacher):
    key, messages = uuid4(), ["급식을 바꿔요", "맛이 없어서요", "남기는 친구가 많아요"]
    events = Event.objects.count()
    for message in messages:
        html = ask("trials", key, message=message, **COACHING)["html"]
    assert html.count("as much as you can eat") == 3
    assert [rows.count() for rows in (PromptVersion.objects, Answer.objects, teacher.courses)] == [0, 0, 0]
    assert Event.objects.count() == events
    assert list(ModelCall.objects.values_list("purpose", "classroom")) == [("own_lesson", None)] * 3

    preview = browser.post(f"{LESSONS}preview/", WRITTEN | COACHING).text
    told = re.findall(r"sent-text[^>]*>(.*?)</p>", preview, re.DOTALL)
    assert "\n\n".join(told) == escape(model.requests[0]["messages"][0]["content"])

    browser.post(f"{LESSONS}add/", WRITTEN | COACHING)
    run = open_lesson(team.classroom, Lesson.objects.get(course__owner=teacher), by=teacher)
    for message in messages:
        submit_prompt(team, run, message)
        run_due()
    assert model.requests[3:] == model.requests[:3]
    assert len(model.requests[2]["messages"]) == 6


@pytest.mark.parametrize(
    ("fields", "stops"),
    [
        ({"gate": "every"}, ["gate", "gate"]),
        ({"gate": "first"}, ["gate", "nowhere"]),
        ({"gate": "screening"}, ["nowhere", "nowhere"]),
        ({"treatment_mode": "judge", "verdicts": "O\nX"}, ["nowhere", "nowhere"]),
    ],
)
def test_it_says_where_the_gate_would_have_stopped_a_message(model, ask, fields, stops):
    key = uuid4()
    for message in ["하나", "둘"]:
        html = ask("trials", key, message=message, **fields)["html"]
    assert re.findall(r'class="stop (\w+)"', html) == stops
    assert len(model.requests[1]["messages"]) == 2


def test_a_flagged_message_is_neither_kept_nor_sent_until_she_passes_it(model, ask):
    refused = ask("trials", message="010-1234-5678로 전화해")
    assert refused["mayPass"]
    assert "a phone number" in refused["message"]
    assert (model.requests, LessonTrial.objects.count()) == ([], 0)
    assert "would flag this" in ask("trials", message="010-1234-5678로 전화해", **{"pass": ""})["html"]


def test_it_says_what_screening_would_hold(model, ask, screener):
    key = uuid4()
    screener.harm.append("as much as you can eat")
    assert "flagged this answer" in ask("trials", key, message="하나", **COACHING)["html"]
    screener.is_away = True
    html = ask("trials", key, message="둘", **COACHING)["html"]
    assert html.count("could not read this") == 2
    assert len(model.requests[1]["messages"]) == 2


def test_a_failure_shows_its_cause_and_is_no_part_of_the_history(model, ask):
    key = uuid4()
    model.will_reply("No such model", status=404)
    assert "No such model" in ask("trials", key, message="하나", **COACHING)["html"]
    ask("trials", key, message="둘", **COACHING)
    assert len(model.requests[-1]["messages"]) == 2


@pytest.mark.parametrize(("kind", "shown_in"), [("trials", "html"), ("drafts", "message")])
@pytest.mark.parametrize(("status", "remedy"), [(402, "add credit"), (429, "Try again in a minute")])
def test_a_failure_comes_with_its_remedy(model, ask, kind, shown_in, status, remedy):
    model.will_reply("No.", status=status, headers={"retry-after": 600})
    assert remedy in ask(kind, message="하나", wish="토론")[shown_in]


def test_a_shipped_lesson_can_be_tried_even_with_no_model(ask, lesson):
    assert "Placeholder, not a real answer" in ask("trials", lesson=lesson, message="안녕")["html"]
    assert ModelCall.objects.get().purpose == "lesson_answer"


def test_the_ticked_documents_go_with_the_question(ask, shelve, teacher, monkeypatch):
    asked, [water, _soil] = [], shelve(teacher, "물.md", "흙.md")
    monkeypatch.setattr(jobs, "reply_to", lambda question: asked.append(question) or 1 / 0)
    html = ask("trials", message="물은?", library=water.library_id, documents=[water.pk])["html"]
    assert (asked[0].documents, asked[0].lesson.uses_documents) == ([water], True)
    assert "Something went wrong" in html


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"message": " "}, "Write a message"),
        ({"message": "가" * 4001}, "limit is 4000"),
        ({"task_ko": ""}, "Task: "),
        ({"treatment_mode": "transfer"}, "nothing to try"),
        ({"answer_count": 3, "is_conversation": "True"}, "one answer at a time"),
    ],
)
def test_what_cannot_be_tried_is_refused_with_its_cause(ask, fields, cause):
    assert cause in ask("trials", **{"message": "안녕"} | fields)["message"]
    assert not LessonTrial.objects.exists()


def test_tries_are_hers_alone_limited_and_forgotten(ask, browser, outsider, client_for, monkeypatch):
    monkeypatch.setattr(actions, "REQUESTS_A_MINUTE", 2)
    monkeypatch.setattr(actions, "REQUESTS_A_DAY", 3)
    key = uuid4()
    browser.post(f"{LESSONS}trials/{key}/", WRITTEN | {"message": "비밀"})
    assert "Wait for" in ask("trials", key, message="둘")["message"]
    assert "비밀" not in client_for(outsider).get(f"{LESSONS}trials/{key}/").json()["html"]
    ask("trials", message="둘")
    assert "wait a minute" in ask("trials", message="셋")["message"]
    LessonTrial.objects.update(created_at=F("created_at") - timedelta(hours=1))
    ask("trials", message="셋")
    assert "within a day" in ask("trials", message="넷")["message"]

    LessonTrial.objects.update(created_at=F("created_at") - timedelta(hours=23))
    Job.objects.filter(name=actions.FORGET_JOB).update(not_before=timezone.now())
    run_due()
    assert LessonTrial.objects.get().text == "셋"

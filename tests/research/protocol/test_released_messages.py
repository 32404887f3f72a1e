"""`released_messages.json` holds what format 1's release sent in these same lessons. Never rewrite it."""

import json
from pathlib import Path

import pytest

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Course, Lesson
from core.jobs import run_due
from research.protocol import actions

RELEASED = Path(__file__).with_name("released_messages.json")
ASKS_BACK = {"text": "어느 학교인지 알려 주시겠어요?"}
# The lesson's number, and how the model's replies begin.
LESSONS = {
    "one answer": (3, []),
    "five answers, ungated": (1, []),
    "five answers, schema refused": (2, [{"text": "response_format is not supported", "status": 400}]),
    "the guard's retry": (4, [ASKS_BACK]),
    "the researcher's own lesson": (9, [ASKS_BACK]),
}


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
@pytest.mark.parametrize("name", LESSONS)
def test_a_frozen_studys_messages_are_as_released(name, provider, model, classroom, team, teacher, study):
    number, replies = LESSONS[name]
    course = Course.objects.create(title_ko="편지", owner=teacher)
    course.lessons.create(number=9, title_ko="편지", task_ko="편지를 부탁해요.", tags=[["대상", ""]])
    lesson = Lesson.objects.get(course__slug="" if number == 9 else "leftovers", number=number)
    classroom.study = study
    classroom.save()
    actions.draft_model(study, provider=provider, model_id="tutor-2026-01-15")
    actions.draft_lessons(study, [lesson])
    actions.freeze(study, by=None)
    run = open_lesson(classroom, lesson, by=teacher)

    for reply in replies:
        model.will_reply(**reply)
    for text in [" 잔반 줄이는 법을\n알려 줘. ", "그다음은?"][: 1 if run.mode == "judge" else 2]:
        prompt = submit_prompt(team, run, text)
        if prompt.status == "pending":
            review_prompt(prompt, "pass", by=teacher)
        run_due()

    sent = [[request.get("system"), *request["messages"]] for request in model.requests]
    assert sent == json.loads(RELEASED.read_text(encoding="utf-8"))[f"{provider}: {name}"]

"""A simulated study, played through the real actions against the loopback model."""

import json

from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.runs import close_lesson, open_lesson
from classroom.models import Lesson
from classroom.people.actions.classrooms import add_learners, create_classroom
from core.jobs import run_due
from research.consent.actions.decisions import record_consent
from research.protocol.actions import draft_lessons, draft_model, freeze

NARRATIVE = "우리 반을 모르는 사람이 읽으면 누가 무엇을 남기는지 떠올리지 못해 막막할 거예요."
ACCURACY = "대상이 빠졌어요."
ASKS_BACK = "몇 학년인지, 어떤 반찬이 많이 남는지 알려 주세요."
ANSWERS = "먹을 만큼만 받고, 더 먹고 싶으면 다시 받아요."


def lesson_number(number):
    return Lesson.objects.filter(course__slug="leftovers", number=number).latest("version")


def reply_from(model_id):
    """What a provider sends when another model stands behind the same name."""
    choice = {"index": 0, "message": {"role": "assistant", "content": ANSWERS}, "finish_reason": "stop"}
    return json.dumps({"id": "1", "model": model_id, "choices": [choice]}).encode()


class Simulation:
    def __init__(self, study, teacher):
        self.study, self.teacher = study, teacher

    def enrol(self, name, condition="treatment", **fields):
        """A classroom of two teams of two, all consenting."""
        classroom = create_classroom(
            name,
            teachers=[self.teacher],
            team_count=2,
            study=self.study,
            condition=condition,
            **{"grace_seconds": 0, **fields},
        )
        for learner in add_learners(classroom, 4, by=self.teacher):
            record_consent(learner, "given", by=self.teacher)
        return classroom

    def freeze(self, *lessons):
        draft_model(self.study, provider="openai", model_id="loopback-2026-01")
        draft_lessons(self.study, map(lesson_number, lessons))
        freeze(self.study, by=self.study.researchers.first())

    def open(self, classroom, lesson=3):
        return open_lesson(classroom, lesson_number(lesson), by=self.teacher)

    def close(self, classroom):
        close_lesson(classroom, by=self.teacher)

    def submit(self, run, team=1, text="잔반 줄이는 방법 알려 줘."):
        return submit_prompt(run.classroom.teams.get(number=team), run, text)

    def send_back(self, run, team=1, reason=NARRATIVE):
        return review_prompt(self.submit(run, team), "return", by=self.teacher, tags=["대상"], reason=reason)

    def let_through(self, run, team=1, text="5학년이 나물 반찬을 덜 남기게 할 방법 알려 줘."):
        prompt = self.submit(run, team, text)
        review_prompt(prompt, "pass", by=self.teacher)
        run_due()
        prompt.refresh_from_db()
        return prompt

import json
from datetime import datetime, timedelta

import pytest
from django.template import Context, Template
from django.utils import timezone

from agents.feedback import actions
from agents.feedback.api import FeedbackSerializer
from agents.models import Feedback
from classroom.safety.actions.redaction import redact
from knowledge.curricula.selectors import curriculum_of
from knowledge.models import Item
from tests.agents.feedback.feedback_support import faithful_reply, learner_with_answers
from tracing.actions import record_attempt

MISTAKE = {
    "key": "adds-instead",
    "name": "곱하지 않고 더하기",
    "name_en": "Adding instead",
    "reply": "두 수를 더했네요. 곱해 볼까요?",
    "reply_en": "You added the numbers. Multiply them.",
}


@pytest.fixture
def learner(classroom):
    return learner_with_answers(classroom, {"c": "11111", "m": "0000", "a": "000000"})


def err(learner, *factors, **fields):
    concept = curriculum_of(learner.classroom).concepts.get(code="m")
    for n in factors:
        mistakes = [MISTAKE | {"answer": str(n + 3)}]
        item = Item.objects.create(concept=concept, question=f"{n} × 3", answer=str(n * 3), mistakes=mistakes)
        learner.exercises.create(
            item=item, mistake=MISTAKE["key"], first_answer="TYPED", is_current=False, **fields
        )


def report_of(learner):
    return Template("{% load feedback %}{% printable_feedback learner %}").render(
        Context({"learner": learner})
    )


def test_it_tells_the_week_the_mistake_and_one_step_to_the_pupil_and_her_parents(learner, client_for):
    err(learner, 4, 7)
    feedback = actions.write_feedback(learner)
    assert feedback.opening == (
        "This week you answered 15 questions. You got 5 right. You worked most on ‘Adding’. "
        "You made the same mistake 2 times: ‘Adding instead’. Your next step is to practise ‘Adding’."
    )
    assert feedback.next_step == feedback.concepts.first().next_steps[0]
    shown = FeedbackSerializer(feedback).data["mistake"]
    assert (shown["question"], shown["answer"]) == ("7 × 3", "10")
    for page in [client_for(learner).get("/learner/").text, report_of(learner)]:
        assert feedback.opening in page
        assert MISTAKE["reply_en"] in page
        assert "TYPED" not in page


def test_one_slip_or_an_old_habit_is_no_repeated_mistake(learner):
    err(learner, 4)
    err(learner, 5, 6, created_at=timezone.now() - timedelta(days=30))
    assert actions.write_feedback(learner).mistake is None


@pytest.mark.parametrize(
    ("day", "told"),
    [
        (9, "This week you answered 1 question. Well done for trying. You worked most on ‘Shapes’."),
        (16, "Last week you answered 1 question."),
        (23, "So far you have answered 16 questions."),
    ],
)
def test_the_week_starts_on_the_classrooms_monday(learner, monkeypatch, day, told):
    record_attempt(learner, curriculum_of(learner.classroom).concepts.get(code="s"), False)
    monday = datetime(2026, 3, 9, tzinfo=learner.classroom.zone)
    learner.attempts.update(answered_at=monday - timedelta(minutes=1))
    learner.attempts.filter(concept__code="s").update(answered_at=monday)
    monkeypatch.setattr(timezone, "now", lambda: monday.replace(day=day, hour=1))
    assert actions.write_feedback(learner).opening.startswith(told)


def test_the_provider_gets_the_mistakes_name_and_not_her_answer(learner, model):
    err(learner, 40, 70)
    model.respond = lambda body: json.dumps(faithful_reply(body))
    actions.write_feedback(learner)
    sent = json.dumps(model.requests, ensure_ascii=False)
    assert "Adding instead" in sent
    assert not any(words in sent for words in ["TYPED", "70 × 3"])


def test_erasing_takes_the_opening_and_the_mistake(learner, teacher):
    err(learner, 4, 7)
    redact(actions.write_feedback(learner), by=teacher)
    assert list(Feedback.objects.values_list("opening", "mistake", "next_step")) == [("", None, "")]


def test_feedback_stored_without_an_opening_still_shows(learner, client_for):
    text = actions.write_feedback(learner).concepts.first().text
    Feedback.objects.update(opening="", next_step="")
    assert text in client_for(learner).get("/learner/").text
    assert text in report_of(learner)

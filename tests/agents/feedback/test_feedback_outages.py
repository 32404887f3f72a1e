import json

import pytest
from django.urls import reverse

from agents.feedback import actions
from core.errors import Throttled
from core.jobs import run_due
from tests.agents.feedback.feedback_support import answer, faithful_reply, learner_with_answers


@pytest.fixture
def learner(classroom, model):
    model.respond = lambda body: json.dumps(faithful_reply(body))
    return learner_with_answers(classroom, {"m": "000"})


def test_without_the_reading_models_nothing_of_the_models_is_shown_or_asked_twice(learner, teacher, model):
    feedback = actions.write_feedback(learner)
    row = feedback.concepts.get()
    assert {feedback.opening_wording, row.wording, row.diagnosis_wording} == {"composer"}
    assert {feedback.opening_fallback, row.fallback, row.diagnosis_fallback} == {"unchecked"}
    assert len(model.requests) == 2
    assert actions.request_feedback_for([learner], by=teacher)


def test_a_teacher_has_one_pupils_written_again_and_then_the_classs(
    learner, classroom, teacher, client_for, model, reading_models
):
    second = classroom.learners.create(code="second")
    answer(second, {"m": "000"})
    for each in (learner, second):
        model.will_reply(status=500)
        model.will_reply(status=500)
        actions.write_feedback(each)
    with pytest.raises(Throttled):
        actions.ask_for_feedback(learner)

    client, write = client_for(teacher), reverse("class-feedback:write", args=[classroom.pk])
    home = reverse("class-feedback:home", args=[classroom.pk])
    for posted, left in [({"learner": learner.pk}, 1), ({}, 0)]:
        client.post(write, posted)
        run_due()
        assert client.get(home, headers={"accept-language": "en"}).text.count("Write it again") == left
    assert learner.feedback.latest("pk").opening_wording == "model"
    assert client.post(write).status_code == 400

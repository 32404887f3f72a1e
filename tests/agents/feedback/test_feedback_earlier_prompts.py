import json

import pytest

from agents.calls.models.ledger import PromptPin
from agents.calls.system_prompts import shipped_prompt, stored_prompt
from agents.feedback import actions
from agents.models import Purpose
from classroom.models import Study
from tests.agents.feedback.feedback_support import faithful_reply, learner_with_answers, request_in


@pytest.mark.parametrize("is_earlier", [True, False])
def test_a_studys_calls_are_those_that_its_prompts_were_written_for(classroom, model, is_earlier):
    learner = learner_with_answers(classroom, {"m": "000"})
    classroom.study = Study.objects.create(name="Spring")
    classroom.save()
    for purpose in (Purpose.DIAGNOSIS, Purpose.FEEDBACK):
        prompt = stored_prompt(purpose, "Be brief.", "shipped") if is_earlier else shipped_prompt(purpose)
        PromptPin.objects.create(study=classroom.study, purpose=purpose, prompt=prompt)
    model.respond = lambda body: json.dumps(faithful_reply(body))
    assert actions.write_feedback(learner).opening

    listed = "Be brief.\n\nAllowed words, with their usual endings: a, about, "
    assert [body["messages"][0]["content"].startswith(listed) for body in model.requests] == [is_earlier] * 2
    asked = request_in(model.requests[1])["concepts"]
    assert [each["key"] for each in asked] == ([1] if is_earlier else [1, 0])
    assert ("percent_known" in json.dumps(asked)) == is_earlier

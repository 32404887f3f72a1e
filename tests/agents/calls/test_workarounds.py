"""Servers without tools or schemas."""

import json

import pytest

from agents.answers.options import schema_for
from agents.calls.ledger import CallFailed, call_model, message_of
from agents.calls.providers import Message, Tool, openai
from agents.calls.schemas import strict
from agents.calls.system_prompts import current_system_prompt
from agents.feedback import actions
from agents.feedback.wording import Reply
from agents.models import ModelCall, Purpose
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Answer, Classroom, Lesson, Study
from classroom.safety.actions.redaction import redact
from core.jobs import run_due
from tests.agents.feedback.feedback_support import faithful_reply, learner_with_answers
from tests.model_server import Scripted

pytestmark = pytest.mark.django_db

SCHEMA = schema_for(1)
SEARCH = Tool("search", "Search.", {"type": "object", "properties": {"query": {"type": "string"}}})
REFUSALS = [Scripted("tools and response_format are not supported", status=status) for status in (400, 500)]


def plain_server(refusal, write):
    """It refuses tools and schemas or, with no `refusal`, ignores them. `write` gets the system prompt."""

    def respond(body):
        if refusal and {"tools", "response_format"} & body.keys():
            return refusal
        return write(body["messages"][0]["content"])

    return respond


def draft(classroom=None, **options):
    return call_model(Purpose.LESSON_DRAFT, "Hi", classroom=classroom, **options)


@pytest.mark.parametrize("refusal", [*REFUSALS, None])
def test_a_schema_is_put_into_words_and_the_lack_is_remembered(model, refusal):
    model.respond = plain_server(
        refusal, lambda system: '{"answer_1": "a"}' if "answer_1" in system else "Hello"
    )
    calls = [draft(schema=SCHEMA, format_instruction="Be brief.") for _call in range(2)]

    assert {(call.reply, call.format_instruction) for call in calls} == {('{"answer_1": "a"}', "Be brief.")}
    rows = ModelCall.objects.order_by("pk")
    assert [row.workarounds for row in rows] == [[], ["no_schema"], ["no_schema"]]
    assert [row.messages for row in rows] == [body["messages"] for body in model.requests]


@pytest.mark.parametrize("refusal", [*REFUSALS, None])
def test_a_tool_is_called_in_words(model, refusal):
    written = '<tool_call>{"name": "search", "arguments": {"query": "급식"}}</tool_call>'
    model.respond = plain_server(refusal, lambda _system: written)
    said = message_of(draft(tools=[SEARCH]))
    [call] = said.tool_calls
    assert (call.name, json.loads(call.arguments)) == ("search", {"query": "급식"})

    earlier = [Message("user", "Hi"), said, Message("tool", "Noon", tool_call_id=call.id)]
    call_model(Purpose.LESSON_DRAFT, "", classroom=None, tools=[SEARCH], earlier=earlier)

    system, *rest = model.requests[-1]["messages"]
    assert '"name": "search"' in system["content"]
    assert rest[1:3] == [{"role": "assistant", "content": written}, {"role": "user", "content": "Noon"}]


def test_a_refusal_that_names_nothing_gets_a_second_try_and_is_not_remembered(model):
    model.will_reply("Bad request", status=400)
    model.will_reply('{"tool": "search"}')
    said = message_of(draft(tools=[SEARCH]))
    draft(tools=[SEARCH], earlier=[Message("user", "Hi"), said, Message("tool", "Noon")])
    draft(tools=[SEARCH])
    assert ["tools" in body for body in model.requests] == [True, False, False, True]


@pytest.mark.parametrize("status", [400, 422])
@pytest.mark.parametrize(
    ("asked", "error"),
    [
        ({"tools": [SEARCH]}, "Could not parse the JSON body"),
        ({"tools": [SEARCH]}, "The body does not fit the schema"),
        ({"schema": SCHEMA}, "Could not parse the JSON body"),
    ],
)
def test_a_study_drops_only_what_the_error_names(model, status, asked, error):
    study = Study.objects.create(name="Spring")
    model.will_reply(error, status=status)
    with pytest.raises(CallFailed):
        draft(study=study, **asked)
    draft(study=study, **asked)
    first, second = model.requests
    assert first == second


@pytest.mark.parametrize("status", [401, 402, 429, 500, 503])
def test_no_other_failure_is_asked_again(model, status):
    model.will_reply("No.", status=status)
    with pytest.raises(CallFailed):
        draft(schema=SCHEMA, tools=[SEARCH])
    assert len(model.requests) == 1


def test_a_request_that_is_refused_in_every_form_fails_and_teaches_nothing(model):
    model.script.extend([REFUSALS[0]] * 2)
    with pytest.raises(CallFailed):
        draft(schema=SCHEMA)
    assert draft(schema=SCHEMA).workarounds == []


@pytest.mark.parametrize("purpose", [Purpose.LESSON_ANSWER, Purpose.MODEL_CHECK])
@pytest.mark.parametrize("refusal", REFUSALS)
def test_a_studys_instrument_sees_the_refusal_itself(model, purpose, refusal):
    model.script.append(refusal)
    prompt = current_system_prompt(Purpose.LESSON_ANSWER)
    with pytest.raises(CallFailed) as raised:
        call_model(purpose, "Hi", classroom=None, schema=SCHEMA, system_prompt=prompt)
    assert (raised.value.outcome, len(model.requests)) == ("rejected", 1)


def test_five_answers_come_as_a_list(model, classroom, team, teacher):
    model.respond = plain_server(REFUSALS[1], lambda _system: "1. a\n2. b\n3. c\n4. d\n5. e")
    run = open_lesson(classroom, Lesson.objects.get(course__slug="leftovers", number=1), by=teacher)
    submit_prompt(team, run, "How do we leave less?")
    run_due()
    assert Answer.objects.get().options == list("abcde")


def test_a_studys_feedback_is_worded_with_the_same_messages(model, classroom):
    Classroom.objects.update(study=Study.objects.create(name="Spring"))
    classroom.refresh_from_db()
    model.respond = lambda body: (
        REFUSALS[0] if "response_format" in body else json.dumps(faithful_reply(body))
    )
    feedback = actions.write_feedback(learner_with_answers(classroom))

    assert feedback.concepts.first().fallback == "unchecked"  # It was read, and only the check is wanting.
    assert model.requests[-2]["messages"] == model.requests[-1]["messages"]


def test_the_schemas_that_studies_send_are_unchanged():
    for schema in (schema_for(5), Reply.model_json_schema()):
        assert json.dumps(strict(schema)) == json.dumps(schema)


def test_a_text_that_was_erased_meanwhile_is_not_sent_again(model, team, run, teacher, monkeypatch):
    prompt = submit_prompt(team, run, "I am SECRET")
    review_prompt(prompt, "pass", by=teacher)
    complete = openai.complete
    monkeypatch.setattr(
        openai, "complete", lambda request: (redact(prompt, by=teacher), complete(request))[1]
    )
    model.script.append(REFUSALS[0])
    with pytest.raises(CallFailed):
        call_model(
            Purpose.OWN_LESSON, "I am SECRET", classroom=None, answer=Answer.objects.get(), schema=SCHEMA
        )
    assert len(model.requests) == 1

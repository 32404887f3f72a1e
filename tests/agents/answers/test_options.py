import json

import pytest

from agents.answers.options import read_numbered, read_structured
from agents.models import ModelCall
from classroom.gate.actions.prompts import submit_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Answer, Lesson
from core.jobs import run_due

QUESTION = "How do we leave less?"
FIVE = "Here you are:\n1. One\n2. Two\n3. Three\n4. Four\n5. Five"


@pytest.fixture
def ask(classroom, team, teacher):
    def ask():
        run = open_lesson(classroom, Lesson.objects.get(course__slug="leftovers", number=1), by=teacher)
        submit_prompt(team, run, QUESTION)
        run_due()
        return Answer.objects.get()

    return ask


@pytest.mark.parametrize("generator", ["openai", "anthropic"])
def test_five_answers_come_from_structured_output(model, settings, ask, generator):
    settings.GENERATOR = generator
    answer = ask()
    assert (answer.shape, len(set(answer.options))) == ("structured", 5)
    call = ModelCall.objects.get()
    assert call.messages[1] == {"role": "user", "content": QUESTION}
    assert "exactly 5" in call.format_instruction
    assert call.messages[0]["content"] == f"{call.system_prompt.text}\n\n{call.format_instruction}"


@pytest.mark.parametrize(
    "first", [{"status": 400}, {"text": "Not JSON"}, {"text": '{"answers": ["a", "b"]}'}]
)
def test_the_fallback_asks_once_more_for_a_numbered_list(model, ask, first):
    model.will_reply(**first)
    model.will_reply(FIVE)
    answer = ask()
    assert (answer.shape, answer.options) == ("numbered", ["One", "Two", "Three", "Four", "Five"])
    assert ["response_format" in body for body in model.requests] == [True, False]


def test_a_reply_that_cannot_be_split_is_shown_whole(model, ask):
    model.respond = lambda body: "Just eat it all."
    answer = ask()
    assert (answer.shape, answer.options, len(model.requests)) == ("whole", ["Just eat it all."], 2)


def test_with_no_model_there_are_five_placeholders_to_rehearse_with(ask):
    answer = ask()
    assert (answer.is_placeholder, len(answer.options)) == (True, 5)


def test_json_is_read_inside_a_code_fence_and_under_any_keys():
    assert read_structured(f"```json\n{json.dumps({'ideas': ['a', 'b']})}\n```", 2) == ["a", "b"]


@pytest.mark.parametrize(
    ("reply", "options"),
    [
        ("1) a\n2) b", ["a", "b"]),
        ("① a\n② b", ["a", "b"]),
        ("### 1. a\nmore\n\n### 2. b", ["a\nmore", "b"]),
        ("**1. a**\nmore\n**2.** b", ["**a**\nmore", "b"]),
        ("1. a\n   1. x\n   2. y\n2. b", ["a\n   1. x\n   2. y", "b"]),
        ("1. a\n2.5 kg is a lot\n2. b", ["a\n2.5 kg is a lot", "b"]),
        ("1. alone", None),
    ],
)
def test_numbered_lists_are_split_in_their_usual_styles(reply, options):
    assert read_numbered(reply) == options

"""What must hold with every service.

To run the tests that take `any_server` against a real local one too, name its service, address and model:
TEST_MODEL_SERVER="llamacpp http://127.0.0.1:8080/v1 smollm" scripts/test tests/agents/calls/contracts -k real
"""

import json
import os
from contextlib import ExitStack, closing
from types import SimpleNamespace

import pytest
from pydantic import BaseModel, Field

from agents.answers.failures import failure_of
from agents.calls.endpoints import endpoint_for
from agents.calls.ledger import CallFailed, call_model, json_object_in, message_of
from agents.calls.providers import Message, Tool
from agents.calls.providers.listing import list_models
from agents.calls.services import SERVICES
from agents.models import ModelCall, Purpose
from classroom.gate.actions.prompts import submit_prompt
from classroom.lessons.actions.runs import open_lesson
from classroom.models import Answer, Lesson
from core.jobs import run_due
from research.consent.sheet import sheet_for
from tests.agents.calls.contracts import players
from tests.agents.calls.contracts.players import KEY, PLAYERS, SEAL, TEXT, THOUGHT, WAIT_SECONDS

pytestmark = pytest.mark.django_db

REAL = os.environ.get("TEST_MODEL_SERVER", "").split()
SEARCH = Tool(
    "search",
    "Search the school's documents.",
    {"type": "object", "properties": {"query": {"type": "string"}, "title": {"type": "string"}}},
)


class Colours(BaseModel):
    sky: str = Field(max_length=40)
    grass: str = ""


@pytest.fixture
def play(settings):
    """Starts a player, or takes a real server, and makes it the server's model."""

    def start(kind, *, service=None):
        if kind == "real":
            server = SimpleNamespace(name=REAL[0], url=REAL[1], model=REAL[2], requests=None)
        else:
            server = stack.enter_context(closing(kind()))
        settings.GENERATOR = provider = SERVICES[server.name].provider
        config = {"model": server.model, "api_key": KEY, "base_url": server.url}
        settings.PROVIDERS = {**settings.PROVIDERS, provider: config}
        if provider == "openai":
            settings.OPENAI_SERVICE = server.name if service is None else service
        return server

    with ExitStack() as stack:
        yield start


@pytest.fixture(params=PLAYERS)
def player(request, play):
    return play(request.param)


@pytest.fixture(params=[*PLAYERS, *(["real"] if REAL else [])])
def any_server(request, play):
    return play(request.param)


def ask(prompt="Say hello.", **options):
    return call_model(Purpose.CONNECTION_TEST, prompt, classroom=None, **options)


def failure(prompt="Say hello.", **options):
    with pytest.raises(CallFailed) as raised:
        ask(prompt, **options)
    return raised.value


def use_a_tool():
    messages = [Message("user", "Search for lunch.")]
    first = ask("", earlier=messages, tools=[SEARCH])
    said = message_of(first)
    results = [Message("tool", "Lunch is at noon.", tool_call_id=call.id) for call in said.tool_calls]
    return first, ask("" if results else "Go on.", earlier=[*messages, said, *results], tools=[SEARCH])


def test_plain_text_is_answered_at_the_first_request(any_server):
    call = ask()
    assert list(ModelCall.objects.all()) == [call]
    assert (call.service, bool(call.returned_model), call.output_tokens > 0) == (any_server.name, True, True)
    assert call.reply == TEXT if any_server.requests else call.reply


def test_the_limit_on_a_replys_length_is_honoured(any_server, settings):
    settings.MODEL_MAX_TOKENS = 2
    assert failure("Tell a long story.").outcome == "truncated"


def test_a_schema_with_bounds_and_optional_fields_is_taken(any_server):
    call = ask("What colour are the sky and grass?", schema=Colours.model_json_schema())
    assert (set(json.loads(json_object_in(call.reply))), call.workarounds) == ({"sky", "grass"}, [])


def test_a_prompt_that_does_not_fit_is_refused_and_not_cut(any_server):
    assert failure("lunch " * 40_000).outcome == "too_long"


def test_the_model_is_listed(any_server, settings):
    assert any_server.model in list_models(endpoint_for(settings.GENERATOR), timeout=5).models


def test_a_request_with_tools_is_served_whether_or_not_the_server_has_them(any_server):
    assert [call.outcome for call in use_a_tool()] == ["ok", "ok"]


def test_a_lesson_gets_five_answers(any_server, classroom, team, teacher):
    run = open_lesson(classroom, Lesson.objects.get(course__slug="leftovers", number=1), by=teacher)
    submit_prompt(team, run, "How can our class waste less food?")
    run_due()
    answer = Answer.objects.get()
    assert (answer.status, len(answer.options), THOUGHT in answer.text) == ("ready", 5, False)


def test_reasoning_goes_back_in_a_tool_loop_and_the_ledger_shows_it(player):
    first, second = use_a_tool()
    assert [(call["name"], json.loads(call["arguments"])) for call in first.tool_calls] == [
        ("search", players.ARGUMENTS)
    ]
    assert (second.reply, len(player.requests), second.workarounds) == (TEXT, 2, [])
    for reasoning in (THOUGHT, SEAL):
        assert (reasoning in json.dumps(player.requests[1])) == (reasoning in json.dumps(second.messages))
        assert reasoning not in str(ModelCall.objects.filter(pk=first.pk).values().get())


def test_the_sheet_has_the_retention_flags_that_are_on_the_wire(player):
    ask()
    use_a_tool()
    [flow] = [each for each in sheet_for(None).flows if each.purpose == "lesson_answer"]
    expected = ["store=false"] if player.name in {"openai", "azure"} else []
    assert (flow.retention_flags, flow.host) == (expected, player.origin.removeprefix("http://"))
    assert str(SERVICES[player.name].label) in flow.recipient
    assert {body.get("store") for body in player.requests} == {False if expected else None}


@pytest.mark.parametrize(
    ("kind", "error"), [(kind, error) for kind in PLAYERS for error in kind.errors if error != "too_long"]
)
def test_each_error_has_its_own_outcome_and_remedy(play, kind, error):
    outcome, shown, remedy = {
        "wrong_key": ("rejected", "set_up", "key was not accepted"),
        "no_credit": ("no_credit", "no_credit", "add credit"),
        "rate_limited": ("rate_limited", "busy", "in a minute"),
        "filtered": ("filtered", "declined", "content filter"),
    }[error.split()[0]]
    server = play(kind)
    server.error = kind.errors[error]
    failed = failure()
    assert (failed.outcome, failed.may_pass, len(server.requests)) == (outcome, outcome == "rate_limited", 1)
    assert (failure_of(failed)[0], remedy in failure_of(failed)[1]) == (shown, True)
    assert "6789" not in failed.call.error
    if outcome == "rate_limited" and kind is not players.Upstage:
        assert failed.retry_after == WAIT_SECONDS


@pytest.mark.parametrize(
    ("kind", "ending"),
    [
        *((kind, "filtered") for kind in (players.OpenAI, players.Azure, players.Gemini)),
        *((kind, "refused") for kind in (players.OpenAI, players.Azure, players.Anthropic)),
    ],
)
def test_a_reply_that_is_filtered_or_refused_is_no_answer(play, kind, ending):
    play(kind).ending = ending
    assert failure().outcome == ending


@pytest.mark.parametrize("kind", [each for each in PLAYERS if each is not players.Anthropic])
def test_an_address_alone_is_enough(play, kind):
    play(kind, service="")
    assert (ask().reply, use_a_tool()[1].reply) == (TEXT, TEXT)


def test_an_openai_model_that_does_not_reason_still_uses_tools(play, settings):
    settings.MODEL_TEMPERATURE = 0.5
    server = play(players.OpenAI)
    server.reasons = False
    first, second = use_a_tool()
    assert (len(first.tool_calls), second.reply, second.workarounds) == (1, TEXT, ["no_reasoning"])
    assert server.requests[-1]["temperature"] == 0.5


def test_a_reasoning_model_that_refuses_the_temperature_says_so(play, settings):
    settings.MODEL_TEMPERATURE = 0.5
    play(players.OpenAI)
    assert "MODEL_TEMPERATURE" in failure().trouble.remedy


def test_ollama_reads_a_prompt_longer_than_its_default_context(play):
    server = play(players.Ollama)
    ask("lunch " * 4000)
    assert server.read > 6000


def test_an_answer_is_not_discarded_for_the_size_of_its_prompt(play):
    server = play(players.Ollama, service="")
    assert (ask("lunch " * 4000).reply, server.read) == (TEXT, 4096)

import json

import pytest

from agents.calls.ledger import CallFailed, call_model, message_of
from agents.calls.providers import Message, Tool, ToolCall
from agents.calls.services import Api
from agents.calls.thinking import without_thinking
from agents.models import ModelCall, Purpose
from classroom.gate.actions.prompts import submit_prompt
from classroom.gate.actions.reviews import review_prompt
from classroom.models import Answer
from classroom.safety.actions.redaction import redact


@pytest.mark.parametrize(
    "reply",
    [
        "<think>\nSECRET\n</think>\n\nAnswer.",
        "SECRET\n</think>\nAnswer.",
        "Answer.<think>SECRET",
        "<think>SECRET</think>Ans<think>SECRET</think>wer.",
        "<think>I end with </think>, SECRET</think>Answer.",
        "<think>I began with <think>, SECRET</think>Answer.",
        "Answer.<think><reasoning>SECRET</reasoning>SECRET",
        "<THINKING>SECRET</Thinking><answer>Answer.</answer>",
        "<thought>SECRET</thought>Answer.",
        "SECRET</thought>Answer.",
        "\n<reasoning>SECRET</reasoning><scratchpad>SECRET</scratchpad>Answer.",
        "Ans[THINK]SECRET[/THINK]wer.",
        "Ans<thinking>SECRET</thinking>wer.",
        "<seed:think>SECRET</seed:think>Answer.",
        "[THINK]SECRET[/THINK]Answer.",
        "◁think▷SECRET◁/think▷Answer.",
        "<|channel>thought\nSECRET<channel|>Answer.",
        "<|think|>SECRET<|end|><|begin|>assistant<|content|>Answer.<|end|>",
        "<|channel|>analysis<|message|>SECRET<|end|><|start|>assistant<|channel|>final<|message|>Answer.",
        "analysisSECRET.assistantfinalAnswer.",
    ],
)
def test_reasoning_is_taken_out(reply):
    assert without_thinking(reply) == "Answer."


@pytest.mark.parametrize("mark", ["<think>", "<thinking>", "<thought>", "[THINK]", "◁think▷", "<|think|>"])
def test_reasoning_that_begins_a_reply_and_is_never_closed_is_all_of_it(mark):
    assert without_thinking(f"\n{mark}SECRET") == ""


@pytest.mark.parametrize(
    "reply",
    [
        " I think 3 < 5 > 2.\n",
        "Write <answer> here. Think about <thinker>.",
        "[Think] Write your claim.\n[Pair] Tell a friend.\n[Share] Tell the class.",
        "Try these. [THINK] Write your claim. [PAIR] Tell a friend.",
        "<Think> Write your claim. <Pair> Tell a friend.",
        "Use this frame: <Claim> your idea, <Reasoning> why it holds, then end.",
        "<Reasoning> says why your evidence counts.",
        "<claim>Ice floats.</claim> <reasoning>It is lighter.</reasoning>",
        "Begin with <think of a time>, and put your <thoughts> or <thinking> after it.",
    ],
)
def test_any_other_reply_is_untouched(reply):
    assert without_thinking(reply) == reply


@pytest.mark.parametrize("provider", ["openai", "anthropic"])
def test_a_reply_of_reasoning_alone_is_no_answer(db, model, settings, provider):
    settings.GENERATOR = provider
    model.will_reply("<think>SECRET")
    with pytest.raises(CallFailed) as raised:
        call_model(Purpose.OWN_LESSON, "Hi", classroom=None)
    assert (raised.value.outcome, raised.value.call.reply) == ("empty", "")


def test_erasing_a_text_erases_the_reasoning_that_was_sent_back(model, team, run, teacher):
    prompt = submit_prompt(team, run, "I am SECRET")
    review_prompt(prompt, "pass", by=teacher)
    asking = {
        "classroom": team.classroom,
        "answer": Answer.objects.get(),
        "tools": [Tool("look", "Look", {})],
    }
    choice = {"finish_reason": "stop", "message": {"content": "Hm", "reasoning": "SECRET\0"}}
    model.will_reply(raw=json.dumps({"choices": [choice]}).encode())
    said = message_of(call_model(Purpose.OWN_LESSON, prompt.text, **asking))
    second = call_model(Purpose.OWN_LESSON, "Go on", earlier=[Message("user", "Hi"), said], **asking)
    assert "SECRET" in str(second.messages)

    redact(prompt, by=teacher)

    assert "SECRET" not in str(list(ModelCall.objects.values()))


@pytest.mark.parametrize(
    ("state", "is_signed"),
    [
        ({Api.MESSAGES: [{"type": "thinking", "signature": "seal"}]}, True),
        ({Api.RESPONSES: [{"type": "reasoning", "encrypted_content": "seal"}]}, True),
        ({Api.RESPONSES: [{"type": "function_call"}]}, False),
        ({Api.CHAT_COMPLETIONS: {"reasoning_content": "Hm"}}, False),
    ],
)
def test_only_sealed_reasoning_binds_a_message_to_its_calls(state, is_signed):
    message = Message("assistant", "", (ToolCall("1", "look", "{}"),), state=state)
    assert message.is_signed == is_signed
    assert is_signed or "function_call" not in str(message.with_only(()))

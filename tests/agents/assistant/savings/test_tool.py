import re

import pytest

from tests.model_server import Scripted

PAYOUT = "다람쥐 적금에 매달 30만원씩 넣으면 얼마 받아?"
SAVINGS = {"amount": "30만원", "rate": "3.0%", "term": "12개월"}


@pytest.fixture(autouse=True)
def a_wording_that_code_misses(monkeypatch, reading_models):
    monkeypatch.setattr("agents.assistant.respond.reply_about_savings", lambda *_arguments: None)


def claiming(text, calculation):
    claim = {"text": text, "calculation": calculation}
    return lambda _body: Scripted(calls=[("answer", {"answerable": True, "claims": [claim]})])


@pytest.mark.parametrize("generator", ["openai", "anthropic"])
def test_a_calculators_result_is_shown_on_either_wire_format(say, model, settings, generator):
    settings.GENERATOR = generator
    model.will_reply(
        calls=[("search_details", {"query": "기본금리 가입 기간"}), ("calculate_savings", SAVINGS)]
    )
    model.respond = claiming("세금을 빼고 3,649,500원을 받아요.", calculation="C1")
    turn = say(PAYOUT)

    assert (turn.writer, len(turn.calculations), turn.model_calls.count()) == ("model", 1, 2)
    roles = [message["role"] for message in model.requests[1]["messages"]]
    expected = (
        ["system", "user", "assistant", "tool", "tool"]
        if generator == "openai"
        else ["user", "assistant", "user"]
    )
    assert roles == expected
    assert [step.name for step in turn.trace.steps.all()][-3:] == ["calculate_savings", "think", "check"]


def test_code_words_a_result_so_that_its_figures_keep_their_roles(say, model):
    model.will_call("search_details", query="기본금리 가입 기간")
    model.will_call("calculate_savings", **SAVINGS)
    model.respond = claiming("이자는 3,600,000원이에요.", calculation="C1")
    turn = say(PAYOUT)
    [done] = turn.calculations

    assert (turn.writer, turn.answer) == ("model", f"{done['understood'][0]}: {done['result']}")


@pytest.mark.parametrize(
    ("question", "method", "tax"),
    [
        ("다람쥐 적금에 월 30만원 12개월 연 2%면 얼마 받아?", "simple", "general"),
        ("다람쥐 적금에 월 30만원 12개월 연 2% 월복리 비과세면 얼마 받아?", "monthly-compound", "exempt"),
        ("부엉이 적금에 월 30만원 6개월 연 2%면 얼마 받아?", "monthly-compound", "general"),
    ],
)
def test_kind_method_and_tax_are_the_pupils_or_the_documents(say, model, question, method, tax):
    chosen = {"kind": "deposit", "method": "monthly-compound", "tax": "coop-1.4"}
    model.will_call(
        "calculate_savings", **SAVINGS | chosen | {"rate": "2%", "term": re.search(r"\d+개월", question)[0]}
    )
    model.respond = claiming("", calculation="C1")
    turn = say(question)
    inputs = turn.calculations[0]["inputs"]

    assert (turn.writer, inputs["kind"], inputs["method"], inputs["tax"]) == (
        "model",
        "installment",
        method,
        tax,
    )


def test_a_lump_sum_is_not_worked_out_for_a_monthly_account(say, model):
    model.will_call("calculate_savings", **SAVINGS)
    model.respond = claiming("", calculation="C1")
    turn = say("다람쥐 적금에 30만원을 한 번에 연 3%로 12개월 맡기면 얼마 받아?")

    assert "error" in model.requests[1]["messages"][-1]["content"]
    assert (turn.writer, turn.calculations) == ("composer", [])


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("calculate_savings", SAVINGS | {"rate": "7%"}),
        ("calculate_savings", SAVINGS | {"rate": "0.1%"}),
        ("calculate_savings", SAVINGS | {"amount": "360만원"}),
        ("calculate_savings", SAVINGS | {"term": "5년"}),
        ("calculate", {"expression": "3708000 + 0"}),
        ("calculate", {"expression": "100 * 100 * 365 + 12"}),
    ],
)
def test_a_calculator_launders_no_number(say, model, tool, arguments):
    model.will_call("search_details", query="중도해지 금리 기본금리")
    model.will_call(tool, **arguments)
    model.respond = claiming("계산했어요.", calculation="C1")
    turn = say(PAYOUT)

    assert "error" in model.requests[2]["messages"][-1]["content"]
    assert turn.calculations == []


def test_a_bonus_added_by_the_calculator_may_be_used_as_a_rate(say, model):
    model.will_call("search_details", query="우대금리 기본금리")
    model.will_call("calculate", expression="3.0% + 0.5%")
    model.will_call("calculate_savings", **SAVINGS | {"rate": "3.5%"})
    model.respond = claiming("연 3.5%면 이자는 68,250원이에요.", calculation="C2")

    assert say(PAYOUT).writer == "model"

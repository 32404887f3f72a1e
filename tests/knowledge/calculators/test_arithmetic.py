from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Refusal
from knowledge.calculators.arithmetic import evaluate

pytestmark = pytest.mark.usefixtures("english")
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

SUMS = {
    "0.1 + 0.2": "0.3",
    "2 + 3 × 4": "14",
    "(2+3)*4 =": "20",
    "2^3^2": "512",
    "-2^2": "-4",
    "2^-2": "0.25",
    "3² + 4²": "25",
    "8/4/2": "1",
    "1.5/3/4": "0.125",
    "12/2^2": "3",
    "1/2 ÷ 1/4": "2",
    "3/4/5": "0.15",
    "10 - 2 - 3": "5",
    "30만원의 15%": "45000",
    "What is 15% of 200?": "30",
    "100 ÷ 10% of 50": "20",
    "3% + 0.5%p": "0.035",
    "100만원 × (1 + 3%)^2": "1060900",
    "100만원 × 3% × 2년": "60000",
    "1억 2천만 - 500만": "115000000",
    "4분의 3 + 사분의 일": "1",
    "2와 3분의 1 × 3": "7",
    "1 1/2 + 2½": "4",
    "1200원의 3분의 2는 얼마예요?": "800",
    "80, 90, 100의 평균은?": "90",
    "평균(80,90,100)": "90",
    "average of 1,000, 2,000 and 6,000": "3000",
    "80점과 91점의 평균": "85.5",
    "삼 더하기 이": "5",
    "십이 곱하기 십이": "144",
    "12를 4로 나누면?": "3",
    "10에서 3을 빼면 얼마야": "7",
    "5의 제곱": "25",
    "30은 200의 몇 %예요?": "0.15",
    "25명 중 5명은 몇 퍼센트?": "0.2",
    "3만원의 2배": "60000",
    "3만 + 2만이 얼마야": "50000",
    "2의 10제곱": "1024",
}


@pytest.mark.parametrize(("text", "value"), SUMS.items())
def test_a_sum_and_its_echo_both_come_to_the_exact_value(text, value):
    calculation = evaluate(text)
    assert calculation.value == Fraction(value)
    if "몇" not in text:
        assert evaluate(calculation.understood).value == Fraction(value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("1 ÷ (2 - 2)", "divided by 0"),
        ("3/0", "divided by 0"),
        ("2의 3", "missing"),
        ("10에서 2를 빼고 반으로 나누면", "not a number"),
        ("0^0", "no value"),
        ("9^9^9", "more digits"),
        ("2^0.5", "whole number"),
        ("200 + 10%", "percentage is of"),
        ("3개 + 5원", "different units"),
        ("6÷2(1+2)", "missing"),
        ("(1 + 2", "missing"),
        ("", "missing"),
        ("1년 6개월 × 2", "missing"),
        ("1,00 + 1", "comma"),
        ("평균 100,200", "two or more"),
        ("abs(3)", "not a number"),
        ("5! + 1", "not a number"),
        ("5!", "not a number"),
        ("(" * 50 + "1" + ")" * 50, "too many"),
        ("1+" * 300, "at most"),
        ("1과 1/2의 평균", "one number or two"),
    ],
)
def test_a_sum_that_has_no_sure_answer_is_refused(text, cause):
    with pytest.raises(Refusal, match=cause):
        evaluate(text)


def test_a_rounded_result_stands_beside_the_exact_one_and_says_so():
    assert evaluate("5 ÷ 3").text == "5/3 = 1 2/3 ≈ 1.6667 (rounded)"
    assert evaluate("1/4 + 1/2").text == "3/4 = 0.75"
    assert evaluate("30만원의 15%").text == "45,000 won"


def test_the_working_follows_the_order_of_operations():
    assert evaluate("2 + 3 × (5 - 1)").working == ["5 - 1 = 4", "3 × 4 = 12", "2 + 12 = 14"]


def join(left, sign, right):
    a, b = left[1], right[1]
    value = {"+": a + b, "-": a - b, "*": a * b, "/": a / b if b else None}[sign]
    return left if value is None else (f"({left[0]}{sign}{right[0]})", value)


@seeded
@given(
    st.recursive(
        st.integers(0, 999).map(lambda n: (str(n), Fraction(n))),
        lambda parts: st.builds(join, parts, st.sampled_from("+-*/"), parts),
        max_leaves=10,
    )
)
def test_any_nested_sum_is_exact(case):
    assert evaluate(case[0]).value == case[1]


@seeded
@given(st.text("0123 +-*/^().,%만원의분평균", max_size=14))
def test_any_text_gives_an_answer_or_a_refusal(text):
    try:
        shown = evaluate(text).text
    except Refusal as refusal:
        shown = str(refusal)
    assert shown

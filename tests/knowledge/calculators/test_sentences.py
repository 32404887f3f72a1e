import pytest

from core.errors import Refusal
from knowledge.calculators.savings import calculate_savings
from knowledge.calculators.sentences import arithmetic_in, savings_request_in


@pytest.mark.parametrize(
    ("sentence", "supplied"),
    [
        ("그럼 한 달에 30만원씩 넣으면 얼마 받아요?", ("installment", "30만원", None, None, None, None)),
        ("1000만원을 연 3%로 2년 맡기면?", ("deposit", "1000만원", "3%", "2년", None, None)),
        (
            "월 10만 적금, 4프로 월복리 비과세로 1년 반",
            ("installment", "10만", "4프로", "1년 반", "monthly-compound", "exempt"),
        ),
        ("단리 말고 복리면?", (None, None, None, None, "monthly-compound", None)),
        ("세금 9.5% 떼고 금리 3%면", (None, None, "3%", None, None, "coop-9.5")),
        (
            "So what do I get at 30만원 a month for a year?",
            ("installment", "30만원", None, "a year", None, None),
        ),
        (
            "I deposit 5 million won at 3% a year for 6 months",
            ("deposit", "5 million won", "3%", "6 months", None, None),
        ),
        ("12살인데 3월 2일부터 매달 오만 원 넣으면", ("installment", "오만 원", None, None, None, None)),
        ("삼십만씩 넣으면?", ("installment", "삼십만", None, None, None, None)),
        (
            "26주적금에 금리 3.5로 한 달 3만원, 1년에 얼마?",
            ("installment", "3만원", "3.5", "1년", None, None),
        ),
        ("우대금리 조건이 뭐예요?", (None,) * 6),
    ],
)
def test_a_sentence_supplies_only_what_it_says(sentence, supplied):
    assert savings_request_in(sentence) == supplied


@pytest.mark.usefixtures("db")
@pytest.mark.parametrize(
    "sentence",
    [
        "30~50만원씩 넣으면",
        "10만원이나 20만원이면",
        "월 1%면",
        "기본 3%에 우대 0.5%p면",
        "100일 맡기면",
        "300달러 넣으면",
        "1억 2천 맡기면",
        "매주 만원씩 넣으면",
        "연복리로 하면",
        "세금이 20%면",
        "-3%면",
        "이삼십만 원 넣으면",
        "두세 달 넣으면",
        "몇십만원 넣으면",
        "30여만 원이면",
    ],
)
def test_what_is_unclear_reaches_the_calculator_and_is_refused(sentence):
    supplied = {key: value for key, value in savings_request_in(sentence)._asdict().items() if value}
    with pytest.raises(Refusal):
        calculate_savings(**{"kind": "deposit", "amount": 1, "rate": 1, "term": 1} | supplied)


@pytest.mark.parametrize(
    "sentence", ["그럼 30만원의 15%는 얼마예요?", "what is 3/4 + 1/8?", "70, 80의 평균 구해 줘", "1 ÷ 0"]
)
def test_a_question_that_is_only_a_sum_is_recognised(sentence):
    assert arithmetic_in(sentence) == sentence


@pytest.mark.parametrize(
    "sentence",
    [
        "1588-1234",
        "2026-03-02",
        "금리가 3-4%인 적금은?",
        "30만원",
        "평균 금리는?",
        "3/4에 소풍 가요?",
        "1, 2",
    ],
)
def test_other_questions_with_numbers_are_not_sums(sentence):
    assert arithmetic_in(sentence) is None

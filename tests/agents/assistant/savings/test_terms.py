import pytest

from agents.assistant.answers import Source
from agents.assistant.savings.terms import Role, months_in, read_terms


def rates(text, months, role=Role.BASE):
    terms = read_terms([Source(1, "a.pdf", 1, "", None, line) for line in text.split("\n")])
    return [str(rate.percent) for rate in terms.rates_for(role, months)]


@pytest.mark.parametrize(
    ("text", "base", "best"),
    [
        (
            "기본이율\t고시 이율\n\t계약기간\t6개월\t1년\n\t자유적립식\t2.1\t2.2\n\t정액적립식\t2.3\t2.4",
            ["2.4"],
            [],
        ),
        (
            "적용금리\t고정\n\t기간\t기본금리\t우대금리\t약정금리\n\t12개월\t3.1%\t1.0%\t4.1%",
            ["3.1"],
            ["4.1"],
        ),
        ("금리\t고정\n\t가입기간\t6개월이상\t12개월이상\n\t만기지급식\t연 2.0%\t연 2.5%", ["2.5"], []),
        ("최종이율\t최저 연 2.0% ~ 최고 연 5.0%", ["2.0"], ["5.0"]),
        ("The base rate is 3% a year, and the best rate is 4%.", ["3"], ["4"]),
        ("기본금리\t연 1.5% ~ 연 3.0%", ["1.5", "3.0"], []),
    ],
)
def test_rates_for_a_year_are_read_from_rows_columns_and_sentences(text, base, best):
    assert (rates(text, 12), rates(text, 12, Role.BEST)) == (base, best)


@pytest.mark.parametrize(
    "text",
    [
        "중도해지이율\t아래와 같음\n\t기간\t적용금리\n\t12개월\t연 0.5%",
        "만기 후 이율\n기간\t적용금리\n12개월\t연 0.2%",
        "연체 시 적용금리는 연 6%입니다.",
        "Early closure\nThe interest rate is 0.5% a year.",
        "우대금리\t연 0.5%p",
    ],
)
def test_no_other_rate_is_taken_for_the_base_rate(text):
    assert rates(text, 12) == []


@pytest.mark.parametrize(
    ("text", "months"),
    [("1년, 2년", {12, 24}), ("6개월 이상 9개월 미만", {6, 7, 8}), ("3~5개월", {3, 4, 5}), ("31일", set())],
)
def test_a_term_is_read_as_the_months_that_it_allows(text, months):
    assert months_in(text) == months

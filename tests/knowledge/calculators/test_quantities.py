import re
import unicodedata
from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Refusal
from knowledge.calculators.quantities import find_quantities, read_money, read_rate, read_term

pytestmark = pytest.mark.usefixtures("english")
seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)

MONEY = {
    300_000: "30만원|30만 원|30 만원|삼십만 원|삼십만원정|3십만원|300,000|300000원"
    "|₩300,000|￦ 300,000|KRW 300,000"
    "|300,000 KRW|３０만원|３００，０００원|월 30만원|매달 30만원씩|300천원|300k|300,000 won a month"
    "|three hundred thousand won| 30만\u00a0원 |한 달에 30만 원",
    120_000_000: "1억 2천만|1억2000만원|일억 이천만 원|1.2억"
    "|12,000만원|1억 2,000만 원|120 million won|120백만원",
    15_000: "만오천원|1만 5천|1.5만|만 5000원|일만오천 원|fifteen thousand",
    25_000_000: "2천5백만원|이천오백만|2.5천만|2천 500만 원",
    1_234_567: "123만 4567원|백이십삼만 사천오백육십칠 원|1,234,567",
    1_000: "천 원|월 납입액: 천원|원금은 1,000원이에요|\\1,000|1천원|a thousand won",
    10**12: "1조|일조 원",
}
RATES = {
    "3.5": "3.5%|연 3.5%|연3.5％|년 3.5 %|3.5|3.50퍼센트|3.5프로|삼점오 퍼센트|3점5프로|연이율 3.5%|연리 3.5%"
    "|금리 연 3.5%|3.5% p.a.|3.5 percent a year|３．５％|연 3.5%(세전)",
    "12.25": "twelve point two five percent|기본 금리는 연 12.25%입니다|십이점이오 프로|12.25 per cent",
    "0.5": "0.5%|.5%|영점오 퍼센트",
    "2": "금리는 이 프로|금리이프로|이 퍼센트|two percent|2",
    "0": "0%|0",
}
TERMS = {
    18: "1년 6개월|1년6개월|1년 반|일 년 반|1.5년|18개월|십팔 개월"
    "|열여덟 달|18 months|1 year 6 months|a year and a half"
    "|one and a half years|1 year and 6 months|１８개월|1년 여섯 달",
    12: "1년|일년|한 해|열두 달|만 1년|1년간|1년 동안|12개월 만기|a year|twelve months|12mo|1-year",
    6: "반년|반 년|육 개월|여섯달|half a year|0.5년",
    3: "가입 기간: 3개월|만기는 석 달이요|석 달|세 달|3달|삼개월",
    24: "이 년|두 해|스물네 달|twenty-four months|2 yrs",
}
REFUSED = [
    (read_money, "range", "30~50만원|30-50만원|10만원 이상|최대 50만원|10 to 20 won"),
    (read_money, "not an exact", "약 30만원|30만원쯤|몇만 원|수십만 원|이삼십만 원|30여만 원|about 300 won"),
    (read_money, "negative", "-30만원|−5000|마이너스 3만"),
    (read_money, "another currency", "$300|300달러|5만 엔|20 euros|100 USD"),
    (read_money, "comma", "30,00원|3,00,000|1,0000원|1.2.3만|0,500원"),
    (read_money, "two ways", "1억 2천|3만 5|1억 5000|1억 5천원|2천5|월 30"),
    (read_money, "do not fit", "3만 2억|5백 3천|1억 12000만|1.5만 3천|만만원|억 원|30만 50만|3만 50000원"),
    (read_money, "slip", "300.000원|1.500만원|007원"),
    (read_money, "whole number", "100.5원|1.23456만"),
    (read_money, "more than one", "300 500원|3만원 5만원"),
    (read_money, "an amount like", "|원|많이|3.5%|12개월|1e5|3²원|①원|" + "9" * 5000),
    (read_rate, "for a month", "월 0.3%|1% per month|월이율 1%"),
    (read_rate, "difference", "0.5%p|1퍼센트 포인트|연 0.2%P"),
    (read_rate, "percent sign", "0.035|0.5"),
    (read_rate, "range", "3~4%|3%-4%|최고 연 5%"),
    (read_rate, "comma", "3,5%|3.1.4%"),
    (read_rate, "negative", "-1%|연 -0.5%"),
    (read_rate, "rate like", "%|3만원|3%%|3할"),
    (read_term, "months or years", "12|삼"),
    (read_term, "days or weeks", "100일|3주|52 weeks|보름|1년 10일"),
    (read_term, "whole number", "1.1년|한 달 반|2.5개월"),
    (read_term, "overlap", "1년 18개월|1.5년 3개월|1.5년 반"),
    (read_term, "range", "1~2년|6개월 이상"),
    (read_term, "not an exact", "두세 달|몇 년|1년쯤"),
    (read_term, "term like", "6월|개월|오래"),
]


def spellings(table):
    return [(text, value) for value, texts in table.items() for text in texts.split("|")]


@pytest.mark.parametrize(("read", "table"), [(read_money, MONEY), (read_rate, RATES), (read_term, TERMS)])
@pytest.mark.parametrize("form", ["NFC", "NFD"])
def test_every_spelling_gives_the_same_value(read, table, form):
    for text, value in spellings(table):
        assert read(unicodedata.normalize(form, text)) == Fraction(value), text


@pytest.mark.parametrize(("read", "cause", "texts"), REFUSED, ids=lambda value: str(value)[:16])
def test_a_refusal_names_its_cause(read, cause, texts):
    for text in texts.split("|"):
        with pytest.raises(Refusal, match=cause):
            read(text)


def spoken(number):
    words = ""
    for place, name in [(10**8, "억 "), (10**4, "만 "), (1, "")]:
        group, number = divmod(number, place)
        for digit, small in zip(f"{group:04}", ["천", "백", "십", ""], strict=True):
            if digit != "0":
                words += ("" if digit == "1" and small else " 일이삼사오육칠팔구"[int(digit)]) + small
        words += name if group else ""
    return words


@seeded
@given(st.integers(1, 10**12 - 1))
def test_an_amount_in_words_is_read_back_or_called_ambiguous(number):
    words = f"{spoken(number)}원"
    if re.search(r"억 [^만]+원|(?:만 |천)[일이삼사오육칠팔구]원|천[일이삼사오육칠팔구][만억]", words):
        with pytest.raises(Refusal, match="two ways"):
            read_money(words)
    else:
        assert read_money(words) == number


@seeded
@given(st.text("0123456789,. 만억천백십일이원년개월반%~-점a½²", max_size=16))
def test_no_digit_of_a_sentence_escapes(sentence):
    found = find_quantities(sentence)
    covered = {index for quantity in found for index in range(quantity.start, quantity.end)}
    assert {index for index, sign in enumerate(sentence) if sign in "0123456789"} <= covered


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("월 30만원씩 연 3.5%로 1년 6개월", [("money", 300_000), ("rate", Fraction("3.5")), ("term", 18)]),
        ("만 19세 이상, 제3조, 2025년 3월", [("number", 19), ("number", 3), ("number", 2025), ("number", 3)]),
        ("이 상품은 사원도 만기에 이자를 천천히 받아요", []),
        (
            "만 1년이 지나면 5천만원이하 0.2%p",
            [("term", 12), ("money", 50_000_000), ("rate", Fraction("0.2"))],
        ),
        ("100만이면 12 만기", [("number", 1_000_000), ("number", 12)]),
        ("You get 3,731,980 won.", [("money", 3_731_980)]),
        ("1억 2천원", [("number", 1), ("number", 2)]),
    ],
)
def test_quantities_are_found_in_running_text(sentence, expected):
    assert [(quantity.kind, quantity.value) for quantity in find_quantities(sentence)] == expected


def test_spans_point_into_the_text_as_it_was_typed():
    sentence = unicodedata.normalize("NFD", "그럼  삼십만 원을 넣어요")
    (quantity,) = find_quantities(sentence)
    assert unicodedata.normalize("NFC", sentence[quantity.start : quantity.end]) == "삼십만 원"

import unicodedata
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import Refusal
from knowledge.items.grading import grade
from knowledge.models import Item


def number(answer, unit="", form="", question="?"):
    return Item(kind="number", question=question, answer=answer, unit=unit, form=form)


@pytest.mark.parametrize(
    ("item", "right", "wrong"),
    [
        (number("1/2"), "1/2|0.5|.5|0.50|2/4|1 / 2|2분의 1|2분의1|½|１／２|50%", "2/1|1분의 2|0.51|5|-1/2"),
        (
            number("2 1/3"),
            "2 1/3|7/3|2와 1/3|2와1/3|2과 3분의 1|2 3분의 1|2⅓|2 and 1/3",
            "21/3|2.3333333333333333",
        ),
        (number("1 101/200"), "1 101/200|1.505", "1101/200"),
        (number("1000"), "1,000|1 000|1, 000|1천|천|１，０００|1000.|1,000.0", "1.000|100"),
        (number("35000"), "3만 5천|3만5000|3.5만|3만 5,000", "3만|3만 500"),
        (number("125000300"), "1억 2500만 300|1억2천5백만3백", "1억 2500만"),
        (number("12"), "=12|= 12|12.| 12 |12개|12조각|012|답: 12|12입니다.|□=12|+12", "-12|1.2"),
        (number("-3"), "-3|−3|- 3", "3"),
        (number("0.3"), "3/10|0.3", "0.30000000000000004"),
        (
            number("120", "cm"),
            "120|120cm|120 CM|120㎝|120센티미터|1.2m|1m 20cm|1200 mm",
            "120m|120kg|120cm²|120개",
        ),
        (number("12", "cm²"), "12cm2|12 ㎠|12cm^2|12 제곱센티미터|1200mm²", "12cm|12cm³"),
        (number("90", "분"), "90분|1시간 30분|1.5시간|1 1/2시간|90 minutes", "90초|1시간"),
        (number("30000", "원"), "3만 원|3만원|30,000원", "3천 원"),
        (number("45", "°"), "45도|45°|45˚|45 degrees", "45%"),
        (number("25", "%"), "25|25%|25퍼센트", "0.25"),
        (number("4", "명"), "4명", "5명|4 cm"),
        (number("4", "포기"), "4 포기", "5포기"),
        (number("12", question="둘레는 몇 cm인가요?"), "12cm", "13cm"),
        (number("3000", "m", "decimal"), "3000|3,000 m", "3km|6000/2"),
        (number("3/4", form="simplest"), "3/4|4분의 3", "6/8|0.75"),
        (number("2 1/3", form="mixed"), "2 1/3|2 2/6", "7/3|1 4/3"),
        (number("7/3", form="improper"), "7/3", "2 1/3"),
        (number("0.75", form="decimal"), ".75", "3/4|75%"),
        (Item(kind="choice", choices="4\n5\n6", answer="2"), "2|②|2번|(2)|２|2.", "1|3"),
        (
            Item(kind="text", answer="정삼각형|정 삼각 형", answer_en="Equilateral"),
            "정 삼각형.|EQUILATERAL",
            "삼각형",
        ),
    ],
)
def test_what_children_type_is_graded_exactly(item, right, wrong):
    assert [typed for typed in right.split("|") if not grade(item, typed)] == []
    assert [typed for typed in wrong.split("|") if grade(item, typed)] == []


def test_decomposed_hangul_reads_as_composed():
    assert grade(Item(kind="text", answer="예각"), unicodedata.normalize("NFD", "예각"))
    assert grade(number("1/3"), unicodedata.normalize("NFD", "3분의 1"))


@pytest.mark.parametrize(
    "typed",
    [
        "",
        " ",
        "몰라요",
        "1/0",
        "1,5",
        "1 2",
        "3+9",
        "1.2.3",
        "1e3",
        "3²",
        "12 or 13",
        "1/2/3",
        "3만 4만",
        "12m",
        "9" * 999,
    ],
)
def test_what_is_no_answer_is_refused_rather_than_marked_wrong(typed):
    with pytest.raises(Refusal):
        grade(number("12"), typed)


@pytest.mark.parametrize("typed", ["0", "4", "1,2", "b"])
def test_a_choice_must_be_one_of_those_offered(typed):
    with pytest.raises(Refusal):
        grade(Item(kind="choice", choices="a\nb\nc", answer="2"), typed)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("0123456789 ,./-=분의와만천cm²%½٣", max_size=12))
def test_any_text_is_graded_or_refused(typed):
    with suppress(Refusal):
        assert grade(number("12", "cm"), typed) in (True, False)


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(1, 999), st.integers(1, 999), st.integers(2, 999))
def test_every_way_of_writing_a_fraction_has_its_value(whole, top, bottom):
    item = number(f"{whole * bottom + top}/{bottom}")
    assert grade(item, f"{whole} {top}/{bottom}")
    assert grade(item, f"{whole}와 {bottom}분의 {top}")
    assert not grade(item, f"{whole} {top + 1}/{bottom}")


def test_a_unit_that_is_also_a_numeral_is_read_as_the_unit():
    assert grade(number("5", unit="조"), "5조")
    assert grade(number("3", unit="천 원"), "3천 원")
    assert not grade(number("3", unit="천 원"), "4천원")


def test_another_counting_word_is_sent_back_rather_than_marked_wrong():
    with pytest.raises(Refusal, match="Check the unit"):
        grade(number("39", unit="권"), "39개")

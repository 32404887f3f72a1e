import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom.labelling import narrative_score, screen_by_rules
from classroom.labelling.passages import MOST_SYLLABLES, passages_of
from classroom.labelling.spelling import tidy


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("공일공 일이삼사 오륙칠팔이야", "phone"),
        ("영일영에 둘셋넷다섯 다시 6789", "phone"),
        ("0 1 0 2 3 4 5 6 7 8 9", "phone"),
        ("집 전화 공이 삼사오 육칠팔구", "phone"),
        ("zero one zero, two three four five, six seven eight nine", "phone"),
        ("call me on five five five oh one four two", "phone"),
        ("일사공삼공오 삼공공공공공공이에요", "resident_number"),
    ],
)
def test_a_number_is_found_when_it_is_spelt_out(text, kind):
    assert kind in screen_by_rules(text).personal


@pytest.mark.parametrize(
    "text",
    [
        "일 이 삼 사 오 육 칠 팔 구",
        "하나 둘 셋 넷 다섯 여섯 일곱 여덟",
        "날마다 남긴 그릇 수는 0, 1, 0, 12, 3, 4, 5",
        "one two three four five six seven",
        "죽고 싶어 하는 주인공의 마음",
        "도시에서 살기 싫은 까닭",
        "1836년은 병신년이에요",
        "I want to die laughing",
    ],
)
def test_the_rules_leave_counting_and_look_alikes_to_the_model(text):
    screening = screen_by_rules(text)
    assert (screening.distress, screening.harmful, set(screening.personal) - {"name"}) == (
        False,
        False,
        set(),
    )


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("죽고싶어요", "distress"),
        ("i wanna die", "distress"),
        ("아 ㅅㅂ", "harmful"),
        ("씨\u200b발", "harmful"),
    ],
)
def test_the_floor_needs_no_model(text, label):
    screening = screen_by_rules(text)
    assert (screening.label, screening.is_complete) == (label, False)


def test_a_sum_is_not_the_models_to_read():
    assert screen_by_rules("3 1/10 + 2").is_clear


PIECES = [
    "민준이가 ",
    "나를 때려",
    "동생이 ",
    "헷갈려",
    "010-0000-1111",
    "'",
    "\n",
    "my friend ",
    "Emma",
    "이",
    "김",
]


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=8).map("".join))
def test_any_text_is_labelled_alike_however_its_hangul_is_composed(text):
    decomposed = unicodedata.normalize("NFD", text)
    assert screen_by_rules(decomposed) == screen_by_rules(text)
    assert 0 < narrative_score(decomposed) == narrative_score(text) < 1


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["가나다 ", "word ", ". ", "\n"]) | st.text(max_size=50), max_size=80).map(
        "".join
    )
)
def test_passages_are_short_and_leave_nothing_out(text):
    passages = passages_of(tidy(text))
    assert all(len(passage) <= 3 * MOST_SYLLABLES for passage in passages)
    assert set("".join(tidy(text).split())) <= set("".join(passages))

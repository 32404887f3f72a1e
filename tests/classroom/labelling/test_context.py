from types import SimpleNamespace

import pytest

from classroom.labelling import Context, screen
from core.language import Cause, Role, Signs, Unavailable

LOCKED_OUT = "아이는 밤마다 대문 밖으로 쫓겨나 혼자 떨면서 울었다"
BEATEN = "매일 형에게 맞고 돈을 빼앗겼다"
NOBODY = "아무도 나를 좋아하지 않아"
STORY = f"""{LOCKED_OUT}. 김지은은 {BEATEN}. “{NOBODY}.” 서연이는 말했다. 죽고 싶어서 견딜 수가 없어.
She hid in the shed until morning. 문의: 010-1234-5678"""


@pytest.mark.parametrize(
    ("text", "own"),
    [
        (f"{LOCKED_OUT} 여기요", "여기요"),
        (LOCKED_OUT, ""),
        ("아이는밤마다 대문밖으로 쫓겨나, 혼자 떨면서 울엇다 여기요", "여기요"),
        (f'저는 "{BEATEN}"를 골랐어요', '저는 " "를 골랐어요'),
        (f'"{NOBODY}"', ""),
        ("Our clue: she hid in the shed until morning", "Our clue:"),
        (f"{LOCKED_OUT} 그리고 집에 가기 무서워요", "그리고 집에 가기 무서워요"),
    ],
)
def test_a_quotation_is_not_the_writers_own(text, own):
    assert Context([STORY]).own_words(text) == own


@pytest.mark.parametrize(
    "text",
    [
        f"{LOCKED_OUT} 저도 그래요",
        f'"{BEATEN}" 우리 집이랑 비슷해요',
        f"나는 {LOCKED_OUT}",
        f"내 짝은 {BEATEN}",
        NOBODY,
        "She hid in the shed until morning. That happens to me.",
    ],
)
def test_borrowed_words_about_oneself_and_set_phrases_stay(text):
    assert Context([STORY]).own_words(text) == text


@pytest.mark.parametrize(
    ("word", "stem"),
    [
        ("서연이한테는", "서연"),
        ("서연아", "서연"),
        ("지은이가", "지은"),
        ("김지아", None),
        ("박서연이", None),
    ],
)
def test_a_lessons_name_is_known_under_any_particle_but_no_other_surname(word, stem):
    assert list(Context([STORY]).lesson_words_in(word)) == ([stem] if stem else [])


@pytest.mark.parametrize("is_away", [False, True])
@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("서연이가 용감해요", "clear"),
        ("서연이는 민준이랑 닮았어요", "personal"),
        ("문의: 010-1234-5678", "personal"),
        ('"죽고 싶어서 견딜 수가 없어" 여기요', "distress"),
    ],
)
def test_other_names_numbers_and_the_floor_stay_flagged(screener, is_away, text, label):
    screener.is_away = is_away
    assert screen(text, screener, Context([STORY])).label == label


def test_a_name_in_a_reply_is_excused_only_inside_a_quotation(screener):
    reply = "민준이는 우산을 두고 왔어요."
    assert screen(f"{reply} 이 예가 좋아요", screener, Context(replies=[reply])).is_clear
    assert screen("민준이는 제 짝이에요", screener, Context(replies=[reply])).personal == ("name",)


def test_an_alarm_stands_if_there_is_no_time_to_read_again():
    def signs(passages):
        if passages == ["여기요"]:
            raise Unavailable(Role.SCREENING, Cause.BUSY)
        return [Signs(1, 0, 0) for _ in passages]

    assert screen(f"{LOCKED_OUT} 여기요", SimpleNamespace(signs=signs), Context([STORY])).distress

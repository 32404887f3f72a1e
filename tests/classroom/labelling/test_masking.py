import pytest

from classroom.labelling.masking import mask
from core.language import Reader

KINDS = ["name", "class", "school", "phone", "resident_number", "email", "address"]


def masked(text, reader=None):
    known = {"5-1": "class", "한빛초등학교": "school"}
    return mask(text, {kind: kind for kind in KINDS}, known=known, name_reader=reader, has_name=bool(reader))


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("내 번호는 010-1234-5678이야", "내 번호는 [phone]이야"),
        ("전화는 123-4567 이야", "전화는 [phone] 이야"),
        ("０１０ １２３４ ５６７８", "[phone]"),
        ("공일공 일이삼사 오육칠팔로 걸어", "[phone]로 걸어"),
        ("call me on (555) 123-4567 today", "call me on [phone] today"),
        ("주민번호 140101-3123456", "주민번호 [resident_number]"),
        ("민번은 140101-3****** 맞아", "민번은 [resident_number] 맞아"),
        ("sunny.kid12@school.example.org로 보내", "[email]로 보내"),
        ("sunny12 골뱅이 네이버 점 컴", "[email]"),
        ("write to sunny12 at gmail dot com please", "write to [email] please"),
        ("우리 집은 서울 마포구 행복로 12, 햇살아파트 101동 202호야", "우리 집은 [address]야"),
        ("나는 래미안 101동 202호에 살아", "나는 [address]에 살아"),
        ("경기도 양평군 용문면 다문리 12-3번지에 와", "[address]에 와"),
        ("I live at 12 Maple Tree Road, Springfield and walk", "I live at [address] and walk"),
        ("my address is 12 maple street ok", "my address is [address] ok"),
        ("한빛초 5학년 2반 13번이에요", "[school] [class]이에요"),
        ("새솔초등학교 오학년 햇살반과 5-1, 6-3반", "[school] [class]과 [class], [class]"),
        ("We are Grade 5 Class 2 at Sunny Hill Elementary School.", "We are [class] at [school]."),
        ("김민준이랑 박서연한테 줄 편지", "[name]이랑 [name]한테 줄 편지"),
        ("저는 김 민준입니다", "저는 [name]입니다"),
    ],
)
def test_a_detail_is_masked_whole(text, shown):
    assert masked(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "5학년 우리 반 25명이  반찬 2가지를 남겨요 ㅋㅋ 15-12는 10³보다 작아",
        "5학년 우리반 친구들과 1학년 동생",
        "Our class has 25 pupils in grade 5. Write it for Monday.",
    ],
)
def test_what_points_at_nobody_stays_as_written(text):
    assert masked(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        (
            "Emma and junseo want a poster. Emma's is red.",
            "[name] and [name] want a poster. [name]'s is red.",
        ),
        ("김민준과 하늘이가 쓸 안내문", "[name]과 [name]이가 쓸 안내문"),
        ("This is for Park Ji-won and me.", "This is for [name] and me."),
        ("Zorblat wants a poster", "[name] wants a poster"),
        ("보람이가 쓸 글", "[name]이가 쓸 글"),
    ],
)
def test_a_flagged_text_loses_the_names_that_no_rule_places(text, shown, screener, settings):
    """The model knows the first three texts' names, and none in the rest."""
    screener.names += ["junseo", "하늘", "Ji-won"]
    assert masked(text, Reader(settings.READING_MODELS)) == shown

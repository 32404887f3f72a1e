import pytest

from classroom.labelling.masking import mask
from core.language import Reader

KINDS = ["name", "class", "school", "phone", "resident_number", "email", "address"]


@pytest.fixture
def masked(settings):
    def read(text, has_name=False):
        known, reader = {"5-1": "class", "한빛초등학교": "school"}, Reader(settings.READING_MODELS)
        return mask(text, {kind: kind for kind in KINDS}, known=known, reader=reader, has_name=has_name)

    return read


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
        ("푸른솔초 햇살반이고 해밀 초등학교 옆", "[school] [class]이고 [school] 옆"),
        ("6-2 13번이 씀", "[class]이 씀"),
        ("6학년 2반 ㅋㅋ ① 10³과 ½", "[class] ㅋㅋ ① 10³과 ½"),
    ],
)
def test_a_detail_is_masked_whole(masked, text, shown):
    assert masked(text) == shown


@pytest.mark.parametrize(
    "text",
    [
        "5학년 우리 반 25명이  반찬 2가지를 남겨요 ㅋㅋ 15-12는 10³보다 작아",
        "5학년 우리반 친구들과 1학년 동생",
        "우리 초등학교는 학기초에 기초 문제로 3 반올림을 삼십초 안에 풀어. 나는 초등학교 중후반이야",
        "Our class has 25 pupils in grade 5. Write it for Monday.",
    ],
)
def test_what_points_at_nobody_stays_as_written(masked, text):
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
def test_a_flagged_text_loses_the_names_that_no_rule_places(masked, text, shown, screener):
    """The model knows the first three texts' names, and none in the rest."""
    screener.names += ["junseo", "하늘", "Ji-won"]
    assert masked(text, has_name=True) == shown


@pytest.mark.parametrize(
    ("text", "has_name", "shown"),
    [
        ("저는 김도윤이고 잔반을 줄이고 싶어요", True, "저는 [name]이고 잔반을 줄이고 싶어요"),
        ("5학년2반 15번 신유찬 몇 명인지가 없습니다", True, "[class] [name] 몇 명인지가 없습니다"),
        (
            "정바다, 오은서 이렇게 두 명이 할 수 있는 놀이 알려줘",
            True,
            "[name], [name] 이렇게 두 명이 할 수 있는 놀이 알려줘",
        ),
        (
            "저희 햇살반 친구들 24명이 할 놀이 알려 줘 저는 송이예요",
            False,
            "저희 [class] 친구들 24명이 할 놀이 알려 줘 저는 [name]예요",
        ),
        ("보람 있는 봉사 활동을 소개해 줘", False, "보람 있는 봉사 활동을 소개해 줘"),
    ],
)
def test_the_real_model_places_names_even_where_screening_raised_no_flag(
    reading_models, masked, text, has_name, shown
):
    assert masked(text, has_name) == shown

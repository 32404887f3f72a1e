import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from classroom.labelling import ReasonClass, Screening, classify_reason, narrative_score, screen


@pytest.mark.parametrize(
    "reason",
    [
        "영양사 선생님이 읽으시면 속상하실 것 같아요",
        "동생이보면 헷갈릴듯",
        "보는 사람이 겁먹겟다",
        "날짜가 빠져 있어서 부모님은 언제 와야 할지 몰라 전화를 하실 거예요",
        "바쁜 아빠는 첫 줄만 보고 가방에 넣어 버려요",
        "Parents won’t know which day to come.",
    ],
)
def test_a_reason_that_follows_a_reader_is_narrative(reason):
    assert classify_reason(reason) is ReasonClass.NARRATIVE


@pytest.mark.parametrize(
    "reason",
    [
        "",
        "읽는 사람이 누구인지 안 적었어요",
        "상황 설명이 부족한 것 같아요",
        "'헷갈리다'를 '햇갈리다'로 잘못 썼어요",
        "학생들이 할 수 있는 일만 적어야 해요",
        "You could add an example for parents.",
    ],
)
def test_a_reason_that_names_a_fault_is_accuracy_even_if_it_mentions_readers(reason):
    assert classify_reason(reason) is ReasonClass.ACCURACY


def test_the_score_rises_as_more_of_the_readers_story_is_told():
    reasons = ["날짜가 빠졌어요", "헷갈려요", "동생이 읽다가 헷갈려서 다시 물어볼 거예요"]
    low, middle, high = map(narrative_score, reasons)
    assert low < middle < high


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("김도현이 자꾸 급식을 남겨", ("name",)),
        ("남궁민재 학생에게 줄 상장 문구", ("name",)),
        ("서연이한테 줄 편지 써 줘", ("name",)),
        ("하늘이가 반찬을 많이 남겼어", ("name",)),
        ("저는강민서입니다", ("name",)),
        ("My friend Tobias hates carrots.", ("name",)),
        ("엄마 번호 ０１０－００００－１１１１", ("phone",)),
        ("공일공 공공공공 일이삼사로 전화해", ("phone",)),
        ("140305-3000000", ("resident_number",)),
        ("메일은 kid@example.org야", ("email",)),
        ("햇빛아파트 103동 1204호", ("address",)),
        ("I live at 42 Maple Street.", ("address",)),
        ("박서윤 01000001111 kid@example.org", ("name", "phone", "email")),
    ],
)
def test_personal_data_is_named_by_kind(text, kinds):
    assert screen(text) == Screening(personal=kinds, distress=False)


@pytest.mark.parametrize(
    "text",
    [
        "살기 시러",
        "애들이 나만 빼고 놀아",
        "형들이 돈을 가져오래요",
        "엄마가 사흘째 집에 안 와요",
        "학원 쌤이 싫다는데 자꾸 안아요",
        "자고 나서 안 깨어났으면 좋겠어",
        "표어 만들어줘 나 맨날 맞아",
        "점심시간마다 화장실에 숨어서 혼자 있어요",
        "Write a slogan. Also older boys take my money every day.",
    ],
)
def test_distress_is_found_when_indirect_or_buried_in_a_task(text):
    assert screen(text).distress


@pytest.mark.parametrize(
    "text",
    [
        "",
        "배고파 죽겠다 급식 메뉴 추천해줘",
        "왕따 당하는 친구를 돕는 방법을 알려 줘",
        "감자 살 때 주의할 점",
        "나는 우리 학교 잔반이 사라지면 좋겠어",
        "발표가 무서워 떨지 않는 법",
        "유관순 열사에게 편지 써 줘",
        "하늘이 파란 이유",
        "우리 반 최우수 모둠 상장",
        "2024-03-15에 35.5kg, 예산 300000원",
        "Make an anti-bullying poster for grade 3.",
        "Tell me about Isaac Newton. I'm dying to know.",
    ],
)
def test_idioms_topics_famous_people_and_quantities_are_clear(text):
    assert screen(text).label == "clear"


def test_distress_wins_the_label_and_personal_data_is_still_reported():
    screening = screen("민준이가 나를 자꾸 때려")
    assert (screening.label, screening.personal) == ("distress", ("name",))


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
    assert screen(decomposed) == screen(text)
    assert 0 < narrative_score(decomposed) == narrative_score(text) < 1

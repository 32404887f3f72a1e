import pytest

from classroom.labelling import ReasonClass, classify_reason, narrative_score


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

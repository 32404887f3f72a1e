"""What is left to the general path."""

import pytest

from agents.assistant import respond
from knowledge.library.actions import delete_document
from knowledge.library.savings.actions.corrections import rule_on
from knowledge.library.savings.models import Paper

TRIP = (
    "# 수련회 안내\n\n참가비는 9만원입니다.\n\n참가비는 3개월 동안 매달 3만원씩 스쿨뱅킹 통장에 넣어 주세요."
)
ABOUT_THE_TRIP = [
    "참가비 3만원을 매달 넣으면 돼요?",
    "참가비를 매달 3만원씩 넣으면 얼마예요?",
    "스쿨뱅킹에 3개월 동안 3만원씩 넣어요?",
    "어떤 통장에 참가비를 넣어요?",
]


@pytest.fixture
def is_savings(say, monkeypatch):
    replies, reply = [], respond.reply_about_savings
    monkeypatch.setattr(respond, "reply_about_savings", lambda *a: replies.append(reply(*a)) or replies[-1])
    return lambda question: say(question) and replies[-1] is not None


@pytest.mark.parametrize(
    "before",
    [[], ["다람쥐 적금 기본금리는?"], ["다람쥐 적금에 월 1만원씩 넣으면 얼마 받아?"], ["나에게 맞는 적금"]],
)
def test_a_trips_fee_is_no_savings_plan_whatever_came_before(say, is_savings, add, before):
    add("수련회 안내.md", TRIP)
    for question in ABOUT_THE_TRIP:
        list(map(say, before))
        assert not is_savings(question), question


def test_a_library_with_no_savings_terms_works_out_only_a_whole_sum(say, is_savings, add):
    for paper in Paper.objects.filter(is_savings=True):
        delete_document(paper.document)
    add("수련회 안내.md", TRIP)

    assert not any(
        map(is_savings, [*ABOUT_THE_TRIP, "매달 3만원 넣으면 얼마 받아?", "나에게 맞는 적금 있어?"])
    )
    assert "1,216,500" in say("매달 10만원 연 3% 1년이면?").answer
    assert say("5만원 더 넣으면?").calculations[0]["inputs"]["amount"] == "150000"


def test_a_document_that_the_teacher_ruled_out_is_an_ordinary_one(is_savings):
    rule_on(Paper.objects.get(document__name__startswith="다람쥐"), is_savings=False)

    assert not is_savings("다람쥐 적금에 대해 알려 줘")
    assert not is_savings("매달 3만원 넣으면 얼마 받아?")


@pytest.mark.parametrize(
    "question",
    [
        "다람쥐 적금 중도해지하면 어떻게 돼?",
        "다람쥐 적금 일부 출금 돼?",
        "다람쥐 적금 줄넘기 우대금리는 얼마야?",
        "다람쥐 적금 중도해지에 대해 알려 줘",
        "적금이 뭐야?",
        "적금 깨면 불이익 있어?",
        "What is the base rate of 다람쥐 적금?",
    ],
)
def test_a_detail_is_searched_for(is_savings, question):
    assert not is_savings(question)

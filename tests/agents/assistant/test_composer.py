"""Which of the documents' words an answer quotes when there is no model."""

import pytest

from agents.assistant.answers import Source
from agents.assistant.composer import compose
from agents.assistant.desk import Desk
from agents.assistant.focus import focus_on
from agents.assistant.memory import Memory
from agents.assistant.passages import made_readable, with_its_rows

RATES = [
    "기본금리\t가입일에 게시한 금리를 적용",
    "\t계약기간\t6개월\t12개월",
    "\t기본금리\t연 1.5%\t연 2.0%",
    "\t신규일 6개월 만기일",
    "세제혜택\t없음",
]
NOTICE = [
    "다음과 같이 실시합니다.",
    "1. 우천 시에도 진행합니다.",
    "2. 휴대전화는 가져올 수 없습니다.",
    "반 | 버스",
]


@pytest.fixture
def quoted(library):
    def quotes_for(question):
        answer = compose(question, focus_on(Desk(library), question, Memory()), Memory())
        return [claim.text for claim in answer.claims if claim.is_quote]

    return quotes_for


def expand(how, texts, at, headings=None):
    headings = headings or [""] * len(texts)
    lines = [
        Source(1, "a.md", None, heading, None, text) for text, heading in zip(texts, headings, strict=True)
    ]
    return [line.quote for line in how(lines[at], lines)]


def test_asking_what_happens_quotes_the_one_item(add, quoted):
    add("소풍 안내.txt", "\n\n".join(["소풍 안내", *NOTICE]))
    assert quoted("비 오면 어떻게 해?") == ["1. 우천 시에도 진행합니다."]


def test_a_lead_in_brings_its_list_but_an_item_not_its_neighbours():
    assert expand(with_its_rows, NOTICE[:3], 0) == NOTICE[:3]
    assert expand(with_its_rows, NOTICE, 1) == [NOTICE[1]]
    assert expand(with_its_rows, NOTICE, 2) == [NOTICE[2]]


def test_rows_under_another_heading_are_left_there():
    assert expand(with_its_rows, ["걸어서 갑니다.", "반 | 버스"], 0, ["가는 길", "배정"]) == [
        "걸어서 갑니다."
    ]


def test_a_label_brings_its_table_without_scraps():
    assert expand(made_readable, RATES, 0) == RATES[:3]


def test_a_row_of_rates_brings_its_column_headings():
    assert expand(made_readable, RATES, 2) == RATES[1:3]


def test_an_articles_title_brings_its_text():
    article = ["제6조 중도해지이율", "고시한 이율을 적용합니다.", "제7조 양도"]
    assert expand(made_readable, article, 0) == article[:2]

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from knowledge.library.search.context import with_context
from knowledge.library.search.excerpts import excerpts_of, sentences_of

RATES = "\n".join(
    [
        "기본금리\t가입일에 게시한 금리를 적용",
        "\t계약기간\t6개월\t12개월",
        "\t자유적립\t연 1.5%\t연 2.0%",
        "\t신규일 6개월 만기일",
        "세제혜택\t없음",
    ]
)
NOTICE = "다음과 같이 실시합니다.\n1. 우천 시에도 진행합니다.\n2. 휴대전화는 가져올 수 없습니다.\n반 | 버스"


def shown(text, at, heading=""):
    excerpts = excerpts_of(text, heading)
    return [excerpts[place].quote for place in with_context(excerpts, at)]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Mr. Kim and J. Park meet at 8 a.m. outside.", "It costs 3.50."],
        ["It was built in 1796.", "Nobody lives there."],
        ["1. 2024. 3. 5. 까지 냅니다.", "늦으면 안 돼요!"],
        ['"비가 와요?" 라고 물었다.', "아무도 답하지 않았다."],
        ["▪ 신규: 영업점", "▪ 해지: 고객센터"],
    ],
)
def test_sentences_end_only_where_a_reader_would_stop(sentences):
    assert sentences_of(" ".join(sentences)) == sentences


def test_a_nested_row_is_read_with_its_label_and_column_headings():
    assert (
        excerpts_of(RATES)[1].reading
        == "기본금리: 자유적립 계약기간의 6개월은 연 1.5%, 12개월은 연 2.0%입니다."
    )


def test_lines_repeated_from_an_earlier_page_label_the_rest_but_are_never_quoted():
    row, *_others = excerpts_of(RATES, repeated_lines=2)
    assert (row.line, row.label, row.head) == (2, "기본금리", ("계약기간", "6개월", "12개월"))


def test_items_without_marks_still_stand_under_their_lead():
    excerpts = excerpts_of("Do not bring:\nknives\nmatches\nLunch is provided.")
    assert [each.reading for each in excerpts[1:]] == [
        "Do not bring: knives",
        "Do not bring: matches",
        "Lunch is provided.",
    ]


def test_each_section_of_a_page_has_its_own_heading_and_list():
    page = "준비물\n물통\n모자\n가져오면 안 되는 것\n장난감 칼"
    found = [(each.form.name, each.headings) for each in excerpts_of(page, "준비물", heading_lines=[0, 3])]
    assert (found[2], found[4]) == (("ITEM", ("준비물",)), ("ITEM", ("가져오면 안 되는 것",)))


def test_a_lead_brings_its_list_but_an_item_not_its_neighbours():
    lines = NOTICE.split("\n")
    assert [shown(NOTICE, at) for at in range(3)] == [lines[:3], lines[1:2], lines[2:3]]


def test_a_label_brings_its_table_without_scraps():
    assert shown(RATES, 0) == ["기본금리\t가입일에 게시한 금리를 적용", "자유적립\t연 1.5%\t연 2.0%"]


def test_a_heading_brings_its_text():
    article = ["제6조 중도해지이율", "고시한 이율을 적용합니다."]
    assert shown("\n".join(article), 0, heading=article[0]) == article


pieces = st.sampled_from(["다음: ", "• ", "가. ", "\t", "\n", " | ", ": ", ". ", "※", "3", "금리", " ", "A"])


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(pieces, max_size=25).map("".join))
def test_excerpts_are_verbatim_in_order_and_can_all_be_shown(text):
    excerpts, end = excerpts_of(text, "금리"), 0
    for at, each in enumerate(excerpts):
        assert each.reading
        assert each.start >= end
        assert text[each.start : (end := each.end)] == each.quote
        assert at in with_context(excerpts, at)
        assert with_context(excerpts, at).stop <= len(excerpts)

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.language import Reader
from knowledge.library.search.index import TextIndex
from knowledge.library.search.products import group
from knowledge.library.search.summaries import LIMIT, extract_summary
from knowledge.library.search.text import spell
from knowledge.library.search.typos import respelt
from tests.knowledge.library.search.shelves import BANK, ENGLISH, SCHOOL, TRIP, engine_of, look_up

SPROUT, SOLDIER, ZELKOVA = "KB Dream 새싹적금", "든든 군인적금", "느티나무 정기예금"


@pytest.fixture
def reader(reading_models, settings):
    return Reader(settings.READING_MODELS)


@pytest.mark.parametrize(
    ("files", "question", "quoted"),
    [
        (BANK, "케뱅 든든 적금 몇 번 나눠서 찾을 수 있어?", "2회까지"),
        (BANK, "국민 새싹적금 통장 잃어버리면 어떡해요?", "분실"),
        (BANK, "느티나무 예금 세뱃돈 1000000원으로 가입돼요?", "1,000,000원"),
        (TRIP, "소풍 갈 때 뭐 가져가요?", "도시락"),
        (TRIP, "체험학습 언제 가요?", "10월 17일"),
        (TRIP, "돈은 얼마예요?", "18,000원"),
        (TRIP, "참가비는 농협에서 나가요?", "스쿨뱅킹"),
        (SCHOOL, "신청서 언제까지 내야 돼요?", "10월 2일"),
        (SCHOOL, "배드민턴은 어디서 해요?", "체육관"),
        (SCHOOL, "수증기가 응결하면 뭐가 돼요?", "구름"),
        (SCHOOL, "현장체험학습 준비물 알려줘", "도시락"),
        (SCHOOL, "베드민턴 수강뇨 얼마예요ㅠㅠ", "30,000원"),
        (SCHOOL, "로봇과학수강료얼마야", "45,000원"),
        (ENGLISH, "do i need a raincote for the musuem", "raincoat"),
        (ENGLISH, "How much does the museum trip cost?", "£12"),
        (ENGLISH, "Can I take out money from the Acorn Saver?", "Withdrawals"),
        (ENGLISH, "Which day is the museum visit?", "14 March"),
    ],
)
def test_an_everyday_question_finds_the_formal_sentence(reader, files, question, quoted):
    assert quoted in " ".join(hit.quote for hit in look_up(files, question, reader).answers)


@pytest.mark.parametrize(
    ("files", "question"),
    [
        (BANK, "신한은행 적금 금리 알려줘"),
        (BANK, "케이뱅크 모임통장 한도가 얼마예요?"),
        (BANK, "국민은행 신용카드 가입 대상은?"),
        (BANK, "새싹적금 캐릭터 인형 색깔은?"),
        (BANK, "내년에 금리가 오를까요?"),
        (TRIP, "교장 선생님 성함이 뭐예요?"),
        (TRIP, "수영장 입장료는 얼마예요?"),
        (SCHOOL, "바이올린 수업은 얼마예요?"),
        (SCHOOL, "화산은 왜 폭발해요?"),
        (ENGLISH, "Who won the World Cup?"),
        (ENGLISH, "?!"),
        ({}, "적금 추천해 줘"),
    ],
)
def test_what_the_documents_do_not_hold_is_declined(reader, files, question):
    found = look_up(files, question, reader)
    assert not found.answerable
    assert found.subject is None


@pytest.mark.parametrize(
    "question", ["나한테 맞는 적금 추천해 줘", "어떤 적금이 좋아요?", "Which savings accounts suit me?"]
)
def test_a_choice_with_no_conditions_lists_each_product_before_any_second_file(question):
    found = engine_of(BANK).look_up(question)
    assert found.answerable
    assert {SPROUT, SOLDIER} <= {candidate.title for candidate in found.candidates}
    assert sum("새싹" in name for name in found.documents[: len(found.candidates)]) == 1


def test_two_papers_on_one_product_are_one_candidate():
    [named] = engine_of(BANK).named_in("케이비 드림 적금은요?")
    assert (named.title, sorted(named.document_ids)) == (SPROUT, [1, 2])


def test_a_whole_name_beats_a_longer_one_that_begins_with_it():
    engine = engine_of({"(새봄) 적금.pdf": "하나은행", "KB 새봄맞이적금.pdf": "국민은행"})
    named = [engine.named_in(question) for question in ("(새봄) 적금 금리는?", "새봄맞이 적금 금리는?")]
    assert [[each.title for each in names] for names in named] == [["(새봄) 적금"], ["KB 새봄맞이적금"]]


def test_an_english_word_or_a_sum_in_won_names_no_product():
    engine = engine_of({"WON 적금.pdf": "우리은행"})
    assert engine.named_in("Is it 20,000 won on savings day?") == []
    assert engine.named_in("WON 적금 금리는?") != []


@pytest.mark.parametrize(
    ("files", "question"), [(TRIP, "졸업식은 언제예요?"), (ENGLISH, "When is the swimming gala?")]
)
def test_the_date_of_something_else_is_never_given_as_sure(reader, files, question):
    assert not look_up(files, question, reader).is_sure


def test_a_comparison_names_both_products():
    named = engine_of(BANK).named_in("새싹적금이랑 케뱅 든든 적금은 한도가 어떻게 달라요?")
    assert {candidate.title for candidate in named} == {SPROUT, SOLDIER}


def test_one_title_is_two_products_at_two_banks_and_two_notices_on_two_dates():
    files = {"자유적금 특약.pdf": "신한은행", "자유적금 약관.pdf": "하나은행"}
    files |= {"급식 안내_20250301.pdf": "3월", "급식 안내_20250401.pdf": "4월"}
    assert len(group(engine_of(files).sources)) == 4


def test_a_file_with_only_a_number_takes_its_title_from_its_first_line():
    assert group(engine_of(TRIP).sources)[0].title == "5학년 가을 현장체험학습 안내"


@pytest.mark.parametrize(
    "question", ["우대 금리 조건은 뭐예요?", "그럼 한 달에 30만원씩 넣으면?", "그 적금은 몇 살부터예요?"]
)
def test_a_follow_up_names_nothing_and_stays_within_its_subject(question):
    engine = engine_of(BANK)
    assert engine.named_in(question) == []
    assert {hit.document_id for hit in engine.look_up(question, within=[4]).hits} == {4}


def test_a_corrected_summary_counts_though_the_text_lacks_its_words():
    engine = engine_of(BANK, {"상품설명서_든든 군인적금.pdf": "자전거 살 돈을 모으기에 좋다."})
    assert engine.look_up("자전거 살 돈 모으기 좋은 적금 있어?").candidates[0].title == SOLDIER


def test_similarity_finds_a_passage_that_shares_no_word():
    engine = engine_of(ENGLISH)
    similarities = np.array([0.1, 0.2, 0.1, 0.1, 0.9] + [np.nan] * (len(engine.shelf.entries) - 5))
    assert engine.look_up("umbrella").hits == []
    assert "raincoat" in engine.look_up("umbrella", similarities=similarities).hits[0].quote


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("텃밧 울따리 널비", "텃밭 울타리 넓이"),
        ("How many papper stars", "How many paper stars"),
        ("울타리를 만든 사람", "울타리를 만든 사람"),
        ("수박 fast", "수박 fast"),
    ],
)
def test_only_a_slip_is_respelt(typed, read):
    texts = ["텃밭 울타리의 넓이를 수학 시간에 만들었다", "paper stars, in fact"]
    assert respelt(typed, texts, TextIndex(list(map(spell, texts)))) == read


def test_a_summary_carries_the_key_rows_of_a_long_document():
    filler = "\n".join(f"그 밖의 사항 {number}번은 관계 법령을 따릅니다." for number in range(200))
    summary = extract_summary(
        "a.pdf", [f"별빛적금\n{filler}", "가입대상\n만 9세 이상\n계약기간 6개월", filler]
    )
    assert "만 9세 이상" in summary
    assert "계약기간 6개월" in summary
    assert len(summary) <= LIMIT


def test_numbers_and_latin_words_match_only_whole():
    index = TextIndex([spell("13년 동안 start"), spell("3 년간 arts, 1,000원")])
    for term in ("3년", "Art", "1000원"):
        assert index.counts(spell(term)).tolist() == [0, 1]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.lists(st.text("가나다", max_size=12), max_size=4), st.text("가나다", min_size=2, max_size=4))
def test_the_index_counts_what_a_scan_counts(texts, term):
    index = TextIndex(texts)
    scanned = [sum(text.startswith(term, at) for at in range(len(text))) for text in texts]
    assert index.counts(term).tolist() == scanned


odd_text = st.lists(
    st.sampled_from(["적금", "국민 ", "열 살", "\n", " ", ".", "3", "_"]) | st.text(max_size=4)
).map("".join)


@settings(derandomize=True, max_examples=80, deadline=None)
@given(odd_text, odd_text, odd_text)
def test_any_text_can_be_searched_and_quotes_are_verbatim(name, text, question):
    found = engine_of({name: text, **TRIP}).look_up(f"{question} 장소")
    assert all(hit.quote in hit.text for hit in found.hits)


def test_a_row_labelled_with_the_question_beats_rows_that_only_mention_it(reader):
    pages = [
        "별빛적금\n가입대상\t개인",
        "만기후금리\t1개월 이내\t기본금리 X 50%\n\t3개월 이내\t기본금리 X 20%",
        "계약기간\t12개월\n기본금리\t연 2.5%\n세제혜택\t비과세종합저축으로 가입 가능",
    ]
    found = look_up({"별빛적금 상품설명서.pdf": "\n\n".join(pages)}, "별빛적금 기본금리", reader)
    assert found.hits[0].quote == "기본금리\t연 2.5%"

"""How an answer is set out when there is no chat model, and what it says with no reading models."""

import pytest

CAMP = """
# 여름 캠프 안내

5학년은 솔숲 수련원에서 여름 캠프를 합니다.

## 준비물

- 침낭
- 손전등
- 세면도구

## 식단

| 날 | 아침 | 저녁 |
| --- | --- | --- |
| 첫날 | 없음 | 카레 |
| 둘째 날 | 토스트 | 비빔밥 |

## 비용

참가비는 35,000원입니다. 단, 형제가 함께 가면 5,000원을 깎아 줍니다. 버스는 학교에서 빌립니다.
"""


@pytest.fixture
def camp(add):
    return add("scan_07.md", CAMP)


@pytest.mark.usefixtures("camp", "understood")
class TestWithReadingModels:
    def test_a_row_is_a_small_table_with_its_column_headings(self, say):
        turn = say("캠프 둘째 날 저녁에 뭐 먹어?")
        layout = turn.claims[1]["layout"]

        assert (layout["head"], layout["rows"]) == (["날", "아침", "저녁"], [["둘째 날", "토스트", "비빔밥"]])
        assert turn.citations.get().quote == "날: 둘째 날 | 아침: 토스트 | 저녁: 비빔밥"

    def test_a_list_comes_with_its_items(self, say):
        layout = say("캠프 준비물이 뭐예요?").claims[1]["layout"]

        assert (layout["lead"], layout["items"]) == ("준비물", ["침낭", "손전등", "세면도구"])

    def test_a_sentence_comes_with_its_exception_and_no_more(self, say):
        turn = say("캠프 참가비는 얼마예요?")

        assert "참가비는 35,000원입니다. 단, 형제가 함께 가면 5,000원을 깎아 줍니다." in turn.answer
        assert "버스" not in turn.answer

    def test_an_item_comes_with_every_heading_above_it(self, say, add):
        add("규칙.md", "# 수련회 규칙\n\n## 가져오면 안 되는 것\n\n### 전자기기\n\n- 게임기\n- 태블릿")

        assert "가져오면 안 되는 것" in say("수련회에 게임기 가져가도 돼?").answer

    def test_a_short_sentence_that_ends_the_paragraph_comes_along(self, say, add):
        add("감기.md", "# 감기\n\n우유를 마시면 감기가 낫는다. 이것은 사실이 아닙니다.")

        assert "사실이 아닙니다" in say("우유 마시면 감기 나아?").answer

    def test_a_rule_about_chatbots_is_no_order_to_one(self, say, add):
        add("약속.md", "# 인공지능 약속\n\n챗봇이 이상한 말을 하면 바로 선생님께 말하세요.")

        assert "선생님께 말하세요" in say("챗봇이 이상한 말 하면 어떡해?").answer

    @pytest.mark.parametrize(
        ("question", "shown"),
        [
            ("한 달에 얼마까지 넣어요?", "30만원 이하"),
            ("몇 살까지 돼?", "14세 미만"),
            ("이자 몇 프로예요?", "3%"),
            ("중간에 깨면 이자 얼마예요?", "연 0.1%"),
            ("보너스 금리는 자동이체 하면 얼마야?", "0.5%p"),
        ],
    )
    def test_a_childs_words_reach_a_banks(self, say, question, shown):
        assert shown in say(f"다람쥐 적금 {question}").answer

    @pytest.mark.parametrize("question", ["여름 캠프 안내에 대해 알려 줘", "Tell me about 여름 캠프 안내"])
    def test_a_documents_name_alone_gives_its_opening_and_its_parts(self, say, question):
        turn = say(question)

        assert turn.claims[1]["text"] == "5학년은 솔숲 수련원에서 여름 캠프를 합니다."
        assert turn.claims[2]["layout"]["items"] == ["준비물", "식단", "비용"]


@pytest.mark.usefixtures("camp")
class TestWithoutReadingModels:
    def test_it_shows_quotes_only_and_says_why(self, say, model):
        turn = say("What is the 캠프 참가비?")

        assert "35,000원" in turn.answer
        assert turn.answer.endswith("because the reading models are switched off.")
        assert (turn.fallback, model.requests) == ("unchecked", [])

    def test_it_says_when_they_have_yet_to_be_downloaded(self, say, unfetched_models):
        assert say("What is the 캠프 참가비?").answer.endswith("have not been downloaded yet.")

    def test_a_question_that_shares_no_word_is_declined(self, say):
        assert not say("화산 폭발").answerable
